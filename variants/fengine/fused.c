#include "variants/fengine/fused.h"

#include "harness/base/text.h"

enum { CHANNELS_MIN = 16, TAPS_MAX = 32, RUN_MAX = 8, WARP = 32, THREAD_POINTS = 32 };
enum { TABLE_THREADS = 256, CHUNK_BYTES = 16, POINT_BYTES = 8, COUNTER_BYTES = 16 };

const struct parameter fengine_points = {"points", "points of the FFT in a thread; 0 chooses", 0,
                                         CHOICES(0, 8, 16, 32), CHOICES(8, 16, 32)};
const struct parameter fengine_block_size = {
    "block_size", "threads in a block; 0 chooses", 0, CHOICES(0, 64, 128, 256, 512, 1024), {0}};
const struct parameter fengine_frames = {
    "frames", "spectra in a block; 0 chooses", 0, CHOICES(0, 1, 2, 4, 8, 16, 32, 64, 128, 256), {0}};
const struct parameter fengine_resident_blocks = {"resident_blocks",
                                                  "blocks that share a multiprocessor; 0 chooses",
                                                  0,
                                                  CHOICES(0, 1, 2, 3, 4, 5, 6, 8),
                                                  {0}};
const struct parameter fengine_run = {
    "run", "spectra that a thread filters together; 0 chooses", 0, CHOICES(0, 1, 2, 4, 8, 16), {0}};
const struct parameter fengine_cluster = {
    "cluster", "blocks that filter together; 0 chooses", 0, CHOICES(0, 1, 2, 4, 8), {0}};

struct mapping {
    int64_t lanes, threads, frames, cluster, shared_bytes;
    bool is_integer, is_along_time;
};

/* Defines a parameter as it was given, or else as chosen. */
static int64_t settle(struct plan *plan, const char *name, int64_t choice)
{
    int64_t given = values_get_or(&plan->params, name, 0);
    plan_define(plan, name, given ? given : choice);
    return plan_value(plan, name);
}

static int64_t shared_bytes_of(const struct mapping *mapping, int64_t channels, int64_t frames)
{
    return frames * (channels + mapping->lanes) * POINT_BYTES + COUNTER_BYTES;
}

/* The FFT takes as few passes as registers allow. A longer filter repays a longer run, and so more frames in
 * a block, or more blocks in a cluster. */
static bool choose_mapping(struct plan *plan, const struct fengine_shape *shape, enum fused_step step,
                           struct mapping *mapping)
{
    const struct device_info *device = &plan->device;
    int64_t channels = shape->channels, wanted_run = shape->taps <= 4 ? 2 : shape->taps <= 8 ? 4 : RUN_MAX;
    int64_t points = settle(plan, "points",
                            channels <= 64                       ? 8
                            : channels <= 256 || !device->is_gpu ? 16
                                                                 : 32);
    int64_t lanes = mapping->lanes = max_i64(1, channels / points);
    bool is_wide = channels >= 1024 && (wanted_run == RUN_MAX || mapping->is_along_time) &&
                   shared_bytes_of(mapping, channels, divide_up(256, lanes)) <= device->shared_bytes;
    int64_t threads = mapping->threads = settle(plan, "block_size", max_i64(lanes, is_wide ? 256 : 128));
    int64_t frames = max_i64(1, threads * THREAD_POINTS / channels);
    while (frames * lanes > threads && shared_bytes_of(mapping, channels, frames) > device->shared_bytes)
        frames /= 2;
    frames = mapping->frames = settle(plan, "frames", frames);
    mapping->cluster = settle(plan, "cluster", step >= FUSED_CLUSTERS ? divide_up(wanted_run, frames) : 1);
    int64_t longest_run =
        min_i64(frames * mapping->cluster, frames * channels / (mapping->is_integer ? 2 : 1) / threads);
    int64_t run = settle(plan, "run", step >= FUSED_SLIDING ? min_i64(RUN_MAX, longest_run) : 1);
    settle(plan, "resident_blocks", max_i64(1, (shape->taps <= 16 ? 640 : 512) / threads));
    mapping->shared_bytes = shared_bytes_of(mapping, channels, frames);
    if (lanes < 2 || lanes > threads || frames * lanes < threads)
        return plan_decline(
            plan, "a block needs whole spectra of two threads or more, and a spectrum for each thread");
    if (run > longest_run)
        return plan_decline(plan, "a block has too few spectra for that run");
    return mapping->shared_bytes <= device->shared_bytes ||
           plan_decline(plan, "a block needs %s of shared memory, and %s allows %s",
                        text_bytes((double)mapping->shared_bytes).text, device->id,
                        text_bytes((double)device->shared_bytes).text);
}

