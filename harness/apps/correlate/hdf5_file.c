#include "harness/apps/correlate/hdf5_file.h"

#ifdef HDF5_LIBRARY

#include <errno.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/library.h"
#include "harness/base/text.h"

/* clang-format off */
#define HDF5_SYMBOLS(X) \
    X(H5dont_atexit) X(H5open) X(H5Eset_auto2) X(H5Fcreate) X(H5Fflush) X(H5Fclose) X(H5Idec_ref) \
    X(H5Pcreate) X(H5Pset_fapl_stdio) X(H5Pset_create_intermediate_group) X(H5Pset_chunk) \
    X(H5Pset_obj_track_times) X(H5Screate_simple) X(H5Sselect_hyperslab) \
    X(H5Tcopy) X(H5Tcreate) X(H5Tinsert) X(H5Tenum_create) X(H5Tenum_insert) X(H5Tset_size) X(H5Tset_strpad) \
    X(H5Dcreate2) X(H5Dwrite) X(H5Dset_extent) X(H5Dget_space) \
    X(H5T_NATIVE_INT8_g) X(H5T_NATIVE_INT32_g) X(H5T_NATIVE_INT64_g) X(H5T_NATIVE_FLOAT_g) \
    X(H5T_NATIVE_DOUBLE_g) X(H5T_C_S1_g) \
    X(H5P_CLS_FILE_ACCESS_ID_g) X(H5P_CLS_LINK_CREATE_ID_g) X(H5P_CLS_DATASET_CREATE_ID_g)
/* clang-format on */
#define SYMBOL(name) LIBRARY_SYMBOL(h5, name)

static struct {
    HDF5_SYMBOLS(LIBRARY_MEMBER)
} h5;

/* H5F_ACC_TRUNC, whose macro calls into the library. */
enum { TRUNCATE = 2, RANK_MAX = 3, GROWING_MAX = 16, CHUNK_ELEMENTS = 1 << 13 };

struct hdf5_file {
    hid_t id, linking, types[HDF5_TYPES];
    int failure; /* an errno */
    struct growing {
        const char *name;
        hid_t id;
        hsize_t rows;
    } growing[GROWING_MAX];
};

static hid_t check(struct hdf5_file *file, hid_t result)
{
    if (result < 0 && !file->failure)
        file->failure = errno ? errno : EIO;
    return result;
}

static void release(struct hdf5_file *file, hid_t id)
{
    if (id > 0)
        check(file, h5.H5Idec_ref(id));
}

static void make_types(struct hdf5_file *file)
{
    hid_t *types = file->types;
    types[HDF5_INT32] = *h5.H5T_NATIVE_INT32_g;
    types[HDF5_INT64] = *h5.H5T_NATIVE_INT64_g;
    types[HDF5_FLOAT] = *h5.H5T_NATIVE_FLOAT_g;
    types[HDF5_DOUBLE] = *h5.H5T_NATIVE_DOUBLE_g;
    types[HDF5_COMPLEX] = h5.H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
    check(file, h5.H5Tinsert(types[HDF5_COMPLEX], "r", 0, types[HDF5_DOUBLE]));
    check(file, h5.H5Tinsert(types[HDF5_COMPLEX], "i", sizeof(double), types[HDF5_DOUBLE]));
    types[HDF5_BOOL] = h5.H5Tenum_create(*h5.H5T_NATIVE_INT8_g);
    check(file, h5.H5Tenum_insert(types[HDF5_BOOL], "FALSE", &(int8_t){0}));
    check(file, h5.H5Tenum_insert(types[HDF5_BOOL], "TRUE", &(int8_t){1}));
}

struct hdf5_file *hdf5_create(const char *path, struct error *error)
{
    static const char *const names[] = {HDF5_LIBRARY, HDF5_LIBRARY_DIRECTORY "/" HDF5_LIBRARY, NULL};
    const struct library_symbol symbols[] = {HDF5_SYMBOLS(SYMBOL)};
    if (!library_load(names, symbols, COUNT_OF(symbols), error)) {
        error_prefix(error, "UVH5 needs HDF5");
        return NULL;
    }
    struct hdf5_file *file = allocate(1, sizeof *file, error);
    if (!file)
        return NULL;
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", true); /* others may read a live output */
    h5.H5dont_atexit(); /* its clean-up crashes on a file that could not be flushed */
    check(file, h5.H5open());
    h5.H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    make_types(file);
    file->linking = h5.H5Pcreate(*h5.H5P_CLS_LINK_CREATE_ID_g);
    check(file, h5.H5Pset_create_intermediate_group(file->linking, 1));
    hid_t access = h5.H5Pcreate(*h5.H5P_CLS_FILE_ACCESS_ID_g);
    check(file, h5.H5Pset_fapl_stdio(access)); /* the default driver cannot open a file that has no name */
    file->id = check(file, h5.H5Fcreate(path, TRUNCATE, H5P_DEFAULT, access));
    release(file, access);
    return file;
}

static int read_shape(const int64_t *shape, hsize_t lengths[RANK_MAX])
{
    int rank = 0;
    for (; rank < RANK_MAX && shape[rank]; rank++)
        lengths[rank] = (hsize_t)shape[rank];
    return rank;
}

