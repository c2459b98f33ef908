#include "harness/library/instrument.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/workloads/xengine.h"

enum { UPLOAD_STREAM = 2, UPLOADED = ACCUMULATOR_EVENTS, FINISHED = UPLOADED + INSTRUMENT_SLOTS };

/* A block is long enough to repay its launches, and its pass over the sums. */
enum {
    HOST_BLOCK_BYTES = 4 << 20,
    GPU_BLOCK_BYTES = 32 << 20,
    BLOCK_MAX_BYTES = 512 << 20,
    SUMS_TO_BLOCK = 8
};

static int64_t choose_block_spectra(const struct steerer *steerer, bool is_gpu, int64_t integration_spectra)
{
    struct xengine_shape output = fengine_output_shape(&steerer->shape);
    int64_t spectrum_bytes =
        max_i64(xengine_spectrum_bytes(&output), steerer->rows * fengine_frame_samples(&steerer->shape) *
                                                     fengine_row_sample_bits(&steerer->shape) / 8);
    int64_t block_bytes =
        max_i64(is_gpu ? GPU_BLOCK_BYTES : HOST_BLOCK_BYTES, SUMS_TO_BLOCK * xengine_output_bytes(&output));
    int64_t spectra = max_i64(1, min_i64(block_bytes, BLOCK_MAX_BYTES) / spectrum_bytes);
    int64_t span = integration_spectra + (integration_spectra % SEGMENT_SPECTRA ? SEGMENT_SPECTRA - 1 : 0);
    return round_up(span ? divide_up(span, divide_up(span, spectra)) : spectra, SEGMENT_SPECTRA);
}

static bool start_engines(struct instrument *instrument, const struct steerer *steerer, const char *device_id,
                          const char *db_path, int64_t integration_spectra, struct error *error)
{
    struct device_info device;
    if (!device_find(choice_is_automatic(device_id) ? "auto" : device_id,
                     BACKEND_CUDA | BACKEND_OPENCL | BACKEND_CPU, &device, error) ||
        (choice_is_automatic(device_id) && !device.is_gpu &&
         !device_find("cpu", BACKEND_CPU, &device, error)))
        return false;
    instrument->shape =
        steerer_block_shape(steerer, choose_block_spectra(steerer, device.is_gpu, integration_spectra));
    instrument->shape.layout = LAYOUT_TIME_INPUT_CHANNEL;
    struct xengine_shape samples = fengine_output_shape(&instrument->shape);
    struct values shapes[] = {fengine_shape_values(&instrument->shape), xengine_shape_values(&samples)};
    const struct workload *workloads[] = {&fengine_workload, &xengine_workload};
    struct choice choices[2];
    for (int i = 0; i < 2; i++) {
        struct choice_request request = {
            .workload = workloads[i], .device_id = device.id, .db_path = db_path, .is_resident = true};
        if (!workload_complete_shape(workloads[i], &shapes[i], &request.shape, error) ||
            !choose_point(&request, &choices[i], error))
            return false;
    }
    text_format(instrument->description, sizeof instrument->description,
                "fengine %s and xengine %s on %s, %s", choices[0].point.variant->name,
                choices[1].point.variant->name, device.id, device.name);
    if (!fengine_workload.measure(&choices[0].point.shape, &instrument->footprint, error) ||
        !(instrument->accumulator = accumulator_create(&choices[1], true, error)))
        return false;
    instrument->device = accumulator_device(instrument->accumulator);
    instrument->choice = choices[0];
    instrument->fengine = resident_create(instrument->device, &choices[0].point, error);
    return instrument->fengine != NULL;
}

static bool is_shared(int port)
{
    return port == FENGINE_WEIGHTS || port == FENGINE_GAINS;
}

static bool allocate_slot(struct instrument *instrument, struct instrument_slot *slot, struct error *error)
{
    const struct footprint *sizes = &instrument->footprint;
    for (int port = 0; port < sizes->input_count; port++)
        if ((slot == instrument->slots || !is_shared(port)) &&
            !device_allocate(instrument->device, sizes->input_bytes[port], &slot->inputs[port], error))
            return false;
    /* Lost spectra are filtered too, from whatever is there. */
    device_fill(instrument->device, 0, &slot->inputs[FENGINE_VOLTAGES], 0,
                sizes->input_bytes[FENGINE_VOLTAGES], 0);
    slot->first_sample = INT64_MAX;
    return (slot->lost =
                accumulator_allocate(instrument->accumulator, sizes->input_bytes[FENGINE_LOST], error)) &&
           (slot->clipped =
                accumulator_allocate(instrument->accumulator, sizes->output_bytes[FENGINE_CLIPPED], error)) &&
           (sizes->input_count <= FENGINE_STEERING ||
            (slot->steering =
                 accumulator_allocate(instrument->accumulator, sizes->input_bytes[FENGINE_STEERING], error)));
}

static bool upload_shared(struct instrument *instrument, int port, const float *values, struct error *error)
{
    const struct buffer *buffer = &instrument->slots[0].inputs[port];
    device_upload(instrument->device, 0, buffer, 0, values, buffer->size_bytes);
    return device_finish(instrument->device, error);
}

