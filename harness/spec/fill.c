#include "harness/spec/fill.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/files.h"
#include "harness/base/random.h"
#include "harness/base/text.h"

void fill_release(struct fill *fill)
{
    expression_destroy(fill->generator);
    free(fill->path);
}

/* The text after a key of a .npy header, and after its colon and any opening quote or bracket. */
static const char *header_value(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": (") : "";
}

static bool check_npy_header(const char *header, struct element_type type, int64_t data_bytes,
                             struct error *error)
{
    char wanted[8];
    const char *descr = header_value(header, "descr");
    text_format(wanted, sizeof wanted, "%c%d", type.kind, type.size_bytes);
    if (!descr[0] || !strchr("<|=", descr[0]) || !text_starts_with(descr + 1, wanted))
        return FAIL(error, ERROR_INPUT, "its type is %.*s, but the argument's is <%s; save it as that",
                    (int)min_i64((int64_t)strcspn(descr, "'\""), 16), descr, wanted);
    if (text_starts_with(header_value(header, "fortran_order"), "True"))
        return FAIL(error, ERROR_INPUT, "it is in Fortran order; save numpy.ascontiguousarray of it");
    double size_bytes = type.size_bytes;
    char *end;
    for (const char *at = header_value(header, "shape"); *at >= '0' && *at <= '9';
         at = end + strspn(end, "L, "))
        size_bytes *= (double)strtoll(at, &end, 10);
    return size_bytes == (double)data_bytes ||
           FAIL(error, ERROR_INPUT, "its header promises %.0f bytes and it has %lld; save it again",
                size_bytes, (long long)data_bytes);
}

/* Leaves the file at its first element. */
static bool skip_header(FILE *file, const char *path, struct element_type type, int64_t *data_bytes,
                        struct error *error)
{
    unsigned char magic[8];
    char header[1 << 16] = "";
    uint32_t header_bytes = 0;
    if (fread(magic, 1, sizeof magic, file) != sizeof magic || memcmp(magic, "\x93NUMPY", 6) != 0)
        return (!text_ends_with(path, ".npy") && fseek(file, 0, SEEK_SET) == 0) ||
               FAIL(error, ERROR_INPUT, "it is not a .npy file; write it with numpy.save");
    if (fread(&header_bytes, magic[6] == 1 ? 2 : 4, 1, file) != 1 || header_bytes >= sizeof header ||
        fread(header, 1, header_bytes, file) != header_bytes)
        return FAIL(error, ERROR_INPUT, "its header is damaged; save it again");
    *data_bytes -= ftell(file);
    return check_npy_header(header, type, *data_bytes, error);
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

bool fill_count_file(const struct fill *fill, struct element_type type, int64_t *count, struct error *error)
{
    FILE *file = open_elements(fill->path, type, count, error);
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

bool fill_array(const struct fill *fill, struct element_type type, uint64_t run_seed, void *array,
                int64_t count, struct error *error)
{
    if (fill->kind == FILL_FILE)
        return read_file(fill->path, type, array, count, error);
    if (fill->kind == FILL_NONE) {
        memset(array, type.kind == 'f' ? 0xFF : 0xA5, (size_t)(count * type.size_bytes));
        return true;
    }
    uint64_t key = fill->seed >= 0 ? random_at((uint64_t)fill->seed, 0) : run_seed;
    for (int64_t i = 0; i < count; i++) {
        struct datum index = datum_integer(i);
        struct datum value = fill->kind == FILL_RANDOM ? random_value(fill, type, key, i) : fill->value;
        if (fill->kind == FILL_GENERATOR && !expression_evaluate(fill->generator, &index, &value, error))
            return FAIL(error, ERROR_INPUT, "DataSource, %s with i=%lld", error->message, (long long)i);
        if (!element_write(type, array, i, value))
            return FAIL(error, ERROR_INPUT, "element %lld would be %s, which its type cannot hold",
                        (long long)i, datum_spell(value).text);
    }
    return true;
}
