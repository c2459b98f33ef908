#include "harness/apps/holo/plane.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/declared.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/workloads/holo.h"

static const double DARK = 1e-6, LARGEST_VALUE = 1e100;

bool plane_allocate(struct plane *plane, int64_t count, struct error *error)
{
    plane->count = count;
    plane->positions = allocate((size_t)count, sizeof *plane->positions, error);
    plane->amplitudes = allocate((size_t)count, sizeof *plane->amplitudes, error);
    plane->phases = allocate((size_t)count, sizeof *plane->phases, error);
    return plane->positions && plane->amplitudes && plane->phases;
}

void plane_release(struct plane *plane)
{
    free(plane->positions);
    free(plane->amplitudes);
    free(plane->phases);
    *plane = (struct plane){0};
}

static bool check_doubles(const char *path, const double *values, size_t size_bytes, size_t per_point,
                          struct error *error)
{
    struct declared declared = declared_by(path, values, size_bytes);
    if (declared.kind != DECLARED_NOTHING) {
        declared_refuse(declared, "write raw doubles, as NumPy's tofile does", error);
        error_prefix(error, "%s", path);
        return false;
    }
    if (size_bytes == 0 || size_bytes % (per_point * sizeof *values) != 0)
        return FAIL(error, ERROR_INPUT, "%s has %zu bytes; give %s for each point, and at least one point",
                    path, size_bytes,
                    per_point == 1 ? "a double (8 bytes)" : "x, y and z as doubles (24 bytes)");
    for (size_t at = 0; at < size_bytes / sizeof *values; at++)
        if (!(fabs(values[at]) <= LARGEST_VALUE))
            return FAIL(error, ERROR_INPUT, "%s: point %zu has %s; remove or correct it", path,
                        at / per_point + 1,
                        isnan(values[at]) ? "a NaN" : "an infinite value, or one over 1e100");
    return true;
}

static double *read_doubles(const char *path, size_t per_point, int64_t *count, struct error *error)
{
    size_t size_bytes, point_bytes = per_point * sizeof(double);
    double *values = (void *)file_read(path, HOLO_POINTS_MAX * point_bytes, &size_bytes, error);
    if (values && check_doubles(path, values, size_bytes, per_point, error)) {
        *count = (int64_t)(size_bytes / point_bytes);
        return values;
    }
    free(values);
    return NULL;
}

bool plane_read_positions(struct plane *plane, const char *directory, const char *stem, struct error *error)
{
    int64_t count;
    text_format(plane->name, sizeof plane->name, "%s/%s.dat", directory, stem);
    double *values = read_doubles(plane->name, 3, &count, error);
    bool ok = values && plane_allocate(plane, count, error);
    if (ok)
        memcpy(plane->positions, values, (size_t)count * sizeof *plane->positions);
    free(values);
    return ok;
}

static bool read_part(const struct plane *plane, double *part, const char *directory, const char *stem,
                      const char *ending, struct error *error)
{
    char path[PATH_MAX];
    int64_t count;
    text_format(path, sizeof path, "%s/%s%s.dat", directory, stem, ending);
    double *values = read_doubles(path, 1, &count, error);
    bool ok = values && (count == plane->count || FAIL(error, ERROR_INPUT,
                                                       "%s has %" PRId64 " values, but %s has %" PRId64
                                                       " points; make the sizes agree",
                                                       path, count, plane->name, plane->count));
    if (ok)
        memcpy(part, values, (size_t)count * sizeof *part);
    free(values);
    return ok;
}

bool plane_read_light(struct plane *plane, const char *directory, const char *stem, struct error *error)
{
    return read_part(plane, plane->amplitudes, directory, stem, "_amp", error) &&
           read_part(plane, plane->phases, directory, stem, "_phase", error);
}

static bool write_doubles(const void *values, int64_t count, struct output_set *set, const char *directory,
                          const char *stem, const char *ending, struct error *error)
{
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s%s.dat", directory, stem, ending);
    return output_set_add(set, path, error) &&
           file_write(path, values, (size_t)count * sizeof(double), error);
}

bool plane_write(const struct plane *plane, struct output_set *set, const char *directory, const char *light,
                 const char *positions, struct error *error)
{
    return write_doubles(plane->amplitudes, plane->count, set, directory, light, "_amp", error) &&
           write_doubles(plane->phases, plane->count, set, directory, light, "_phase", error) &&
           (!positions ||
            write_doubles(plane->positions, 3 * plane->count, set, directory, positions, "", error));
}

void plane_set_light(struct plane *plane, const struct phasor *field, double scale)
{
    double peak = 0;
#pragma omp parallel for reduction(max : peak)
    for (int64_t m = 0; m < plane->count; m++) {
        plane->amplitudes[m] = hypot(field[m].re, field[m].im) * scale;
        plane->phases[m] = atan2(field[m].im, field[m].re);
        peak = fmax(peak, plane->amplitudes[m]);
    }
    for (int64_t m = 0; peak >= DARK && m < plane->count; m++)
        plane->amplitudes[m] /= peak;
}

static int order_positions(const void *first, const void *second)
{
    const struct position *a = first, *b = second;
    return a->z != b->z   ? compare_doubles(&a->z, &b->z)
           : a->x != b->x ? compare_doubles(&a->x, &b->x)
                          : compare_doubles(&a->y, &b->y);
}

static bool check_apart(const struct plane *sources, const struct plane *targets, struct error *error)
{
    struct position *sorted = allocate((size_t)sources->count, sizeof *sorted, error);
    if (!sorted)
        return false;
    memcpy(sorted, sources->positions, (size_t)sources->count * sizeof *sorted);
    qsort(sorted, (size_t)sources->count, sizeof *sorted, order_positions);
    int64_t m = 0, n = 0;
    while (m < targets->count &&
           !bsearch(&targets->positions[m], sorted, (size_t)sources->count, sizeof *sorted, order_positions))
        m++;
    free(sorted);
    if (m == targets->count)
        return true;
    while (order_positions(&sources->positions[n], &targets->positions[m]) != 0)
        n++;
    return FAIL(error, ERROR_INPUT,
                "source %" PRId64 " of %s is on top of target %" PRId64
                " of %s: at zero distance the field is infinite; move one",
                n + 1, sources->name, m + 1, targets->name);
}

static double furthest(const struct plane *plane, struct position from)
{
    double square = 0;
    for (int64_t i = 0; i < plane->count; i++) {
        double x = plane->positions[i].x - from.x, y = plane->positions[i].y - from.y,
               z = plane->positions[i].z - from.z;
        square = fmax(square, x * x + y * y + z * z);
    }
    return sqrt(square);
}

bool planes_check(const struct plane *sources, const struct plane *targets, double reach, bool is_fast,
                  struct error *error)
{
    double span = furthest(sources, targets->positions[0]) + furthest(targets, targets->positions[0]);
    if (!(span <= reach))
        return FAIL(error, ERROR_INPUT,
                    "%s and %s span %.3g m, and at this precision the limit is %g m; give metres%s",
                    sources->name, targets->name, span, reach, is_fast ? ", or leave out --fast" : "");
    return check_apart(sources, targets, error);
}
