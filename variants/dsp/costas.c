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

static bool starts_afresh(struct stage *stage, int64_t position)
{
    bool was_primed = stage->is_primed;
    stage->is_primed = false;
    return position == 0 && !was_primed;
}

static bool run_on_host(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    const struct block *block = stage->block;
    struct loop *loops = stage->tables[LOOPS].data;
    struct loop_gains gains = loop_gains_of(block->loop_bandwidth);
    const cf *in = work->inputs[0]->inner;
    cf *out = work->outputs[0]->inner;
    if (starts_afresh(stage, work->position))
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
    bool is_first = starts_afresh(stage, work->position);
    float bandwidth =
        (float)block->loop_bandwidth; /* it goes in two floats, as a device may have no double */
    stage_launch(stage, work, 0, block->frame,
                 PASS(AS_BUFFER(work->inputs[0]), AS_BUFFER(work->outputs[0]), AS_TABLE(stage, LOOPS),
                      AS_INT(work->count), AS_INT(block->frame), AS_INT(block->order),
                      AS_VALUE(float, bandwidth), AS_VALUE(float, block->loop_bandwidth - bandwidth),
                      AS_INT(is_first)));
    return true;
}

bool costas_set_phase(struct stage *stage, int64_t position, int64_t loop, double radians,
                      struct error *error)
{
    const struct stage_table *table = &stage->tables[LOOPS];
    bool is_first = starts_afresh(stage, position);
    double turns = remainder(radians / TURN, 1);
    float short_turns = (float)turns;
    stage->is_primed = true;
    if (stage_is_host(stage)) {
        if (is_first)
            memset(table->data, 0, (size_t)table->size_bytes);
        ((struct loop *)table->data)[loop].turns = turns;
        return true;
    }
    int64_t real_bytes = stage->info.has_double ? sizeof turns : sizeof short_turns;
    if (is_first)
        device_fill(stage->device, 0, &table->buffer, 0, table->size_bytes, 0);
    device_upload(stage->device, 0, &table->buffer, loop * 2 * real_bytes,
                  stage->info.has_double ? (void *)&turns : &short_turns, real_bytes);
    return device_finish(stage->device, error);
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
