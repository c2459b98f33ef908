#include "kernels/xengine/host/correlator.h"

#include <omp.h>
#include <stdlib.h>

#include "kernels/xengine/host/task.h"

enum { PAGE_BYTES = 4096, TASKS_A_THREAD = 4, SLICE_SPECTRA_MIN = 1024, THREADED_BYTES_MIN = 64 << 10 };

/* Threads take tasks as they come free. The last integrations are cut into slices of time, so that the
 * threads end together. Each slice but the first has a result of its own, and these are added at the end. */
struct schedule {
    int threads;
    int64_t whole, sliced; /* integrations */
    int64_t slices;        /* of each sliced one */
};

struct host_correlator host_correlator_of(const struct xengine_shape *shape,
                                          const struct host_settings *settings)
{
    struct xengine_shape plain = *shape;
    plain.order = ORDER_UPPER;
    plain.has_narrow_sums = false;
    return (struct host_correlator){
        .shape = *shape, .layout = host_layout_of(&plain, settings), .threads = settings->threads};
}

void host_correlator_release(struct host_correlator *correlator)
{
    free(correlator->scratch.data);
    free(correlator->partial_results.data);
    free(correlator->plain_results.data);
}

static bool make_room(struct host_room *room, int64_t size_bytes, struct error *error)
{
    if (size_bytes <= room->size_bytes)
        return true;
    free(room->data);
    room->data = aligned_alloc(PAGE_BYTES, (size_t)round_up(size_bytes, PAGE_BYTES));
    room->size_bytes = room->data ? size_bytes : 0;
    return room->data || FAIL_MEMORY(error);
}

static struct schedule schedule_of(const struct host_correlator *correlator, const struct host_batch *batch)
{
    const struct xengine_shape *shape = &correlator->layout.shape;
    int64_t regions = host_region_count(&correlator->layout), threads = correlator->threads;
    if (batch->integrations * batch->spectra * xengine_spectrum_bytes(shape) < THREADED_BYTES_MIN &&
        regions == 1)
        threads = 1;
    int64_t sliced = min_i64(batch->integrations, divide_up(threads, regions));

    /* A slice's input is at least as large as its result. */
    int64_t slices_max = batch->spectra / max_i64(SLICE_SPECTRA_MIN, 8 * (shape->antennas + 1));
    int64_t tasks_a_thread = min_i64(TASKS_A_THREAD, max_i64(1, slices_max * sliced * regions / threads));
    int64_t slices = threads > 1 ? min_i64(slices_max, tasks_a_thread * threads / (sliced * regions)) : 1;
    if (slices <= 1)
        return (struct schedule){(int)threads, batch->integrations, 0, 1};
    return (struct schedule){(int)threads, batch->integrations - sliced, sliced, slices};
}

/* Slices count from 1 here, because slice 0 goes to the output. */
static int64_t *partial_result(const struct host_correlator *correlator, const struct schedule *schedule,
                               int64_t slice)
{
    return (int64_t *)correlator->partial_results.data +
           (slice - 1) * schedule->sliced * xengine_output_values(&correlator->layout.shape);
}

/* A part is a whole integration, or a slice. */
static struct host_task task_of(const struct host_correlator *correlator, const struct host_batch *batch,
                                const struct schedule *schedule, int64_t part, int64_t region)
{
    const struct host_layout *layout = &correlator->layout;
    int64_t values = xengine_output_values(&layout->shape), integration = part, slice = 0, first = 0,
            end = batch->spectra;
    if (part >= schedule->whole) {
        int64_t blocks = divide_up(batch->spectra, layout->block_spectra);
        integration = schedule->whole + (part - schedule->whole) / schedule->slices;
        slice = (part - schedule->whole) % schedule->slices;
        first = blocks * slice / schedule->slices * layout->block_spectra;
        end = min_i64(end, blocks * (slice + 1) / schedule->slices * layout->block_spectra);
    }
    struct xengine_shape whole = layout->shape;
    whole.spectra = batch->spectra;
    int64_t input_bytes = batch->spectra * xengine_spectrum_bytes(&whole);
    int64_t start =
        integration * input_bytes + xengine_sample_index(&whole, first, 0, 0) * layout->sample_bytes;
    return (struct host_task){.region = host_region_at(layout, region),
                              .input = batch->input + start,
                              .strides = xengine_strides(&whole),
                              .spectra = end - first,
                              .readable_bytes = batch->integrations * input_bytes - start,
                              .output = slice == 0 ? (int64_t *)batch->output + integration * values
                                                   : partial_result(correlator, schedule, slice) +
                                                         (integration - schedule->whole) * values,
                              .adds = slice == 0 && batch->adds};
}

