#include "variants/xengine/feeder.h"

#include <assert.h>
#include <stdlib.h>

#include "variants/xengine/fused.h"

enum { COMPUTE_STREAM, FIRST_UPLOAD_STREAM, UPLOAD_STREAMS = 2 };
enum { UPLOADED = 0, CONSUMED = FEEDER_SLOTS }; /* events, one of each for each slot */

/* Takes the step, with its arguments, out of the plan. */
static struct step record_launch(struct plan *plan, int input, int output, int64_t spectra)
{
    fused_launch(plan, input, output, spectra);
    if (!plan_is_sound(plan))
        return (struct step){0};
    assert(plan->step_count == 1 && plan->steps[0].kind == STEP_LAUNCH);
    return plan->steps[--plan->step_count];
}

void feeder_describe(struct feeder *feeder, struct plan *plan, const struct cut *cut)
{
    int64_t last_spectra = cut->shape.spectra - cut_first_spectrum(cut, cut->integration_pieces - 1);
    feeder->cut = *cut;
    feeder->output = plan_buffer(plan, "output", xengine_output_bytes(&cut->shape));
    for (int slot = 0; slot < FEEDER_SLOTS; slot++) {
        int input = feeder->inputs[slot] =
            plan_buffer(plan, "piece", cut->piece_spectra * xengine_spectrum_bytes(&cut->shape));
        feeder->launches[slot][0] = record_launch(plan, input, feeder->output, cut->piece_spectra);
        feeder->launches[slot][1] = record_launch(plan, input, feeder->output, last_spectra);
    }
}

void feeder_release(struct feeder *feeder)
{
    for (int slot = 0; slot < FEEDER_SLOTS; slot++) {
        free(feeder->launches[slot][0].arguments);
        free(feeder->launches[slot][1].arguments);
    }
}

static void launch(struct runner *runner, const struct step *step)
{
    struct argument arguments[LAUNCH_ARGUMENTS_MAX];
    for (int i = 0; i < step->argument_count; i++) {
        const struct plan_argument *recorded = &step->arguments[i];
        arguments[i] = recorded->value_bytes
                           ? (struct argument){NULL, &recorded->i64, recorded->value_bytes}
                           : (struct argument){.buffer = &runner->buffers[recorded->buffer]};
    }
    device_launch(runner->device, COMPUTE_STREAM, runner->kernels[step->kernel], &step->geometry, arguments,
                  step->argument_count);
}

static void download(const struct feeder *feeder, struct runner *runner, int64_t piece)
{
    int64_t size_bytes = xengine_output_bytes(&feeder->cut.shape),
            integration = piece / feeder->cut.integration_pieces;
    device_download(runner->device, COMPUTE_STREAM, (char *)runner->outputs[0] + integration * size_bytes,
                    &runner->buffers[feeder->output], 0, size_bytes);
}

void feeder_queue(const struct feeder *feeder, struct runner *runner, int64_t piece)
{
    const struct cut *cut = &feeder->cut;
    struct device *device = runner->device;
    int slot = (int)(piece % FEEDER_SLOTS),
        upload_stream = FIRST_UPLOAD_STREAM + (int)(piece % UPLOAD_STREAMS);
    int64_t start = cut_first_spectrum(cut, piece) * xengine_spectrum_bytes(&cut->shape);
    int64_t end = cut_first_spectrum(cut, piece + 1) * xengine_spectrum_bytes(&cut->shape);
    bool is_last = (piece + 1) % cut->integration_pieces == 0;

    device_upload(device, upload_stream, &runner->buffers[feeder->inputs[slot]], 0,
                  (const char *)runner->inputs[0] + start, end - start);
    device_record(device, upload_stream, UPLOADED + slot);
    if (piece % cut->integration_pieces == 0)
        device_fill(device, COMPUTE_STREAM, &runner->buffers[feeder->output], 0,
                    xengine_output_bytes(&cut->shape), 0);
    device_stream_wait(device, COMPUTE_STREAM, UPLOADED + slot);
    launch(runner, &feeder->launches[slot][is_last]);
    device_record(device, COMPUTE_STREAM, CONSUMED + slot);
    if (is_last)
        download(feeder, runner, piece);
}

void feeder_wait(struct runner *runner, int64_t piece)
{
    device_host_wait(runner->device, CONSUMED + (int)(piece % FEEDER_SLOTS));
}

void feeder_end(const struct feeder *feeder, struct runner *runner, int64_t pieces)
{
    if (pieces % feeder->cut.integration_pieces != 0)
        download(feeder, runner, pieces);
}