bool instrument_start(struct instrument *instrument, const struct steerer *steerer, const char *device_id,
                      const char *db_path, int64_t integration_spectra, struct error *error)
{
    *instrument = (struct instrument){.slot = instrument->slots};
    const struct footprint *sizes = &instrument->footprint;
    bool ok = start_engines(instrument, steerer, device_id, db_path, integration_spectra, error);
    for (int i = 0; ok && i < INSTRUMENT_SLOTS; i++)
        ok = allocate_slot(instrument, &instrument->slots[i], error);
    for (int port = 0; ok && port < FENGINE_OUTPUTS; port++)
        ok =
            device_allocate(instrument->device, sizes->output_bytes[port], &instrument->outputs[port], error);
    if (!ok || !(instrument->clipping =
                     allocate((size_t)steerer->shape.antennas, sizeof *instrument->clipping, error)))
        return false;
    float *weights = allocate(1, (size_t)sizes->input_bytes[FENGINE_WEIGHTS], error);
    if (weights)
        fengine_weights(&instrument->shape, weights);
    ok = weights && upload_shared(instrument, FENGINE_WEIGHTS, weights, error);
    free(weights);
    return ok;
}

void instrument_release(struct instrument *instrument)
{
    if (instrument->device) {
        device_finish(instrument->device, &(struct error){0});
        for (int n = 0; n < INSTRUMENT_SLOTS * FENGINE_INPUTS; n++)
            device_free(instrument->device,
                        &instrument->slots[n / FENGINE_INPUTS].inputs[n % FENGINE_INPUTS]);
        for (int port = 0; port < FENGINE_OUTPUTS; port++)
            device_free(instrument->device, &instrument->outputs[port]);
    }
    resident_destroy(instrument->fengine);
    accumulator_destroy(instrument->accumulator);
    free(instrument->clipping);
}

bool instrument_set_gains(struct instrument *instrument, const float *gains, struct error *error)
{
    return upload_shared(instrument, FENGINE_GAINS, gains, error);
}

static int number_of(const struct instrument *instrument, const struct instrument_slot *slot)
{
    return (int)(slot - instrument->slots);
}

/* Waits for the slot's work. */
static void take_counts(struct instrument *instrument, struct instrument_slot *slot)
{
    if (!slot->has_counts)
        return;
    device_host_wait(instrument->device, FINISHED + number_of(instrument, slot));
    for (int64_t input = 0; input < instrument->shape.antennas; input++)
        instrument->clipping[input].clipped += slot->clipped[input];
    slot->has_counts = false;
}

static void upload(struct instrument *instrument, int port, int64_t offset, const void *from,
                   int64_t size_bytes)
{
    device_upload(instrument->device, UPLOAD_STREAM, &instrument->slot->inputs[port], offset, from,
                  size_bytes);
}

void instrument_fill(struct instrument *instrument, struct steerer *steerer, const struct backlog *backlog,
                     struct interval spectra)
{
    struct instrument_slot *slot =
        &instrument->slots[(number_of(instrument, instrument->slot) + 1) % INSTRUMENT_SLOTS];
    struct spectra_block block = {&instrument->shape, spectra.first / SEGMENT_SPECTRA * SEGMENT_SPECTRA,
                                  spectra};
    instrument->slot = slot;
    take_counts(instrument, slot);
    steerer_write_tables(steerer, backlog, block, slot->lost, slot->steering);
    upload(instrument, FENGINE_LOST, 0, slot->lost, instrument->footprint.input_bytes[FENGINE_LOST]);
    if (slot->steering)
        upload(instrument, FENGINE_STEERING, 0, slot->steering,
               instrument->footprint.input_bytes[FENGINE_STEERING]);
    if (resident_is_on_host(instrument->fengine)) {
        steerer_gather_voltages(steerer, backlog, block, slot->inputs[FENGINE_VOLTAGES].inner);
        return;
    }
    for (int64_t row = 0; row < steerer->rows; row++) {
        struct stretch stretches[STRETCHES_MAX];
        for (int i = 0, count = steerer_find_voltages(steerer, backlog, block, row, stretches); i < count;
             i++)
            upload(instrument, FENGINE_VOLTAGES, stretches[i].offset, stretches[i].data,
                   stretches[i].size_bytes);
    }
    slot->first_sample = block.first_spectrum * fengine_frame_samples(block.shape) - steerer->spread - 8;
    device_record(instrument->device, UPLOAD_STREAM, UPLOADED + number_of(instrument, slot));
}

bool instrument_run(struct instrument *instrument, struct error *error)
{
    struct instrument_slot *slot = instrument->slot;
    const struct buffer *clipped = &instrument->outputs[FENGINE_CLIPPED];
    struct buffer inputs[FENGINE_INPUTS];
    for (int port = 0; port < FENGINE_INPUTS; port++)
        inputs[port] = (is_shared(port) ? instrument->slots : slot)->inputs[port];
    device_stream_wait(instrument->device, 0, UPLOADED + number_of(instrument, slot));
    if (!resident_queue(instrument->fengine, instrument->shape.spectra, inputs, instrument->outputs, false,
                        error))
        return false;
    device_download(instrument->device, 0, slot->clipped, clipped, 0, clipped->size_bytes);
    device_record(instrument->device, 0, FINISHED + number_of(instrument, slot));
    slot->has_counts = true;
    return accumulator_add_buffer(instrument->accumulator, &instrument->outputs[FENGINE_SPECTRA],
                                  instrument->shape.spectra, error);
}

void instrument_free_samples(struct instrument *instrument, int64_t end_sample)
{
    for (int i = 0; i < INSTRUMENT_SLOTS; i++)
        if (instrument->slots[i].first_sample < end_sample) {
            device_host_wait(instrument->device, UPLOADED + i);
            instrument->slots[i].first_sample = INT64_MAX;
        }
}

bool instrument_read(struct instrument *instrument, int64_t *sums, struct error *error)
{
    if (!accumulator_read(instrument->accumulator, (struct span){sums, SPAN_PINNED}, NULL, error))
        return false;
    for (int i = 0; i < INSTRUMENT_SLOTS; i++)
        take_counts(instrument, &instrument->slots[i]);
    return true;
}