/* Each thread adds its share of the values. */
static void add_partial_results(const struct host_correlator *correlator, const struct host_batch *batch,
                                const struct schedule *schedule)
{
    enum { RUN_VALUES = 32 };
    int64_t values = xengine_output_values(&correlator->layout.shape), count = schedule->sliced * values;
    int64_t *output = (int64_t *)batch->output + schedule->whole * values;
#pragma omp for schedule(static) nowait
    for (int64_t first = 0; first < count; first += RUN_VALUES)
        for (int64_t slice = 1; slice < schedule->slices; slice++) {
            const int64_t *partial = partial_result(correlator, schedule, slice);
            int64_t end = min_i64(count, first + RUN_VALUES);
#pragma omp simd
            for (int64_t n = first; n < end; n++)
                output[n] += partial[n];
        }
}

static bool correlate_plainly(struct host_correlator *correlator, const struct host_batch *batch,
                              struct error *error)
{
    const struct host_layout *layout = &correlator->layout;
    struct schedule schedule = schedule_of(correlator, batch);
    int64_t scratch_bytes = round_up(host_task_scratch_bytes(layout), PAGE_BYTES);
    int64_t result_bytes = xengine_output_values(&layout->shape) * (int64_t)sizeof(int64_t);
    if (!make_room(&correlator->scratch, schedule.threads * scratch_bytes, error) ||
        !make_room(&correlator->partial_results, (schedule.slices - 1) * schedule.sliced * result_bytes,
                   error))
        return false;
    int64_t regions = host_region_count(layout), parts = schedule.whole + schedule.sliced * schedule.slices;
#pragma omp parallel num_threads(schedule.threads)
    {
        uint8_t *scratch = (uint8_t *)correlator->scratch.data + omp_get_thread_num() * scratch_bytes;
#pragma omp for schedule(dynamic)
        for (int64_t n = 0; n < parts * regions; n++) {
            struct host_task task = task_of(correlator, batch, &schedule, n / regions, n % regions);
            host_task_run(layout, &task, scratch);
        }
        add_partial_results(correlator, batch, &schedule);
    }
    return true;
}

bool host_correlate(struct host_correlator *correlator, const struct host_batch *batch, struct error *error)
{
    const struct xengine_shape *shape = &correlator->shape;
    if (xengine_has_plain_output(shape))
        return correlate_plainly(correlator, batch, error);
    int64_t plain_bytes = xengine_output_bytes(&correlator->layout.shape),
            result_bytes = xengine_output_bytes(shape);
    if (!make_room(&correlator->plain_results, plain_bytes + result_bytes, error))
        return false;
    void *plain = correlator->plain_results.data, *reordered = (char *)plain + plain_bytes;
    for (int64_t n = 0; n < batch->integrations; n++) {
        struct host_batch one = {batch->input + n * batch->spectra * xengine_spectrum_bytes(shape),
                                 batch->spectra, 1, plain, false};
        void *output = (char *)batch->output + n * result_bytes;
        if (!correlate_plainly(correlator, &one, error))
            return false;
        xengine_reorder(shape, plain, batch->adds ? reordered : output);
        if (batch->adds)
            xengine_add_output(shape, reordered, output);
    }
    return true;
}
