#include "harness/library/accumulator.h"

#include <stdlib.h>

#include "harness/library/adder.h"
#include "harness/library/transfer.h"
#include "harness/plan/resident.h"
#include "harness/workloads/xengine.h"

enum { BLOCK_BYTES = 32 << 20, HOST_BLOCK_BYTES = 2 << 20, BLOCK_MAX_BYTES = 512 << 20 };
enum { BLOCKS = 2, BLOCK_LAUNCHES_MAX = 8, SPECTRA_MULTIPLE = 128 };
static const int64_t LAUNCH_MAX_BYTES = 2ll << 30; /* a variant's scratch memory may be as large again */

/* Events. Work on stream 0 may be on any stream of the caller's, so each part of it waits for LATEST. */
enum { LATEST = TRANSFER_EVENTS, CONSUMED /* one for each block */ };

struct sums {
    struct buffer buffer;
    bool is_begun; /* else the buffer holds anything */
};

struct accumulator {
    struct device *device, *variant_device; /* they differ if the variant does its own copies */
    struct resident *kernels;
    struct transfer transfer;
    struct adder adder;
    struct xengine_shape shape;
    bool is_on_host, is_time_major;
    int64_t spectrum_bytes;

    /* In spectra: a full block, the least that is worth a launch, and the most that one takes. */
    int64_t block_spectra, least_spectra, most_spectra;

    struct buffer blocks[BLOCKS];
    int block;            /* the one being filled */
    int64_t held_spectra; /* in it */
    struct sums sums;
    int64_t spectra;

    size_t allocation_count;
    struct host_memory *allocations;
};

static int64_t spectra_in(const struct accumulator *accumulator, int64_t size_bytes)
{
    int64_t spectra = max_i64(1, size_bytes / accumulator->spectrum_bytes);
    return spectra < SPECTRA_MULTIPLE ? spectra : spectra / SPECTRA_MULTIPLE * SPECTRA_MULTIPLE;
}

/* A launch reads and writes all of the sums, so a block grows with them. */
static void size_blocks(struct accumulator *accumulator, bool is_cut)
{
    const struct device_info *device = device_describe(accumulator->device);
    int64_t output_bytes = xengine_output_bytes(&accumulator->shape);
    int64_t block_bytes = accumulator->is_on_host ? max_i64(HOST_BLOCK_BYTES, 16 * output_bytes)
                                                  : max_i64(BLOCK_BYTES, 2 * output_bytes);
    int64_t most_bytes = min_i64(device->memory_bytes / 8, device->max_buffer_bytes / 2);
    if (accumulator->is_time_major)
        most_bytes = min_i64(most_bytes, LAUNCH_MAX_BYTES);
    int64_t wanted = min_i64(spectra_in(accumulator, most_bytes), xengine_spectra_max(&accumulator->shape));
    int64_t most = is_cut ? accumulator->shape.spectra : resident_longest(accumulator->kernels, wanted);
    int64_t block = min_i64(most, spectra_in(accumulator, min_i64(block_bytes, BLOCK_MAX_BYTES)));
    accumulator->most_spectra = most;
    accumulator->block_spectra = is_cut || !accumulator->is_time_major ? most : block;
    accumulator->least_spectra = accumulator->is_time_major ? divide_up(block, BLOCK_LAUNCHES_MAX) : 1;
}

static bool set_up(struct accumulator *accumulator, const struct choice *choice, bool is_cut,
                   struct error *error)
{
    accumulator->shape = xengine_shape_of(&choice->point.shape);
    accumulator->spectrum_bytes = xengine_spectrum_bytes(&accumulator->shape);
    accumulator->is_time_major = xengine_is_time_major(&accumulator->shape);
    accumulator->device = accumulator->variant_device = device_create(&choice->device, error);
    accumulator->kernels =
        accumulator->device ? resident_create(accumulator->device, &choice->point, error) : NULL;
    if (!accumulator->kernels)
        return false;
    struct device_info host;
    accumulator->is_on_host = resident_is_on_host(accumulator->kernels);
    if (accumulator->is_on_host && choice->device.backend != BACKEND_CPU &&
        !(device_find("cpu", 0, &host, error) && (accumulator->device = device_create(&host, error))))
        return false;
    accumulator->transfer.device = accumulator->device;
    accumulator->adder = (struct adder){.device = accumulator->device, .shape = accumulator->shape};
    size_blocks(accumulator, is_cut);
    return device_allocate(accumulator->device, xengine_output_bytes(&accumulator->shape),
                           &accumulator->sums.buffer, error);
}

