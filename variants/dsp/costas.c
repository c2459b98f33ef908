/* Costas loops on interleaved streams. */
#include <string.h>

#include "kernels/dsp/costas.h"
#include "variants/dsp/stage.h"

enum { LOOPS, TOGETHER = 64 };

VECTORISED static void step_streams(const struct block *block, struct loop_gains gains,
                                    struct loop *restrict loops, const cf *in, cf *restrict out,
                                    int64_t count)
{
    int order = block->order;
    for (int64_t n = 0; n < count; n++) {
        cf result = loop_step(&loops[n], gains, order, pair(in[n].x, in[n].y));
        out[n].x = result.x;
        out[n].y = result.y;
    }
}

static bool run_on_host(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    const struct block *block = stage->block;
    struct loop *loops = stage->tables[LOOPS].data;
    struct loop_gains gains = loop_gains_of(block->loop_bandwidth);
    const cf *in = work->inputs[0]->inner;
    cf *out = work->outputs[0]->inner;
    if (work->position == 0)
        memset(loops, 0, (size_t)stage->tables[LOOPS].size_bytes);
#pragma omp parallel for num_threads(stage_threads(stage, block->frame > TOGETHER ? 8 * work->count : 0))
    for (int64_t first = 0; first < block->frame; first += TOGETHER)
        for (int64_t at = first; at < work->count; at += block->frame)
            step_streams(block, gains, loops + first, in + at, out + at,
                         min_i64(TOGETHER, block->frame - first));
    return true;
}

static bool run_on_device(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    const struct block *block = stage->block;
    float bandwidth =
        (float)block->loop_bandwidth; /* it goes in two floats, as a device may have no double */
    stage_launch(stage, work, 0, block->frame,
                 PASS(AS_BUFFER(work->inputs[0]), AS_BUFFER(work->outputs[0]), AS_TABLE(stage, LOOPS),
                      AS_INT(work->count), AS_INT(block->frame), AS_INT(block->order),
                      AS_VALUE(float, bandwidth), AS_VALUE(float, block->loop_bandwidth - bandwidth),
                      AS_INT(work->position == 0)));
    return true;
}

void costas_describe(struct stage *stage)
{
    stage_table(stage, LOOPS, stage->block->frame * (int64_t)sizeof(struct loop));
    stage->run = stage_is_host(stage) ? run_on_host : run_on_device;
    if (stage_is_host(stage))
        return;
    stage_define(stage, "block_size", stage->settings.block_size, 64);
    stage_kernel(stage, "", "kernels/dsp/costas.cu", "costas");
}
