/* FFT blocks and overlap-save filters. A power of two that fits on the chip takes one kernel; other sizes put
 * passes of their own around bare FFTs. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "reference/dft.h"
#include "variants/dsp/transform.h"

enum { POINTS = 16, ON_CHIP_MAX = 8192, FILTER_SIZE_MIN = 256, PROMPT_TAPS_MAX = ON_CHIP_MAX / 2 };

static bool is_bare(const struct block *block)
{
    return block->window.kind >= RECTANGULAR && !block->is_shifted;
}

/* A reverse FFT's shift rotates its input. */
static int64_t rotation_of(const struct block *block)
{
    return block->is_reverse && block->is_shifted ? block->frame / 2 : 0;
}

VECTORISED static void weigh(const cf *in, const cf *weights, cf *restrict out, int64_t count)
{
    for (int64_t k = 0; k < count; k++) {
        out[k].x = in[k].x * weights[k].x - in[k].y * weights[k].y;
        out[k].y = in[k].x * weights[k].y + in[k].y * weights[k].x;
    }
}

static bool fft_on_host(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    int64_t size = stage->hop, rotation = rotation_of(stage->block);
    const cf *weights = stage->tables[WEIGHTS].data;
#pragma omp parallel for num_threads(stage_threads(stage, 2 * work->count))
    for (int64_t first = 0; first < work->count; first += size) {
        int thread = omp_get_thread_num();
        const cf *in = (const cf *)work->inputs[0]->inner + first;
        cf *space = transform_space(stage, thread, 0);
        if (is_bare(stage->block)) {
            memcpy(space, in, (size_t)size * sizeof(cf));
        } else {
            weigh(in + rotation, weights, space, size - rotation);
            weigh(in, weights + size - rotation, space + size - rotation, rotation);
        }
        transform_frame(stage, thread);
        memcpy((cf *)work->outputs[0]->inner + first, transform_space(stage, thread, 1),
               (size_t)size * sizeof(cf));
    }
    return true;
}

static bool fft_on_chip(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    stage_launch(stage, work, 0, work->count / POINTS,
                 PASS(AS_BUFFER(work->inputs[0]), AS_BUFFER(work->outputs[0]), AS_TABLE(stage, WEIGHTS),
                      AS_TABLE(stage, ROOTS), AS_INT(work->count / stage->hop),
                      AS_INT(rotation_of(stage->block)), AS_VALUE(float, stage->block->is_reverse ? -1 : 1)));
    return true;
}

/* Weighs whole frames of a buffer into the first frames. */
static void weigh_frames(struct stage *stage, const struct work *work, const struct buffer *in,
                         int64_t points)
{
    int64_t size = stage->hop + stage->history;
    stage_launch(stage, work, GATHER, points,
                 PASS(AS_BUFFER(in), AS_TABLE(stage, FIRST_FRAMES), AS_TABLE(stage, WEIGHTS), AS_INT(points),
                      AS_INT(size), AS_INT(true), AS_INT(0), AS_INT(points), AS_INT(size),
                      AS_INT(rotation_of(stage->block)), AS_INT(true)));
}

static bool fft_in_passes(struct stage *stage, const struct work *work, struct error *error)
{
    const struct buffer *in = work->inputs[0];
    if (!is_bare(stage->block)) {
        weigh_frames(stage, work, in, work->count);
        in = &stage->tables[FIRST_FRAMES].buffer;
    }
    return transform_frames(stage, work, in, work->outputs[0], work->count / stage->hop, error);
}