struct accumulator *accumulator_create(const struct choice *choice, bool is_cut, struct error *error)
{
    struct accumulator *accumulator = allocate(1, sizeof *accumulator, error);
    if (accumulator && set_up(accumulator, choice, is_cut, error))
        return accumulator;
    accumulator_destroy(accumulator);
    return NULL;
}

void accumulator_destroy(struct accumulator *accumulator)
{
    if (!accumulator)
        return;
    struct device *device = accumulator->device;
    if (device) {
        device_host_wait(device, LATEST);
        device_finish(device, &(struct error){0});
    }
    for (size_t i = 0; i < accumulator->allocation_count; i++)
        device_free_host(accumulator->variant_device, &accumulator->allocations[i]);
    for (int i = 0; i < BLOCKS; i++)
        device_free(device, &accumulator->blocks[i]);
    device_free(device, &accumulator->sums.buffer);
    adder_release(&accumulator->adder);
    transfer_release(&accumulator->transfer);
    resident_destroy(accumulator->kernels);
    if (device != accumulator->variant_device)
        device_destroy(device);
    device_destroy(accumulator->variant_device);
    free(accumulator->allocations);
    free(accumulator);
}

struct device *accumulator_device(const struct accumulator *accumulator)
{
    return accumulator->device;
}

int64_t accumulator_spectra(const struct accumulator *accumulator)
{
    return accumulator->spectra;
}

void *accumulator_allocate(struct accumulator *accumulator, int64_t size_bytes, struct error *error)
{
    size_t count = accumulator->allocation_count;
    if (!grow(&accumulator->allocations, count, sizeof *accumulator->allocations, error) ||
        !device_allocate_host(accumulator->variant_device, size_bytes, true, &accumulator->allocations[count],
                              error))
        return NULL;
    return accumulator->allocations[accumulator->allocation_count++].data;
}

int64_t accumulator_room(const struct accumulator *accumulator, const void *data)
{
    for (size_t i = 0; i < accumulator->allocation_count; i++) {
        const struct host_memory *memory = &accumulator->allocations[i];
        uint64_t offset = (uintptr_t)data - (uintptr_t)memory->data;
        if (offset < (uint64_t)memory->size_bytes)
            return memory->size_bytes - (int64_t)offset;
    }
    return 0;
}

/* All work on stream 0 comes between these two. */
static void begin(struct accumulator *accumulator, void *const *stream)
{
    device_adopt_stream(accumulator->device, 0, stream);
    device_stream_wait(accumulator->device, 0, LATEST);
}

static void end(struct accumulator *accumulator)
{
    device_record(accumulator->device, 0, LATEST);
    device_adopt_stream(accumulator->device, 0, NULL);
}

static bool launch(struct accumulator *accumulator, const struct buffer *input, int64_t spectra,
                   struct sums *sums, struct error *error)
{
    bool adds = sums->is_begun;
    sums->is_begun = true;
    if (!adds || resident_can_add(accumulator->kernels))
        return resident_queue(accumulator->kernels, spectra, input, &sums->buffer, adds, error);
    if (!adder_prepare(&accumulator->adder, error) ||
        !resident_queue(accumulator->kernels, spectra, input, &accumulator->adder.result, false, error))
        return false;
    adder_queue(&accumulator->adder, &sums->buffer);
    return true;
}

