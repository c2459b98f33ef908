#include "harness/apps/sdh/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "harness/base/ranks.h"
#include "harness/plan/job.h"
#include "harness/workloads/sdh.h"

/* A slice is some rows of the triangle. Slices double until one takes this long. */
static const double SLICE_MS = 200;
enum { FIRST_GPU_ROWS = 16384, FIRST_HOST_ROWS = 1024 };

/* The rows from here on hold (count - rank) / count of the pairs. */
static int64_t first_row_of(int rank, int count, int64_t size)
{
    return size - llround((double)size * sqrt((double)(count - rank) / count));
}

static double pairs_from(int64_t row, int64_t size)
{
    return (double)(size - row) * (double)(size - row);
}

static bool count_slice(const struct sdh_input *slice, struct job *job, int64_t *counts, struct error *error)
{
    if (!job)
        return sdh_count_threaded(slice, NULL, NULL, counts) || FAIL_MEMORY(error);
    memcpy(job->inputs[SDH_FRAME].data, &slice->frame, sizeof slice->frame);
    if (!job_run(job, error))
        return false;
    memcpy(counts, job->outputs[0].data, (size_t)slice->buckets * sizeof *counts);
    return true;
}

static bool count_own_rows(struct sdh_input slice, struct job *job, int64_t rows, struct watcher watcher,
                           int64_t *counts, struct error *error)
{
    struct ranks ranks = ranks_self();
    int64_t size = slice.size, first = first_row_of(ranks.rank, ranks.count, size),
            end = first_row_of(ranks.rank + 1, ranks.count, size);
    int64_t *part = allocate((size_t)slice.buckets, sizeof *part, error);
    bool ok = part != NULL;
    for (int64_t row = first; ok && row < end; row = slice.frame.end_row) {
        double start_ms = clock_now_ms();
        slice.frame.first_row = row;
        slice.frame.end_row = min_i64(row + rows, end);
        ok = count_slice(&slice, job, part, error);
        for (int64_t bucket = 0; ok && bucket < slice.buckets; bucket++)
            counts[bucket] += part[bucket];
        rows *= clock_now_ms() - start_ms < SLICE_MS ? 2 : 1;
        watcher_notify(watcher, (pairs_from(first, size) - pairs_from(slice.frame.end_row, size)) /
                                    (pairs_from(first, size) - pairs_from(end, size)));
    }
    free(part);
    return ok;
}

bool histogram_count(const struct sdh_input *input, const struct choice *choice, struct watcher watcher,
                     int64_t *counts, struct error *error)
{
    struct job *job = choice ? job_create(&choice->point, &choice->device, error) : NULL;
    if (choice && !job)
        return false;
    if (job)
        memcpy(job->inputs[SDH_POINTS].data, input->points, (size_t)input->size * 3 * sizeof *input->points);
    memset(counts, 0, (size_t)input->buckets * sizeof *counts);
    int64_t rows = choice && choice->device.is_gpu ? FIRST_GPU_ROWS : FIRST_HOST_ROWS;
    bool ok = count_own_rows(*input, job, rows, watcher, counts, error);
    job_destroy(job);
    return ok && share_sum(counts, input->buckets, error);
}

int64_t histogram_rdf_buckets(const struct sdh_input *input)
{
    const double *side = input->frame.extent;
    double reach = fmin(side[0], fmin(side[1], side[2])) / (input->is_periodic ? 2 : 1);
    return min_i64(input->buckets, (int64_t)(reach / input->frame.width * (1 + 1e-12)));
}

/* The chance that two uniform points are within r. Without periods it is the integral, over the ball, of the
 * volume that the box shares with its own translate. */
static double chance_within(const struct sdh_input *input, double r)
{
    double a = r / input->frame.extent[0], b = r / input->frame.extent[1], c = r / input->frame.extent[2];
    double edges = -M_PI / 2 * (a + b + c) + 8.0 / 15 * (a * b + b * c + c * a) - a * b * c / 6;
    return a * b * c * (4 * M_PI / 3 + (input->is_periodic ? 0 : edges));
}

double histogram_rdf(const struct sdh_input *input, const int64_t *counts, int64_t bucket)
{
    double pairs = (double)input->size * (double)(input->size - 1) / 2, width = input->frame.width;
    double chance =
        chance_within(input, (double)(bucket + 1) * width) - chance_within(input, (double)bucket * width);
    return (double)counts[bucket] / (pairs * chance);
}