/* Samples leave through shared memory where that makes the stores wider than a warp's own. */
static int64_t choose_chunk(const struct ports *ports, const struct mapping *mapping)
{
    int64_t chunk = CHUNK_BYTES * 4 / ports->shape.bits;
    if (!mapping->is_along_time)
        return ports->strides.channel == 1 && mapping->lanes < WARP ? chunk : 1;
    while (mapping->frames % chunk || ports->shape.spectra % chunk)
        chunk /= 2;
    return chunk;
}

static void launch(struct plan *plan, const struct ports *ports, const struct mapping *mapping)
{
    const struct fengine_shape *shape = &ports->shape;
    int64_t channels = shape->channels, streams = fengine_streams(shape);
    int64_t weight_words = divide_up(shape->taps, 2) * 2 * channels;
    int twiddles = plan_buffer(plan, "twiddles", channels * POINT_BYTES);
    int pairs = plan_buffer(plan, "pairs", streams * channels * POINT_BYTES);
    int weights =
        mapping->is_integer ? plan_buffer(plan, "weights", weight_words * 4) : ports->inputs[FENGINE_WEIGHTS];
    plan_stage(plan, "channelise");
    plan_launch(plan, plan_kernel(plan, "kernels/fengine/tables.cu", "make_tables"),
                GRID(divide_up(max_i64(weight_words, streams * channels / 2), TABLE_THREADS), TABLE_THREADS),
                ARGUMENTS(ARG_BUFFER(ports->inputs[FENGINE_WEIGHTS]),
                          ARG_BUFFER(ports->inputs[FENGINE_GAINS]), ARG_BUFFER(twiddles), ARG_BUFFER(pairs),
                          ARG_BUFFER(weights), ARG_BUFFER(ports->outputs[FENGINE_CLIPPED]),
                          ARG_I32(streams)));
    int64_t clusters = streams * divide_up(shape->spectra, mapping->cluster * mapping->frames);
    struct geometry geometry = GRID(clusters * mapping->cluster, mapping->threads);
    geometry.shared_bytes = plan->device.backend == BACKEND_CUDA ? mapping->shared_bytes : 0;
    plan_launch(plan, plan_kernel(plan, "kernels/fengine/fused.cu", "channelise"), geometry,
                ARGUMENTS(JOB_ARGUMENTS(*ports), OUTPUT_ARGUMENTS(*ports), ARG_BUFFER(weights),
                          ARG_BUFFER(twiddles), ARG_BUFFER(pairs)));
}

void fused_describe(struct plan *plan, enum fused_step step)
{
    struct ports ports = ports_copy_in(plan);
    const struct fengine_shape *shape = &ports.shape;
    if (shape->channels < CHANNELS_MIN || (shape->channels & (shape->channels - 1)) ||
        shape->taps > TAPS_MAX) {
        plan_decline(plan, "it needs a power of two of channels from %d, and at most %d taps", CHANNELS_MIN,
                     TAPS_MAX);
        return;
    }
    struct mapping mapping = {.is_integer =
                                  step >= FUSED_INTEGER && shape->sample_bits == 8 && shape->interleave == 1,
                              .is_along_time = ports.strides.spectrum == 1 && ports.strides.channel != 1};
    if (!choose_mapping(plan, shape, step, &mapping))
        return;
    plan_define(plan, "chunk", choose_chunk(&ports, &mapping));
    plan_define(plan, "is_along_time", mapping.is_along_time);
    plan_define(plan, "is_channel_fastest", ports.strides.channel == 1);
    plan_define(plan, "is_stream_fastest", shape->interleave > 1 || ports.strides.pol == 1);
    plan_define(plan, "is_integer", mapping.is_integer);
    launch(plan, &ports, &mapping);
    ports_copy_out(plan, &ports);
}