/* Correlates what the block holds, and turns to the other. */
static bool flush(struct accumulator *accumulator, struct sums *sums, void *const *stream,
                  struct error *error)
{
    if (accumulator->held_spectra == 0)
        return true;
    begin(accumulator, stream);
    transfer_join(&accumulator->transfer);
    bool ok =
        launch(accumulator, &accumulator->blocks[accumulator->block], accumulator->held_spectra, sums, error);
    device_record(accumulator->device, 0, CONSUMED + accumulator->block);
    end(accumulator);
    accumulator->block = (accumulator->block + 1) % (accumulator->is_on_host ? 1 : BLOCKS);
    accumulator->held_spectra = 0;
    return ok;
}

static bool is_host_memory(struct span span)
{
    return span.kind == SPAN_PAGEABLE || span.kind == SPAN_PINNED;
}

/* Copies `count` of the `spectra` in the samples, from `first` on, to the block. */
static bool collect(struct accumulator *accumulator, struct span samples, int64_t spectra, int64_t first,
                    int64_t count, void *const *stream, struct error *error)
{
    struct device *device = accumulator->device;
    struct buffer *block = &accumulator->blocks[accumulator->block];
    if (accumulator->held_spectra == 0) {
        int64_t room = accumulator->is_time_major ? accumulator->block_spectra : count;
        if (!device_reserve(device, room * accumulator->spectrum_bytes, block, error))
            return false;
        device_stream_wait(device, TRANSFER_STREAM, CONSUMED + accumulator->block);
    }
    /* The samples are rows with time as their slowest axis. Taken whole, they count as one. */
    int64_t step_bytes = count == spectra
                             ? accumulator->spectrum_bytes
                             : xengine_strides(&accumulator->shape).spectrum * accumulator->shape.bits / 4;
    struct buffer source = device_borrow(samples.data, spectra * accumulator->spectrum_bytes);
    bool ok = true;
    if (!is_host_memory(samples))
        begin(accumulator, stream);
    for (int64_t row = 0; ok && row < accumulator->spectrum_bytes / step_bytes; row++) {
        int64_t from = (row * spectra + first) * step_bytes,
                to = (row * count + accumulator->held_spectra) * step_bytes;
        if (is_host_memory(samples))
            ok = transfer_in(&accumulator->transfer, block, to, (char *)samples.data + from,
                             count * step_bytes, samples.kind == SPAN_PINNED, error);
        else
            device_copy(device, 0, block, to, &source, from, count * step_bytes);
    }
    if (!is_host_memory(samples))
        end(accumulator);
    accumulator->held_spectra += count;
    return ok;
}

static bool is_reachable(const struct accumulator *accumulator, struct span span)
{
    return accumulator->is_on_host ||
           (span.kind == SPAN_DEVICE && (uintptr_t)span.data % ACCUMULATOR_ALIGNMENT == 0);
}

static bool launch_in_place(struct accumulator *accumulator, const struct buffer *input, int64_t spectra,
                            struct sums *sums, void *const *stream, struct error *error)
{
    begin(accumulator, stream);
    bool ok = launch(accumulator, input, spectra, sums, error);
    end(accumulator);
    return ok;
}

/* Fewer than `least` spectra may be left in the block. */
static bool add(struct accumulator *accumulator, struct span samples, int64_t spectra, int64_t least,
                struct sums *sums, void *const *stream, struct error *error)
{
    bool ok = true, is_cut_into_rows = !accumulator->is_time_major && spectra > accumulator->most_spectra;
    for (int64_t first = 0, count; ok && first < spectra; first += count) {
        struct span rest = {(char *)samples.data + first * accumulator->spectrum_bytes, samples.kind};
        if (!is_cut_into_rows && spectra - first >= least && is_reachable(accumulator, rest)) {
            count = min_i64(spectra - first, accumulator->most_spectra);
            struct buffer input = device_borrow(rest.data, count * accumulator->spectrum_bytes);
            ok = launch_in_place(accumulator, &input, count, sums, stream, error);
        } else {
            count = min_i64(spectra - first, accumulator->block_spectra - accumulator->held_spectra);
            ok = collect(accumulator, samples, spectra, first, count, stream, error) &&
                 (accumulator->held_spectra < least || flush(accumulator, sums, stream, error));
        }
    }
    return ok;
}

