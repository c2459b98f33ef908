#include "harness/apps/sdh/points.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/npy.h"
#include "harness/base/text.h"

static const size_t LARGEST_FILE_BYTES = (size_t)1 << 36;

static uint64_t read_bits(const char *bytes, int count, bool is_big_endian)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits = bits << 8 | (uint8_t)bytes[is_big_endian ? i : count - 1 - i];
    return bits;
}

static double read_element(const struct npy *npy, const char *bytes)
{
    union {
        uint64_t bits;
        double real;
    } wide = {read_bits(bytes, npy->element_bytes, npy->is_big_endian)};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)wide.bits};
    if (npy->element_bytes == 8)
        return npy->kind == 'f' ? wide.real : (double)(int64_t)wide.bits;
    return npy->kind == 'f' ? narrow.real : (double)(int32_t)narrow.bits;
}

bool points_from_npy(struct points *points, char *data, size_t size_bytes, struct error *error)
{
    struct npy npy;
    if (!npy_parse(&npy, data, size_bytes, (int64_t)size_bytes, error))
        return false;
    if ((npy.kind != 'f' && npy.kind != 'i') || (npy.element_bytes != 4 && npy.element_bytes != 8))
        return FAIL(error, ERROR_INPUT,
                    "its elements are not float64, float32, int64 or int32; convert them");
    if (npy.rank != 2 || npy.shape[1] != 3)
        return FAIL(error, ERROR_INPUT, "its shape is not (N, 3); save one row of x, y, z for each point");
    int64_t rows = npy.shape[0];
    *points = (struct points){allocate((size_t)rows + 1, 3 * sizeof *points->values, error), rows};
    for (int64_t at = 0; points->values && at < 3 * rows; at++) {
        int64_t stored = npy.is_fortran ? at % 3 * rows + at / 3 : at;
        points->values[at] = read_element(&npy, data + npy.header_bytes + stored * npy.element_bytes);
    }
    return points->values != NULL;
}

static bool parse(struct points *points, char *data, size_t size_bytes, struct error *error)
{
    if (text_starts_with(data, NPY_MAGIC))
        return points_from_npy(points, data, size_bytes, error);
    if (strlen(data) != size_bytes)
        return FAIL(error, ERROR_INPUT,
                    "it is neither .npy nor plain text; save it as UTF-8 text or with numpy.save");
    return points_from_text(points, data, error);
}

static bool check(const struct points *points, struct error *error)
{
    for (int64_t at = 0; at < 3 * points->count; at++)
        if (!(fabs(points->values[at]) <= POINTS_LARGEST))
            return FAIL(error, ERROR_INPUT, "point %" PRId64 " has %c = %s; remove or correct it", at / 3 + 1,
                        "xyz"[at % 3], isnan(points->values[at]) ? "NaN" : "infinity or over 1e100");
    return points->count > 0 || FAIL(error, ERROR_INPUT, "it holds no points; give x, y and z for each");
}

bool points_read(struct points *points, const char *path, struct error *error)
{
    *points = (struct points){0};
    size_t size_bytes;
    char *data = file_read(path, LARGEST_FILE_BYTES, &size_bytes, error);
    if (!data)
        return false;
    bool ok = parse(points, data, size_bytes, error) && check(points, error);
    free(data);
    if (!ok)
        error_prefix(error, "%s", path);
    return ok;
}