static bool filter_on_host(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    const struct block *block = stage->block;
    int64_t hop = stage->hop, size = hop + stage->history, end = work->lead + work->count;
    int64_t skip = stage_skip(stage, work), decimation = block->decimation;
    bool is_complex = block->input_type == TYPE_COMPLEX;
    const float *in = work->inputs[0]->inner;
#pragma omp parallel for num_threads(stage_threads(stage, 4 * work->count))
    for (int64_t first = 0; first < work->count; first += hop) {
        int thread = omp_get_thread_num();
        cf *space = transform_space(stage, thread, 0), *result = transform_space(stage, thread, 1);
        int64_t start = work->lead + first - stage->history, count = min_i64(hop, work->count - first);
        if (is_complex && start >= 0 && start + size <= end)
            memcpy(space, in + 2 * start, (size_t)size * sizeof(cf));
        else
            for (int64_t k = 0; k < size; k++)
                space[k] = sample_at(in, is_complex, start + k, end);
        transform_frame(stage, thread);
        weigh(result, stage->tables[WEIGHTS].data, space, size);
        transform_frame(stage, thread);
        /* Read backwards, a forward FFT is a reverse one. */
        int64_t at = divide_up(first - skip, decimation);
        for (int64_t k = skip + at * decimation - first; k < count; k += decimation)
            sample_put(work->outputs[0]->inner, block->output_type == TYPE_COMPLEX, at++,
                       result[(hop - k) & (size - 1)]);
    }
    return true;
}

static bool filter_on_chip(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    int64_t hop = stage->hop;
    stage_launch(stage, work, 0, divide_up(work->count, hop) * (hop + stage->history) / POINTS,
                 PASS(AS_BUFFER(work->inputs[0]), AS_BUFFER(work->outputs[0]), AS_TABLE(stage, WEIGHTS),
                      AS_TABLE(stage, ROOTS), AS_INT(work->lead), AS_INT(work->count), AS_INT(hop),
                      AS_INT(stage_skip(stage, work))));
    return true;
}

static bool filter_in_passes(struct stage *stage, const struct work *work, struct error *error)
{
    const struct block *block = stage->block;
    const struct buffer *first = &stage->tables[FIRST_FRAMES].buffer,
                        *second = &stage->tables[SECOND_FRAMES].buffer;
    int64_t hop = stage->hop, size = hop + stage->history, frames = divide_up(work->count, hop);
    stage_launch(stage, work, GATHER, frames * size,
                 PASS(AS_BUFFER(work->inputs[0]), AS_BUFFER(first), AS_TABLE(stage, WEIGHTS),
                      AS_INT(frames * size), AS_INT(size), AS_INT(block->input_type == TYPE_COMPLEX),
                      AS_INT(work->lead - stage->history), AS_INT(work->lead + work->count), AS_INT(hop),
                      AS_INT(0), AS_INT(false)));
    if (!transform_frames(stage, work, first, second, frames, error))
        return false;
    weigh_frames(stage, work, second, frames * size);
    if (!transform_frames(stage, work, first, second, frames, error))
        return false;
    stage_launch(stage, work, SCATTER, work->count,
                 PASS(AS_BUFFER(second), AS_BUFFER(work->outputs[0]), AS_INT(work->count), AS_INT(size),
                      AS_INT(block->output_type == TYPE_COMPLEX), AS_INT(hop),
                      AS_INT(stage_skip(stage, work)), AS_INT(block->decimation)));
    return true;
}

/* False if this size cannot stay on the chip. */
static bool describe_on_chip(struct stage *stage, int64_t size, const char *path, const char *entry)
{
    int64_t threads = max_i64(size / POINTS, stage->settings.block_size ? stage->settings.block_size : 128);
    int64_t whole_bytes = threads * (POINTS + 1) * (int64_t)sizeof(cf);
    if (stage_is_host(stage) || size < POINTS || size > ON_CHIP_MAX || (size & (size - 1)) != 0 ||
        threads > stage->info.max_block_threads || whole_bytes / 2 > stage_shared_bytes(stage))
        return false;
    cf *twiddles = stage_table(stage, ROOTS, size * (int64_t)sizeof(cf));
    for (int64_t length = 1; twiddles && length < size; length *= 2)
        for (int64_t k = 0; k < length; k++)
            twiddles[length + k] = polar(1, -(double)k / (double)(2 * length));
    stage_define(stage, "block_size", 0, threads);
    stage_define(stage, "fft_size", 0, size);
    stage_define(stage, "is_split", 0, whole_bytes > stage_shared_bytes(stage));
    stage_kernel(stage, "", path, entry);
    return true;
}

