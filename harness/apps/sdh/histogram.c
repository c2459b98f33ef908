#include "harness/apps/sdh/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/plan/job.h"
#include "harness/print/gnuplot.h"
#include "harness/workloads/sdh.h"
#include "reference/sdh_points.h"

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

/* With the chosen variant or, for NULL, with the reference on all threads. */
static bool count_with(struct histogram *histogram, const struct choice *choice, struct watcher watcher,
                       int64_t **counts, struct error *error)
{
    const struct sdh_input *input = &histogram->input;
    *counts = allocate((size_t)input->buckets, sizeof **counts, error);
    watcher_notify(watcher, 0);
    struct job *job = choice && *counts ? job_create(&choice->point, &choice->device, error) : NULL;
    if (!*counts || (choice && !job))
        return false;
    if (job)
        memcpy(job->inputs[SDH_POINTS].data, input->points, (size_t)input->size * 3 * sizeof *input->points);
    int64_t rows = choice && choice->device.is_gpu ? FIRST_GPU_ROWS : FIRST_HOST_ROWS;
    bool ok = count_own_rows(*input, job, rows, watcher, *counts, error);
    job_destroy(job);
    ok = ok && share_sum(*counts, input->buckets, error);
    for (int64_t bucket = histogram->shown_buckets; ok && bucket < input->buckets; bucket++)
        if ((*counts)[bucket])
            histogram->shown_buckets = bucket + 1;
    return ok;
}

bool histogram_count(struct histogram *histogram, struct watcher watcher, struct error *error)
{
    double start_ms = clock_now_ms();
    bool ok = count_with(histogram, &histogram->choice, watcher, &histogram->counts, error);
    histogram->elapsed_ms = clock_now_ms() - start_ms;
    return ok &&
           (!histogram->is_checked || count_with(histogram, NULL, watcher, &histogram->expected, error));
}

bool histogram_check(const struct histogram *histogram, struct error *error)
{
    struct problem problem = {.shape = histogram->shape, .expected = histogram->expected};
    return !histogram->expected || sdh_workload.check(&problem, (void *[]){histogram->counts}, error);
}

bool histogram_define(struct histogram *histogram, double width, const double *box, bool is_classic,
                      struct error *error)
{
    const struct points *points = &histogram->points;
    struct sdh_input *input = &histogram->input;
    *input = (struct sdh_input){.points = points->values,
                                .size = points->count,
                                .is_periodic = box != NULL,
                                .frame = sdh_frame_of(points->values, points->count, width, box)};
    double needed = sdh_buckets_needed(&input->frame, input->is_periodic),
           shown = is_classic && !box ? sdh_classic_buckets(width) : needed;
    if (fmax(needed, shown) > SDH_BUCKETS_MAX)
        return FAIL(error, ERROR_INPUT,
                    "a width of %g needs %.3g buckets, over the limit of %s; give a larger one", width,
                    fmax(needed, shown), text_count(SDH_BUCKETS_MAX).text);
    input->buckets = (int64_t)fmax(needed, shown);
    histogram->shown_buckets = (int64_t)shown;
    histogram->shape = sdh_shape_of(input);
    const double *side = input->frame.extent;
    double reach = fmin(side[0], fmin(side[1], side[2])) / (box ? 2 : 1);
    histogram->rdf_buckets = min_i64(input->buckets, (int64_t)(reach / width * (1 + 1e-12)));
    return !histogram->is_rdf || (input->size > 1 && histogram->rdf_buckets > 0) ||
           FAIL(error, ERROR_INPUT,
                "g(r) needs two points and a box wider than a bucket (two, if periodic) on "
                "each side; give a smaller width or a --box");
}

/* The chance that two uniform points are within r. Without periods it is the integral, over the ball, of the
 * volume that the box shares with its own translate. */
static double chance_within(const struct sdh_input *input, double r)
{
    double a = r / input->frame.extent[0], b = r / input->frame.extent[1], c = r / input->frame.extent[2];
    double edges = -M_PI / 2 * (a + b + c) + 8.0 / 15 * (a * b + b * c + c * a) - a * b * c / 6;
    return a * b * c * (4 * M_PI / 3 + (input->is_periodic ? 0 : edges));
}

double histogram_rdf(const struct histogram *histogram, int64_t bucket)
{
    const struct sdh_input *input = &histogram->input;
    double pairs = (double)input->size * (double)(input->size - 1) / 2, width = input->frame.width;
    double chance =
        chance_within(input, (double)(bucket + 1) * width) - chance_within(input, (double)bucket * width);
    return (double)histogram->counts[bucket] / (pairs * chance);
}

bool histogram_draw(const struct histogram *histogram, const char *path, struct error *error)
{
    struct figure figure;
    bool is_rdf = histogram->is_rdf;
    if (!figure_open(&figure, error))
        return false;
    figure_set_text(&figure, "points", "%s", text_count(histogram->input.size).text);
    figure_set_number(&figure, "is_rdf", is_rdf);
    figure_set_number(&figure, "width", histogram->input.frame.width);
    int64_t buckets = is_rdf ? histogram->rdf_buckets : histogram->shown_buckets;
    figure_set_number(&figure, "reach", (double)buckets * histogram->input.frame.width);
    figure_begin_data(&figure, "buckets");
    for (int64_t bucket = 0; bucket < buckets; bucket++) {
        figure_number(&figure, ((double)bucket + 0.5) * histogram->input.frame.width);
        figure_number(&figure, is_rdf ? histogram_rdf(histogram, bucket) : (double)histogram->counts[bucket]);
        figure_end_row(&figure);
    }
    figure_end_data(&figure);
    bool ok = figure_draw(&figure, "distances", path, error);
    figure_close(&figure);
    return ok;
}

void histogram_release(struct histogram *histogram)
{
    free(histogram->points.values);
    free(histogram->counts);
    free(histogram->expected);
}
