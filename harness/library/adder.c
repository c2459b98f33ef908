#include "harness/library/adder.h"

#include <stdlib.h>

#include "harness/plan/source.h"

enum { BLOCK_SIZE = 128 };

bool adder_prepare(struct adder *adder, struct error *error)
{
    if (!device_reserve(adder->device, xengine_output_bytes(&adder->shape), &adder->result, error))
        return false;
    if (adder->kernel || device_describe(adder->device)->backend == BACKEND_CPU)
        return true;
    struct values constants = {
        2, {{"block_size", BLOCK_SIZE, NULL}, {"sum_bits", adder->shape.has_narrow_sums ? 32 : 64, NULL}}};
    char *source = source_assemble("kernels/xengine/add_sums.cu", &constants, error);
    adder->kernel = source ? device_compile(adder->device, source, "add_sums", error) : NULL;
    free(source);
    return adder->kernel != NULL;
}

void adder_release(struct adder *adder)
{
    device_free_kernel(adder->device, adder->kernel);
    device_free(adder->device, &adder->result);
}

void adder_queue(const struct adder *adder, const struct buffer *sums)
{
    if (!adder->kernel) {
        xengine_add_output(&adder->shape, adder->result.inner, sums->inner);
        return;
    }
    int64_t count = xengine_output_values(&adder->shape);
    struct geometry geometry = {.blocks = {divide_up(count, BLOCK_SIZE)}, .threads = {BLOCK_SIZE}};
    const struct argument arguments[] = {
        {.buffer = sums}, {.buffer = &adder->result}, {NULL, &count, sizeof count}};
    device_launch(adder->device, 0, adder->kernel, &geometry, arguments, COUNT_OF(arguments));
}