static void describe_passes(struct stage *stage, int64_t size, int sign, int frame_tables)
{
    if (!stage_is_host(stage) && (frame_tables > 0 || !uses_cufft(stage))) {
        stage_define(stage, "block_size", stage->settings.block_size, 256);
        stage_kernel(stage, "", "kernels/dsp/fft_passes.cu", "gather");
        stage_kernel(stage, "", "kernels/dsp/fft_passes.cu", "scatter");
    }
    for (int i = 0; i < frame_tables; i++)
        stage->tables[FIRST_FRAMES + i].hop_bytes = size * (int64_t)sizeof(cf);
    transform_describe(stage, size, sign);
}

void fft_describe(struct stage *stage)
{
    const struct block *block = stage->block;
    int64_t size = block->frame, rotation = rotation_of(block);
    /* A forward FFT's shift is a phase ramp on its input. */
    int64_t ramp = block->is_shifted && !block->is_reverse ? (size + 1) / 2 : 0;
    cf *weights = stage_table(stage, WEIGHTS, size * (int64_t)sizeof(cf));
    for (int64_t k = 0; weights && k < size; k++)
        weights[k] = polar((float)window_at(block->window, (k + rotation) % size, size),
                           -remainder((double)(k * ramp % size) / (double)size, 1));
    bool is_for_cufft = (is_bare(block) || stage->settings.is_baseline) && uses_cufft(stage);
    stage->run = fft_on_chip;
    stage_define(stage, "resident_threads", stage->settings.resident_threads, 1024);
    if (!is_for_cufft && describe_on_chip(stage, size, "kernels/dsp/fft_frames.cu", "fft_frames")) {
        for (int64_t k = 0; weights && k < size; k++) /* at an even size the ramp is only a sign */
            ((float *)weights)[k] = weights[k].x;
        return;
    }
    stage->run = stage_is_host(stage) ? fft_on_host : fft_in_passes;
    describe_passes(stage, size, block->is_reverse ? 1 : -1, is_bare(block) ? 0 : 1);
}

static void describe_response(struct stage *stage, int64_t size)
{
    const struct block *block = stage->block;
    cf *response = stage_table(stage, WEIGHTS, size * (int64_t)sizeof(cf));
    double complex *roots = dft_roots(size, -1), *exact = calloc(2 * (size_t)size, sizeof *exact);
    if (response && roots && exact) {
        for (int64_t k = 0; k < block->tap_count; k++)
            exact[k] = (block->taps[k].x + I * block->taps[k].y) / (double)size;
        dft(roots, size, exact, exact + size);
        for (int64_t k = 0; k < size; k++)
            response[k] = pair((float)creal(exact[size + k]), (float)cimag(exact[size + k]));
    } else {
        FAIL_MEMORY(&stage->failure);
    }
    free(roots);
    free(exact);
}

/* A prompt filter transforms whatever it is given. That is too dear for a long one, which takes whole frames
 * of the size that GNU Radio's has. */
void fft_filter_describe(struct stage *stage)
{
    int64_t taps = stage->block->tap_count, size = max_i64(FILTER_SIZE_MIN, stage->settings.fft_size);
    bool is_prompt = stage->settings.is_prompt, is_long = taps > PROMPT_TAPS_MAX;
    stage->history = is_prompt && is_long ? taps - 1 : round_up(taps - 1, POINTS);
    while (size <
           (is_prompt && is_long
                ? 2 * taps
                : (size == ON_CHIP_MAX / 2 || size == ON_CHIP_MAX || stage->settings.fft_size ? 2 : 4) *
                      stage->history))
        size *= 2;
    stage->hop = size - stage->history;
    stage->granule = is_prompt && !is_long ? 1 : stage->hop;
    describe_response(stage, size);
    stage->run = filter_on_chip;
    stage_define(stage, "resident_threads", stage->settings.resident_threads, 512);
    stage_define(stage, "decimation", 0, stage->block->decimation);
    if (describe_on_chip(stage, size, "kernels/dsp/fft_filter.cu", "fft_filter"))
        return;
    stage->run = stage_is_host(stage) ? filter_on_host : filter_in_passes;
    describe_passes(stage, size, -1, 2);
}
