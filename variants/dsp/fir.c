/* Filters in direct form. */
#include <string.h>

#include "variants/dsp/stage.h"
#include "variants/dsp/volk.h"

enum { TAPS, OPENING, CHUNK_GROUPS = 24, HOST_TILE = 256, HOST_CHUNK = 1024, HOST_SUMS = 8, HOST_LANES = 8 };

/* sums[n] += sign * taps[j] * x[n + j], with enough sums at a time to fill the vector registers. */
VECTORISED static void accumulate(float *restrict sums, const float *x, const float *taps, int64_t tap_stride,
                                  int64_t span, int64_t width, float sign)
{
    typedef float lanes __attribute__((vector_size(HOST_LANES * sizeof(float)), aligned(sizeof(float))));
    for (int first = 0; first < width; first += HOST_SUMS * HOST_LANES) {
        lanes held[HOST_SUMS] = {0};
        for (int64_t j = 0; j < span; j++) {
            UNROLL
            for (int n = 0; n < HOST_SUMS; n++)
                held[n] += taps[j * tap_stride] * ((const lanes *)(x + first + j))[n];
        }
        UNROLL
        for (int n = 0; n < HOST_SUMS; n++)
            ((lanes *)(sums + first))[n] += sign * held[n];
    }
}

/* Like the kernel, but with real and imaginary parts apart. */
static void filter_tile(const struct stage *stage, const struct work *work, int64_t first, int64_t outputs)
{
    const struct block *block = stage->block;
    int64_t length = values_get(&stage->constants, "length"),
            phases = values_get(&stage->constants, "phases");
    int in_parts = block->input_type == TYPE_COMPLEX ? 2 : 1, tap_parts = block->has_complex_taps ? 2 : 1;
    int64_t width = round_up(min_i64(HOST_TILE, outputs - first), (int64_t)HOST_SUMS * HOST_LANES);
    _Alignas(64) float sums[2][HOST_TILE] = {0}, x[2][HOST_TILE + HOST_CHUNK];
    for (int64_t phase = 0; phase < phases; phase++)
        for (int64_t done = 0; done < length; done += HOST_CHUNK) {
            int64_t span = min_i64(HOST_CHUNK, length - done);
            int64_t origin = work->lead + stage_skip(stage, work) - phase +
                             (first + done - (length - 1)) * block->decimation;
            for (int64_t n = 0; n < width + span - 1; n++) {
                cf sample = sample_at(work->inputs[0]->inner, in_parts == 2, origin + n * block->decimation,
                                      work->lead + work->count);
                x[0][n] = sample.x;
                x[1][n] = sample.y;
            }
            const float *taps = (const float *)stage->tables[TAPS].data + (phase * length + done) * tap_parts;
            for (int i = 0; i < in_parts; i++)
                for (int t = 0; t < tap_parts; t++)
                    accumulate(sums[i ^ t], x[i], taps + t, tap_parts, span, width, i && t ? -1 : 1);
        }
    for (int64_t n = 0; n < HOST_TILE && first + n < outputs; n++)
        sample_put(work->outputs[0]->inner, block->output_type == TYPE_COMPLEX, first + n,
                   pair(sums[0][n], sums[1][n]));
}

static bool run_on_host(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    int64_t outputs = stage_output_count(stage, work);
#pragma omp parallel for num_threads(stage_threads(stage, outputs * stage->block->tap_count / 8))
    for (int64_t first = 0; first < outputs; first += HOST_TILE)
        filter_tile(stage, work, first, outputs);
    return true;
}

/* A dot product for each output, of a whole stream of complex samples. The first ones read a copy that has
 * zeros before it. */
static bool run_with_volk(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    const struct block *block = stage->block;
    const cf *in = work->inputs[0]->inner;
    cf *opening = stage->tables[OPENING].data, *out = work->outputs[0]->inner;
    memcpy(opening + stage->history, in, (size_t)min_i64(work->count, stage->history) * sizeof(cf));
    for (int64_t n = 0; n < work->count; n += block->decimation)
        volk_dot(block, n < stage->history ? opening + n : in + n - stage->history, stage->tables[TAPS].data,
                 out++);
    return true;
}

static bool run_on_device(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    const struct values *constants = &stage->constants;
    int64_t outputs = stage_output_count(stage, work);
    stage_launch(stage, work, 0, divide_up(outputs, values_get(constants, "items")),
                 PASS(AS_BUFFER(work->inputs[0]), AS_BUFFER(work->outputs[0]), AS_TABLE(stage, TAPS),
                      AS_INT(work->lead + stage_skip(stage, work)), AS_INT(work->lead + work->count),
                      AS_INT(outputs), AS_INT(stage->block->decimation),
                      AS_INT(values_get(constants, "phases")), AS_INT(values_get(constants, "length"))));
    return true;
}

/* taps[phase][length], each phase backwards. */
static void lay_out_taps(struct stage *stage, int64_t phases, int64_t length)
{
    const struct block *block = stage->block;
    float *taps = stage_table(stage, TAPS, phases * length * (block->has_complex_taps ? 8 : 4));
    for (int64_t n = 0; taps && n < block->tap_count; n++)
        sample_put(taps, block->has_complex_taps, n % phases * length + length - 1 - n / phases,
                   block->taps[n]);
}

void fir_describe(struct stage *stage)
{
    const struct block *block = stage->block;
    stage->history = block->tap_count - 1;
    if (stage->settings.is_baseline) {
        stage->run = run_with_volk;
        stage_table(stage, OPENING, 2 * block->tap_count * (int64_t)sizeof(cf));
        lay_out_taps(stage, 1, block->tap_count);
        return;
    }
    int64_t items = stage_is_host(stage)
                        ? 1
                        : stage_define(stage, "items", stage->settings.items, stage->info.is_gpu ? 11 : 5);
    int64_t phases = stage_define(stage, "phases", 0, min_i64(block->decimation, block->tap_count));
    lay_out_taps(stage, phases,
                 stage_define(stage, "length", 0, round_up(divide_up(block->tap_count, phases), items)));
    stage->run = stage_is_host(stage) ? run_on_host : run_on_device;
    if (stage_is_host(stage))
        return;
    int64_t threads = stage_define(stage, "block_size", stage->settings.block_size, 128);
    int64_t chunk = stage_define(stage, "chunk", 0, CHUNK_GROUPS * items);
    if ((threads * items + chunk) * 8 + chunk * (block->has_complex_taps ? 8 : 4) > stage_shared_bytes(stage))
        FAIL(&stage->failure, ERROR_INPUT,
             "the tile outgrows shared memory; use a smaller block_size or items");
    stage_kernel(stage, "", "kernels/dsp/fir.cu", "fir");
}
