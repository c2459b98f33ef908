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

/* A job serves frame after frame while their size stays the same. */
static bool prepare_job(struct job **job, struct choice *choice, const struct sdh_input *input,
                        struct error *error)
{
    if (!*job || values_get(&choice->point.shape, "size") != input->size) {
        job_destroy(*job);
        values_set(&choice->point.shape, "size", input->size);
        if (!(*job = job_create(&choice->point, &choice->device, error)))
            return false;
    }
    memcpy((*job)->inputs[SDH_POINTS].data, input->points, (size_t)input->size * 3 * sizeof *input->points);
    return true;
}

struct frame_watcher {
    struct watcher whole;
    size_t frame, frame_count;
};

static void watch_frame(void *context, double fraction)
{
    const struct frame_watcher *watcher = context;
    watcher_notify(watcher->whole, ((double)watcher->frame + fraction) / (double)watcher->frame_count);
}

/* With the chosen variant or, for NULL, with the reference on all threads. */
static bool count_with(struct histogram *histogram, struct choice *choice, struct watcher whole,
                       int64_t **counts, struct error *error)
{
    int64_t buckets = histogram->inputs->buckets,
            rows = choice && choice->device.is_gpu ? FIRST_GPU_ROWS : FIRST_HOST_ROWS;
    struct frame_watcher watcher = {whole, 0, histogram->points.frame_count};
    struct job *job = NULL;
    *counts = allocate((size_t)buckets, sizeof **counts, error);
    bool ok = *counts != NULL;
    for (watcher_notify(whole, 0); ok && watcher.frame < watcher.frame_count; watcher.frame++) {
        const struct sdh_input *input = &histogram->inputs[watcher.frame];
        ok = (!choice || prepare_job(&job, choice, input, error)) &&
             count_own_rows(*input, job, rows, (struct watcher){watch_frame, &watcher}, *counts, error);
    }
    job_destroy(job);
    ok = ok && share_sum(*counts, buckets, error);
    for (int64_t bucket = histogram->shown_buckets; ok && bucket < buckets; bucket++)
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

static int count_periods(const struct frame *frame)
{
    return (frame->periods[0] > 0) + (frame->periods[1] > 0) + (frame->periods[2] > 0);
}

/* In a slab or a wire, an axis with no period gets one so long that no image is nearer than the point itself.
 */
static struct sdh_input input_of(double *values, const struct frame *frame, double width)
{
    struct sdh_input input = {values, frame->count, 0, count_periods(frame) > 0,
                              sdh_frame_of(values, frame->count, width, NULL)};
    if (!input.is_periodic)
        return input;
    double box[3];
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = frame->periods[axis] > 0 ? frame->periods[axis] : 2 * input.frame.extent[axis] + width;
        for (int64_t i = 0; frame->periods[axis] == 0 && i < frame->count; i++)
            values[3 * i + axis] -= input.frame.low[axis];
    }
    input.frame = sdh_frame_of(values, frame->count, width, box);
    return input;
}

static bool check_rdf(const struct histogram *histogram, struct error *error)
{
    const struct points *points = &histogram->points;
    for (size_t i = 0; i < points->frame_count; i++)
        if (points->is_flat || count_periods(&points->frames[i]) % 3 != 0)
            return FAIL(error, ERROR_INPUT,
                        "g(r) needs three dimensions, with periods along all or none; leave out --rdf%s",
                        points->is_flat ? "" : ", or give --box");
    return (values_get(&histogram->shape, "size") > 1 && histogram->rdf_buckets > 0) ||
           FAIL(error, ERROR_INPUT,
                "g(r) needs two points and a box wider than a bucket (two, if periodic) on each side; give a "
                "smaller width or a --box");
}

bool histogram_define(struct histogram *histogram, double width, bool is_classic, struct error *error)
{
    const struct points *points = &histogram->points;
    struct sdh_input *inputs = histogram->inputs = allocate(points->frame_count, sizeof *inputs, error),
                     *largest = inputs;
    if (!inputs)
        return false;
    double needed = 0, reach = INFINITY, *values = points->values;
    for (size_t i = 0; i < points->frame_count; values += 3 * points->frames[i++].count) {
        inputs[i] = input_of(values, &points->frames[i], width);
        if (inputs[i].is_periodic != inputs->is_periodic)
            return FAIL(error, ERROR_INPUT,
                        "only one of frames 1 and %zu has a Lattice; give each frame one, or --box", i + 1);
        const double *side = inputs[i].frame.extent;
        needed = fmax(needed, sdh_buckets_needed(&inputs[i].frame, inputs[i].is_periodic));
        reach = fmin(reach, fmin(side[0], fmin(side[1], side[2])) / (inputs[i].is_periodic ? 2 : 1));
        largest = inputs[i].size > largest->size ? &inputs[i] : largest;
    }
    double shown = is_classic && !inputs->is_periodic ? sdh_classic_buckets(width) : needed,
           buckets = fmax(needed, shown);
    if (buckets > SDH_BUCKETS_MAX)
        return FAIL(error, ERROR_INPUT,
                    "a width of %g needs %.3g buckets, over the limit of %s; give a larger one", width,
                    buckets, text_count(SDH_BUCKETS_MAX).text);
    for (size_t i = 0; i < points->frame_count; i++)
        inputs[i].buckets = (int64_t)buckets;
    histogram->width = width;
    histogram->shown_buckets = (int64_t)shown;
    histogram->shape = sdh_shape_of(largest);
    histogram->rdf_buckets = min_i64(inputs->buckets, (int64_t)(reach / width * (1 + 1e-12)));
    return !histogram->is_rdf || check_rdf(histogram, error);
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
    double expected = 0, width = histogram->width;
    for (size_t i = 0; i < histogram->points.frame_count; i++) {
        const struct sdh_input *input = &histogram->inputs[i];
        double pairs = (double)input->size * (double)(input->size - 1) / 2;
        expected += pairs * (chance_within(input, (double)(bucket + 1) * width) -
                             chance_within(input, (double)bucket * width));
    }
    return (double)histogram->counts[bucket] / expected;
}

bool histogram_draw(const struct histogram *histogram, const char *path, struct error *error)
{
    struct figure figure;
    bool is_rdf = histogram->is_rdf;
    if (!figure_open(&figure, error))
        return false;
    figure_set_text(&figure, "points", "%s", text_count(values_get(&histogram->shape, "size")).text);
    figure_set_number(&figure, "is_rdf", is_rdf);
    figure_set_number(&figure, "width", histogram->width);
    int64_t buckets = is_rdf ? histogram->rdf_buckets : histogram->shown_buckets;
    figure_set_number(&figure, "reach", (double)buckets * histogram->width);
    figure_begin_data(&figure, "buckets");
    for (int64_t bucket = 0; bucket < buckets; bucket++) {
        figure_number(&figure, ((double)bucket + 0.5) * histogram->width);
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
    points_release(&histogram->points);
    free(histogram->inputs);
    free(histogram->counts);
    free(histogram->expected);
}