/* With `chunk`, the first axis can grow. Times are left out, so that equal data makes equal files. */
static hid_t make_dataset(struct hdf5_file *file, const char *name, hid_t type, int rank,
                          const hsize_t lengths[RANK_MAX], const hsize_t *chunk)
{
    hsize_t limits[RANK_MAX] = {H5S_UNLIMITED, lengths[1], lengths[2]};
    hid_t space = h5.H5Screate_simple(rank, lengths, chunk ? limits : NULL);
    hid_t creation = h5.H5Pcreate(*h5.H5P_CLS_DATASET_CREATE_ID_g);
    check(file, h5.H5Pset_obj_track_times(creation, false));
    if (chunk)
        check(file, h5.H5Pset_chunk(creation, rank, chunk));
    hid_t dataset =
        check(file, h5.H5Dcreate2(file->id, name, type, space, file->linking, creation, H5P_DEFAULT));
    release(file, creation);
    release(file, space);
    return dataset;
}

static void put(struct hdf5_file *file, const char *name, hid_t type, const int64_t *shape, const void *data)
{
    if (file->failure)
        return;
    hsize_t lengths[RANK_MAX] = {0};
    hid_t dataset = make_dataset(file, name, type, read_shape(shape, lengths), lengths, NULL);
    check(file, h5.H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
    release(file, dataset);
}

void hdf5_put(struct hdf5_file *file, const char *name, enum hdf5_type type, const int64_t *shape,
              const void *data)
{
    put(file, name, file->types[type], shape, data);
}

void hdf5_put_texts(struct hdf5_file *file, const char *name, const int64_t *shape, size_t length,
                    const char *data)
{
    hid_t type = h5.H5Tcopy(*h5.H5T_C_S1_g);
    check(file, h5.H5Tset_size(type, length));
    check(file, h5.H5Tset_strpad(type, H5T_STR_NULLPAD));
    put(file, name, type, shape, data);
    release(file, type);
}

/* Its name is NULL if it is new. */
static struct growing *find_growing(struct hdf5_file *file, const char *name)
{
    struct growing *set = file->growing;
    while (set->name && !text_equal(set->name, name))
        set++;
    return set;
}

void hdf5_update(struct hdf5_file *file, const char *name, int64_t value)
{
    if (file->failure)
        return;
    struct growing *set = find_growing(file, name);
    hid_t type = file->types[HDF5_INT64];
    if (!set->name)
        *set = (struct growing){name, make_dataset(file, name, type, 0, (hsize_t[RANK_MAX]){0}, NULL), 0};
    check(file, h5.H5Dwrite(set->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value));
}

void hdf5_flush(struct hdf5_file *file)
{
    if (!file->failure)
        check(file, h5.H5Fflush(file->id, H5F_SCOPE_LOCAL));
}

void hdf5_append(struct hdf5_file *file, const char *name, enum hdf5_type type, const int64_t *shape,
                 const void *data)
{
    if (file->failure)
        return;
    hsize_t lengths[RANK_MAX] = {1, 1, 1};
    int rank = read_shape(shape, lengths);
    struct growing *set = find_growing(file, name);
    if (!set->name) {
        hsize_t width = (hsize_t)min_i64((int64_t)lengths[1], CHUNK_ELEMENTS / (int64_t)lengths[2]);
        hsize_t chunk[RANK_MAX] = {CHUNK_ELEMENTS / (width * lengths[2]), width, lengths[2]};
        *set = (struct growing){name, make_dataset(file, name, file->types[type], rank, lengths, chunk), 0};
    }
    hsize_t start[RANK_MAX] = {set->rows}, whole[RANK_MAX] = {set->rows + lengths[0], lengths[1], lengths[2]};
    set->rows = whole[0];
    check(file, h5.H5Dset_extent(set->id, whole));
    hid_t to = h5.H5Dget_space(set->id), from = h5.H5Screate_simple(rank, lengths, NULL);
    check(file, h5.H5Sselect_hyperslab(to, H5S_SELECT_SET, start, NULL, lengths, NULL));
    check(file, h5.H5Dwrite(set->id, file->types[type], from, to, H5P_DEFAULT, data));
    release(file, from);
    release(file, to);
}

bool hdf5_is_sound(const struct hdf5_file *file)
{
    if (file->failure)
        errno = file->failure;
    return !file->failure;
}

bool hdf5_close(struct hdf5_file *file)
{
    if (!file)
        return true;
    for (int i = 0; i < GROWING_MAX; i++)
        release(file, file->growing[i].id);
    release(file, file->types[HDF5_COMPLEX]);
    release(file, file->types[HDF5_BOOL]);
    release(file, file->linking);
    if (file->id > 0)
        check(file, h5.H5Fclose(file->id));
    int failure = file->failure;
    free(file);
    errno = failure;
    return !failure;
}

#else

struct hdf5_file *hdf5_create(const char *path, struct error *error)
{
    (void)path;
    FAIL(error, ERROR_SYSTEM,
         "this build has no HDF5; install it (Debian: libhdf5-dev) and run make, or write .npy");
    return NULL;
}

void hdf5_put(struct hdf5_file *file, const char *name, enum hdf5_type type, const int64_t *shape,
              const void *data)
{
    (void)file, (void)name, (void)type, (void)shape, (void)data;
}

void hdf5_put_texts(struct hdf5_file *file, const char *name, const int64_t *shape, size_t length,
                    const char *data)
{
    (void)file, (void)name, (void)shape, (void)length, (void)data;
}

void hdf5_append(struct hdf5_file *file, const char *name, enum hdf5_type type, const int64_t *shape,
                 const void *data)
{
    hdf5_put(file, name, type, shape, data);
}

void hdf5_update(struct hdf5_file *file, const char *name, int64_t value)
{
    (void)file, (void)name, (void)value;
}

void hdf5_flush(struct hdf5_file *file)
{
    (void)file;
}

bool hdf5_is_sound(const struct hdf5_file *file)
{
    return !file;
}

bool hdf5_close(struct hdf5_file *file)
{
    return !file;
}

#endif
