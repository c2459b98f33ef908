#include "reference/sdh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 16, STRIP_COLUMNS = 1024 };

struct sdh_frame sdh_frame_of(double *points, int64_t size, double width, const double *box)
{
    struct sdh_frame frame = {.width = width, .end_row = size};
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int64_t i = 0; i < size; i++) {
            double *value = &points[3 * i + axis];
            if (box) {
                *value = fmod(*value, box[axis]);
                *value += *value < 0 ? box[axis] : 0;
            }
            low = fmin(low, *value);
            high = fmax(high, *value);
        }
        frame.low[axis] = box ? 0 : low;
        frame.extent[axis] = box ? box[axis] : high - low;
    }
    return frame;
}

static inline double in_widths(double x, double y, double z, double width)
{
    return sqrt(x * x + y * y + z * z) / width;
}

/* Rounding is monotonic, so no pair's bucket passes that of the diagonal. */
double sdh_buckets_needed(const struct sdh_frame *frame, bool is_periodic)
{
    const double *extent = frame->extent, reach = is_periodic ? 0.5 : 1;
    return floor(in_widths(extent[0] * reach, extent[1] * reach, extent[2] * reach, frame->width)) + 1;
}

static inline double separation(const struct sdh_input *input, int64_t i, int64_t j, int axis)
{
    double gap = fabs(input->points[3 * i + axis] - input->points[3 * j + axis]);
    if (!input->is_periodic)
        return gap;
    double to_image = input->frame.extent[axis] - gap;
    return to_image < gap ? to_image : gap;
}

static inline int64_t bucket_of(const struct sdh_input *input, int64_t i, int64_t j)
{
    return (int64_t)in_widths(separation(input, i, j, 0), separation(input, i, j, 1),
                              separation(input, i, j, 2), input->frame.width);
}

void sdh_reference(const struct sdh_input *input, int64_t *counts)
{
    memset(counts, 0, (size_t)input->buckets * sizeof *counts);
    for (int64_t i = input->frame.first_row; i < input->frame.end_row; i++)
        for (int64_t j = i + 1; j < input->size; j++)
            counts[bucket_of(input, i, j)]++;
}

/* `counts` has one spare bucket, which shows whether any guess was unsure. */
static void count_strip(const struct sdh_input *input, sdh_guess *guess, const void *context, int64_t i,
                        int64_t first, int count, int64_t *restrict counts)
{
    if (!guess) {
        for (int k = 0; k < count; k++)
            counts[bucket_of(input, i, first + k)]++;
        return;
    }
    uint32_t buckets[STRIP_COLUMNS];
    guess(input, context, i, first, count, buckets);
#pragma GCC unroll 8
    for (int k = 0; k < count; k++)
        counts[buckets[k]]++;
    for (int k = 0; k < count && counts[input->buckets] > 0; k++)
        if (buckets[k] == input->buckets) {
            counts[bucket_of(input, i, first + k)]++;
            counts[input->buckets]--;
        }
}

/* The rows of a band take each strip of columns in turn, while it is in the cache. */
static void count_band(const struct sdh_input *input, sdh_guess *guess, const void *context, int64_t row,
                       int64_t *counts)
{
    for (int64_t column = row; column < input->size; column += STRIP_COLUMNS)
        for (int64_t i = row; i < min_i64(row + BAND_ROWS, input->frame.end_row); i++) {
            int64_t first = max_i64(column, i + 1), end = min_i64(column + STRIP_COLUMNS, input->size);
            count_strip(input, guess, context, i, first, (int)(end - first), counts);
        }
}

bool sdh_count_threaded(const struct sdh_input *input, sdh_guess *guess, const void *context, int64_t *counts)
{
    bool ok = true;
    memset(counts, 0, (size_t)input->buckets * sizeof *counts);
#pragma omp parallel reduction(&& : ok)
    {
        int64_t *own = calloc((size_t)input->buckets + 1, sizeof *own);
        ok = own != NULL;
#pragma omp for schedule(dynamic) nowait
        for (int64_t row = input->frame.first_row; row < input->frame.end_row; row += BAND_ROWS)
            if (own)
                count_band(input, guess, context, row, own);
#pragma omp critical
        for (int64_t bucket = 0; own && bucket < input->buckets; bucket++)
            counts[bucket] += own[bucket];
        free(own);
    }
    return ok;
}
