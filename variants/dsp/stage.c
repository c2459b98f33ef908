#include "variants/dsp/stage.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "harness/plan/source.h"
#include "variants/dsp/transform.h"

enum { THREAD_OPERATIONS = 1 << 15, TABLE_ALIGNMENT = 64 };

struct stage_settings stage_settings_of(const struct values *params)
{
    return (struct stage_settings){.block_size = values_get_or(params, "block_size", 0),
                                   .items = values_get_or(params, "items", 0),
                                   .fft_size = values_get_or(params, "fft_size", 0),
                                   .resident_threads = values_get_or(params, "resident_threads", 0)};
}

bool stage_is_host(const struct stage *stage)
{
    return stage->info.backend == BACKEND_CPU;
}

int64_t stage_shared_bytes(const struct stage *stage)
{
    return min_i64(stage->info.shared_bytes, 48 << 10);
}

int stage_threads(const struct stage *stage, int64_t operations)
{
    int64_t most = stage->settings.is_baseline ? 1 : stage->info.compute_units;
    return (int)max_i64(1, min_i64(most, operations / THREAD_OPERATIONS));
}

int64_t stage_skip(const struct stage *stage, const struct work *work)
{
    return round_up(work->position, stage->block->decimation) - work->position;
}

int64_t stage_output_count(const struct stage *stage, const struct work *work)
{
    return divide_up(work->count - stage_skip(stage, work), stage->block->decimation);
}

int64_t stage_define(struct stage *stage, const char *name, int64_t setting, int64_t fallback)
{
    values_set(&stage->constants, name, setting ? setting : fallback);
    return setting ? setting : fallback;
}

void stage_kernel(struct stage *stage, const char *preface, const char *path, const char *entry)
{
    struct stage_kernel *kernel = &stage->kernels[stage->kernel_count++];
    char *text = source_assemble(path, &stage->constants, &stage->failure);
    kernel->entry = entry;
    if (text && asprintf(&kernel->source, "%s%s", preface, text) < 0) {
        kernel->source = NULL;
        FAIL_MEMORY(&stage->failure);
    }
    free(text);
}

void *stage_table(struct stage *stage, int index, int64_t size_bytes)
{
    stage->tables[index].size_bytes = size_bytes;
    void *data = stage->tables[index].data =
        aligned_alloc(TABLE_ALIGNMENT, (size_t)round_up(size_bytes, TABLE_ALIGNMENT));
    if (!data)
        FAIL_MEMORY(&stage->failure);
    return data ? memset(data, 0, (size_t)size_bytes) : NULL;
}

void stage_launch(struct stage *stage, const struct work *work, int kernel, int64_t threads,
                  const struct argument *arguments, int argument_count)
{
    int64_t block_size = values_get(&stage->constants, "block_size");
    struct geometry geometry = {.blocks = {divide_up(threads, block_size)}, .threads = {block_size}};
    device_launch(stage->device, work->stream, stage->kernels[kernel].compiled, &geometry, arguments,
                  argument_count);
}

static bool give_taps(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    float *out = work->outputs[0]->inner;
    for (int64_t n = 0; n < work->count; n++)
        out[n] = stage->block->taps[work->position + n].x;
    return true;
}

static void taps_describe(struct stage *stage)
{
    stage->run = give_taps;
}

bool stage_describe(struct stage *stage, struct error *error)
{
    static void (*const describe[])(struct stage * stage) = {
        [FAMILY_ELEMENTWISE] = elementwise_describe,
        [FAMILY_FFT] = fft_describe,
        [FAMILY_FIR] = fir_describe,
        [FAMILY_FFT_FILTER] = fft_filter_describe,
        [FAMILY_COSTAS] = costas_describe,
        [FAMILY_TAPS] = taps_describe,
        [FAMILY_KERNEL] = user_kernel_describe,
    };
    stage->block = stage->nodes[0].block;
    stage->granule = stage->hop = stage->block->frame;
    values_set(&stage->constants, "has_double", stage->info.has_double);
    values_set(&stage->constants, "has_complex_input", stage->block->input_type == TYPE_COMPLEX);
    values_set(&stage->constants, "has_complex_taps", stage->block->has_complex_taps);
    describe[stage->block->family](stage);
    if (!stage_is_host(stage) &&
        values_get_or(&stage->constants, "block_size", 1) > stage->info.max_block_threads)
        FAIL(&stage->failure, ERROR_INPUT, "a block of %s has at most %d threads; use a smaller block_size",
             stage->info.id, stage->info.max_block_threads);
    if (stage->failure.kind != ERROR_NONE)
        *error = stage->failure;
    return stage->failure.kind == ERROR_NONE;
}

bool stage_open(struct stage *stage, struct device *device, struct error *error)
{
    stage->device = device;
    for (int i = 0; i < stage->kernel_count; i++) {
        struct stage_kernel *kernel = &stage->kernels[i];
        if (!kernel->compiled &&
            !(kernel->compiled = device_compile(device, kernel->source, kernel->entry, error)))
            return false;
    }
    for (int i = 0; i < STAGE_TABLES_MAX && !stage_is_host(stage); i++) {
        struct stage_table *table = &stage->tables[i];
        int64_t size_bytes = table->size_bytes + table->hop_bytes * divide_up(stage->capacity, stage->hop);
        if (size_bytes > 0 && !device_allocate(device, size_bytes, &table->buffer, error))
            return false;
        if (table->data)
            device_upload(device, 0, &table->buffer, 0, table->data, size_bytes);
    }
    return device_finish(device, error);
}

void stage_release(struct stage *stage)
{
    transform_destroy(stage);
    for (int i = 0; i < stage->kernel_count; i++) {
        device_free_kernel(stage->device, stage->kernels[i].compiled);
        free(stage->kernels[i].source);
    }
    for (int i = 0; i < STAGE_TABLES_MAX; i++) {
        device_free(stage->device, &stage->tables[i].buffer);
        free(stage->tables[i].data);
    }
}
