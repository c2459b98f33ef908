#include "harness/apps/sdh/points.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/npy.h"
#include "harness/base/table.h"
#include "harness/base/text.h"
#include "reference/sdh_points.h"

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

bool points_add_frame(struct points *points, struct error *error)
{
    return grow(&points->frames, points->frame_count, sizeof *points->frames, error) && ++points->frame_count;
}

bool points_add(struct points *points, const double position[3], int64_t line, struct error *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(position[axis]) <= POINTS_LARGEST))
            return FAIL(error, ERROR_INPUT, "point %" PRId64 " has %c = %s%s%s; remove or correct it",
                        points->count + 1, "xyz"[axis],
                        isnan(position[axis]) ? "NaN" : "infinity or over 1e100", line ? " on line " : "",
                        line ? text_count(line).text : "");
    if (!grow(&points->values, (size_t)points->count, 3 * sizeof *points->values, error))
        return false;
    memcpy(points->values + 3 * points->count++, position, 3 * sizeof *position);
    points->frames[points->frame_count - 1].count++;
    return true;
}

static bool read_npy(struct points *points, const char *data, size_t size_bytes, struct error *error)
{
    struct npy npy;
    if (!npy_parse(&npy, data, size_bytes, (int64_t)size_bytes, error))
        return false;
    if ((npy.kind != 'f' && npy.kind != 'i') || (npy.element_bytes != 4 && npy.element_bytes != 8))
        return FAIL(error, ERROR_INPUT, "its values are %s; convert them to float64, float32, int64 or int32",
                    npy_type_name(&npy).text);
    if (npy.rank < 2 || npy.rank > 3 || npy.shape[npy.rank - 1] != 3)
        return FAIL(error, ERROR_INPUT,
                    "its shape is not (N, 3) or (frames, N, 3); save one row of x, y, z for each point");
    int64_t frames = npy.rank == 3 ? npy.shape[0] : 1, rows = npy.shape[npy.rank - 2];
    for (int64_t frame = 0; frame < frames && rows > 0; frame++) {
        if (!points_add_frame(points, error))
            return false;
        for (int64_t row = 0; row < rows; row++) {
            double position[3];
            for (int axis = 0; axis < 3; axis++) {
                int64_t stored =
                    npy.is_fortran ? (axis * rows + row) * frames + frame : (frame * rows + row) * 3 + axis;
                position[axis] = read_element(&npy, data + npy.header_bytes + stored * npy.element_bytes);
            }
            if (!points_add(points, position, 0, error))
                return false;
        }
    }
    return true;
}

static bool parse(struct points *points, const char *path, const char *data, size_t size_bytes,
                  struct error *error)
{
    bool is_npy = text_starts_with(data, NPY_MAGIC);
    if (!is_npy && (!points_check_format(path, data, error) || !table_check_text(data, size_bytes, error)))
        return false;
    if (!is_npy && !points_are_xyz(data))
        return points_from_table(points, data, error);
    if (points->columns)
        return FAIL(error, ERROR_INPUT, "it is %s, and --columns is for tables; leave that out",
                    is_npy ? ".npy" : "XYZ");
    return is_npy ? read_npy(points, data, size_bytes, error) : points_from_xyz(points, data, error);
}

bool points_parse(struct points *points, const char *path, const char *data, size_t size_bytes,
                  struct error *error)
{
    bool ok = parse(points, path, data, size_bytes, error) &&
              (points->count > 0 || FAIL(error, ERROR_INPUT, "it holds no points; give x, y and z for each"));
    if (!ok)
        error_prefix(error, "%s", path);
    return ok;
}

bool points_read(struct points *points, const char *path, struct error *error)
{
    size_t size_bytes;
    char *data = file_read(path, LARGEST_FILE_BYTES, &size_bytes, error);
    bool ok = data && points_parse(points, path, data, size_bytes, error);
    free(data);
    if (ok)
        warnings_print(&points->warnings, path);
    return ok;
}

bool points_generate(struct points *points, int64_t count, uint64_t seed, struct error *error)
{
    points->values = allocate((size_t)count, 3 * sizeof *points->values, error);
    if (!points->values || !points_add_frame(points, error))
        return false;
    points->count = points->frames->count = count;
    sdh_classic_points(points->values, count, seed);
    return true;
}

void points_release(struct points *points)
{
    free(points->values);
    free(points->frames);
}
