#include "variants/xengine/stream.h"

enum { INPUT_SLOTS = 4, OUTPUT_SLOTS = 2, PIECE_MULTIPLE = 128, PIECES_MAX = 1 << 20 };
enum { COMPUTE_STREAM, DOWNLOAD_STREAM, FIRST_UPLOAD_STREAM };
enum { /* events, one of each for each slot */
       UPLOADED = 0,
       CONSUMED = UPLOADED + INPUT_SLOTS,
       SUMMED = CONSUMED + INPUT_SLOTS,
       DOWNLOADED = SUMMED + OUTPUT_SLOTS,
};

const struct parameter stream_copy_streams = {
    "copy_streams", "streams that take turns to copy in", 2, CHOICES(1, 2), {0}};

struct pipeline {
    struct correlator correlator;
    struct xengine_shape shape;
    int64_t result_bytes, piece_spectra, piece_count;
    int inputs[INPUT_SLOTS], outputs[OUTPUT_SLOTS], scratch, counts;
};

static int64_t choose_piece_spectra(const struct plan *plan, const struct xengine_shape *shape)
{
    if (!xengine_is_time_major(shape))
        return shape->spectra;
    int64_t limit_bytes = min_i64(plan->device.memory_bytes / 16, plan->device.max_buffer_bytes / 4);
    int64_t most = min_i64(plan_value(plan, "piece_mib") << 20, limit_bytes) / xengine_spectrum_bytes(shape);
    if (most >= shape->spectra || plan->use.is_resident)
        return shape->spectra;
    return most > PIECE_MULTIPLE ? most / PIECE_MULTIPLE * PIECE_MULTIPLE : max_i64(most, 1);
}

static void add_piece(struct plan *plan, struct pipeline *pipeline, int64_t integration,
                      int64_t first_spectrum)
{
    int64_t spectrum_bytes = xengine_spectrum_bytes(&pipeline->shape), number = pipeline->piece_count++;
    int slot = (int)(number % INPUT_SLOTS);
    struct piece piece = {pipeline->inputs[slot],
                          pipeline->scratch,
                          pipeline->counts,
                          pipeline->outputs[integration % OUTPUT_SLOTS],
                          min_i64(pipeline->piece_spectra, pipeline->shape.spectra - first_spectrum),
                          first_spectrum > 0};

    plan->stream = FIRST_UPLOAD_STREAM + (int)(number % plan_value(plan, "copy_streams"));
    if (number >= INPUT_SLOTS)
        plan_wait(plan, CONSUMED + slot);
    plan_upload(plan, piece.input, 0,
                (integration * pipeline->shape.spectra + first_spectrum) * spectrum_bytes,
                piece.spectra * spectrum_bytes);
    plan_signal(plan, UPLOADED + slot);

    plan->stream = COMPUTE_STREAM;
    plan_wait(plan, UPLOADED + slot);
    pipeline->correlator.launch(plan, piece);
    plan_signal(plan, CONSUMED + slot);
}

static void add_integration(struct plan *plan, struct pipeline *pipeline, int64_t integration)
{
    int slot = (int)(integration % OUTPUT_SLOTS);
    plan->stream = COMPUTE_STREAM;
    if (integration >= OUTPUT_SLOTS)
        plan_wait(plan, DOWNLOADED + slot);
    for (int64_t first = 0; first < pipeline->shape.spectra; first += pipeline->piece_spectra)
        add_piece(plan, pipeline, integration, first);
    plan_signal(plan, SUMMED + slot);

    plan->stream = DOWNLOAD_STREAM;
    plan_wait(plan, SUMMED + slot);
    plan_download(plan, pipeline->outputs[slot], 0, integration * pipeline->result_bytes,
                  pipeline->result_bytes);
    plan_signal(plan, DOWNLOADED + slot);
}

void stream_describe(struct plan *plan, struct correlator correlator)
{
    struct pipeline pipeline = {.correlator = correlator, .shape = xengine_shape_of(&plan->shape)};
    int64_t integrations = xengine_integrations(&plan->shape);
    pipeline.result_bytes = plan->footprint.output_bytes[0] / integrations;
    pipeline.piece_spectra = choose_piece_spectra(plan, &pipeline.shape);
    int64_t pieces = integrations * divide_up(pipeline.shape.spectra, pipeline.piece_spectra);
    if (pieces > PIECES_MAX) {
        plan_decline(plan, "the input is over %d pieces; raise piece_mib", PIECES_MAX);
        return;
    }
    plan->is_pinned = plan->can_add = true;
    if (correlator.scratch_bytes)
        pipeline.scratch =
            plan_buffer(plan, "turned", correlator.scratch_bytes(plan, pipeline.piece_spectra));
    if (correlator.counts_bytes)
        pipeline.counts = plan_buffer(plan, "counts", correlator.counts_bytes);
    for (int i = 0; i < min_i64(integrations, OUTPUT_SLOTS); i++)
        pipeline.outputs[i] = plan_buffer(plan, "output", pipeline.result_bytes);

    if (pieces == 1) {
        correlator.launch(plan, (struct piece){plan_copy_in(plan, 0), pipeline.scratch, pipeline.counts,
                                               pipeline.outputs[0], pipeline.shape.spectra, plan->use.adds});
        plan_copy_out(plan, 0, pipeline.outputs[0]);
        return;
    }
    plan->is_streamed = true;
    for (int i = 0; i < min_i64(pieces, INPUT_SLOTS); i++)
        pipeline.inputs[i] =
            plan_buffer(plan, "piece", pipeline.piece_spectra * xengine_spectrum_bytes(&pipeline.shape));
    for (int64_t integration = 0; integration < integrations; integration++)
        add_integration(plan, &pipeline, integration);
}

void stream_begin_adding(struct plan *plan, struct piece piece)
{
    plan_stage(plan, "correlate");
    if (!piece.adds)
        plan_clear(plan, piece.output);
}
