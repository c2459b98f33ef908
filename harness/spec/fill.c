#include "harness/spec/fill.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/files.h"
#include "harness/base/npy.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/spec/scope.h"

void fill_release(struct fill *fill)
{
    expression_destroy(fill->generator);
    free(fill->path);
}

/* Leaves the file at its first element. */
static bool skip_header(FILE *file, const char *path, struct element_type type, int64_t *data_bytes,
                        struct error *error)
{
    char head[NPY_HEADER_MAX_BYTES] = "";
    struct npy npy = {0};
    size_t head_bytes = fread(head, 1, sizeof head, file);
    if (text_starts_with(head, NPY_MAGIC) || text_ends_with(path, ".npy")) {
        if (!npy_parse(&npy, head, head_bytes, *data_bytes, error))
            return false;
        if (npy.is_big_endian || npy.kind != type.kind || npy.element_bytes != type.size_bytes)
            return FAIL(error, ERROR_INPUT, "its type is %s, but the argument's is <%c%d; save it as that",
                        npy.type, type.kind, type.size_bytes);
        if (npy.is_fortran)
            return FAIL(error, ERROR_INPUT, "it is in Fortran order; save numpy.ascontiguousarray of it");
    }
    *data_bytes -= (int64_t)npy.header_bytes;
    return fseek(file, (long)npy.header_bytes, SEEK_SET) == 0 ||
           FAIL(error, ERROR_INPUT, "it is a pipe; give a file");
}

static FILE *open_elements(const char *path, struct element_type type, int64_t *count, struct error *error)
{
    struct stat status;
    FILE *file = file_open(path, error);
    if (!file)
        return NULL;
    int64_t data_bytes = fstat(fileno(file), &status) == 0 ? status.st_size : 0;
    if (skip_header(file, path, type, &data_bytes, error) &&
        (data_bytes % type.size_bytes == 0 ||
         FAIL(error, ERROR_INPUT, "it ends within an element; check the argument's type"))) {
        *count = data_bytes / type.size_bytes;
        return file;
    }
    error_prefix(error, "%s", path);
    file_close(file);
    return NULL;
}

bool fill_count_file(struct fill *fill, struct element_type type, struct error *error)
{
    FILE *file = open_elements(fill->path, type, &fill->file_count, error);
    bool ok = file != NULL;
    file_close(file);
    return ok;
}

static bool read_file(const char *path, struct element_type type, void *array, int64_t count,
                      struct error *error)
{
    int64_t held = 0;
    FILE *file = open_elements(path, type, &held, error);
    bool ok =
        file &&
        ((held == count && fread(array, (size_t)type.size_bytes, (size_t)count, file) == (size_t)count) ||
         FAIL(error, ERROR_INPUT, "%s changed while it was in use; run again", path));
    file_close(file);
    return ok;
}

/* Reals are uniform from 0 to below the top; integers reach it. */
static struct datum random_value(const struct fill *fill, struct element_type type, uint64_t key,
                                 int64_t index)
{
    double fraction = (double)(random_at(key, (uint64_t)index) >> 11) * 0x1p-53,
           top = datum_number(fill->value);
    return datum_real(type.kind == 'f' ? fraction * top : trunc(fraction * (top + copysign(1, top))));
}

bool fill_array(const struct fill *fill, struct element_type type, uint64_t run_seed, struct scope *scope,
                void *array, int64_t count, struct error *error)
{
    if (fill->kind == FILL_FILE)
        return read_file(fill->path, type, array, count, error);
    if (fill->kind == FILL_NONE) {
        memset(array, element_poison(type), (size_t)(count * type.size_bytes));
        return true;
    }
    uint64_t key = fill->seed >= 0 ? random_at((uint64_t)fill->seed, 0) : run_seed;
    for (int64_t i = 0; i < count; i++) {
        scope->values[NAME_INDEX] = datum_integer(i);
        struct datum value = fill->kind == FILL_RANDOM ? random_value(fill, type, key, i) : fill->value;
        if (fill->kind == FILL_GENERATOR &&
            !expression_evaluate(fill->generator, scope->values, &value, error))
            return FAIL(error, ERROR_INPUT, "DataSource, %s with i=%lld", error->message, (long long)i);
        if (!element_write(type, array, i, value))
            return FAIL(error, ERROR_INPUT, "element %lld would be %s, which its type cannot hold",
                        (long long)i, datum_spell(value).text);
    }
    return true;
}