/* After a failure it waits for everything, because queued work may still use the caller's memory. */
static bool conclude(struct accumulator *accumulator, bool ok, bool waits, struct error *error)
{
    if (ok && waits)
        device_host_wait(accumulator->device, LATEST);
    if (ok && device_report(accumulator->device, error))
        return true;
    device_finish(accumulator->device, &(struct error){0});
    return false;
}

bool accumulator_add_buffer(struct accumulator *accumulator, const struct buffer *samples, int64_t spectra,
                            struct error *error)
{
    accumulator->spectra += spectra;
    return conclude(accumulator,
                    spectra == 0 ||
                        launch_in_place(accumulator, samples, spectra, &accumulator->sums, NULL, error),
                    false, error);
}

bool accumulator_add(struct accumulator *accumulator, struct span samples, int64_t spectra,
                     void *const *stream, struct error *error)
{
    accumulator->spectra += spectra;
    bool ok =
        add(accumulator, samples, spectra, accumulator->least_spectra, &accumulator->sums, stream, error);
    transfer_free_source(&accumulator->transfer);
    return conclude(accumulator, ok, !stream && !is_host_memory(samples), error);
}

/* The sums of no spectra are zeros. */
static void settle(struct accumulator *accumulator, const struct sums *sums)
{
    if (!sums->is_begun)
        device_fill(accumulator->device, 0, &sums->buffer, 0, sums->buffer.size_bytes, 0);
}

bool accumulator_read(struct accumulator *accumulator, struct span output, void *const *stream,
                      struct error *error)
{
    struct sums *sums = &accumulator->sums;
    int64_t size_bytes = sums->buffer.size_bytes;
    struct buffer target = device_borrow(output.data, size_bytes);
    bool ok = flush(accumulator, sums, stream, error);
    begin(accumulator, stream);
    settle(accumulator, sums);
    if (is_host_memory(output))
        ok = ok && transfer_out(&accumulator->transfer, output.data, &sums->buffer, size_bytes,
                                output.kind == SPAN_PINNED, error);
    else
        device_copy(accumulator->device, 0, &target, 0, &sums->buffer, 0, size_bytes);
    end(accumulator);
    sums->is_begun = false;
    accumulator->spectra = 0;
    return conclude(accumulator, ok, !stream && !is_host_memory(output), error);
}

bool accumulator_correlate(struct accumulator *accumulator, struct span samples, int64_t spectra,
                           void *output, void *const *stream, struct error *error)
{
    struct sums sums = {.buffer = device_borrow(output, accumulator->sums.buffer.size_bytes)};
    bool ok = flush(accumulator, &accumulator->sums, stream, error) &&
              add(accumulator, samples, spectra, 1, &sums, stream, error);
    if (spectra == 0) {
        begin(accumulator, stream);
        settle(accumulator, &sums);
        end(accumulator);
    }
    return conclude(accumulator, ok, !stream, error);
}

bool accumulator_take_over(struct accumulator *accumulator, struct accumulator *host, struct error *error)
{
    bool ok = flush(host, &host->sums, NULL, error);
    if (ok && host->sums.is_begun)
        device_upload(accumulator->device, 0, &accumulator->sums.buffer, 0, host->sums.buffer.inner,
                      host->sums.buffer.size_bytes);
    ok = ok && device_finish(accumulator->device, error);
    accumulator->sums.is_begun = host->sums.is_begun;
    accumulator->spectra = host->spectra;
    accumulator->allocations = host->allocations;
    accumulator->allocation_count = host->allocation_count;
    host->allocations = NULL;
    host->allocation_count = 0;
    accumulator_destroy(host);
    return ok;
}
