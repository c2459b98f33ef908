#include "variants/primitives/arrays.h"

const struct parameter arrays_block_size = {"block_size", "threads in a block", 256,
                                            CHOICES(32, 64, 128, 256, 512, 1024), CHOICES(128, 256, 512)};

struct arrays arrays_copy_in(struct plan *plan)
{
    plan->is_pinned = true;
    struct arrays arrays = {.length = primitives_length(&plan->shape), .input = plan_copy_in(plan, 0)};
    arrays.output = arrays_words(plan, "output", arrays.length);
    if (plan->footprint.output_count > 1)
        arrays.count = plan_buffer(plan, "count", sizeof(int64_t));
    return arrays;
}

void arrays_copy_out(struct plan *plan, const struct arrays *arrays)
{
    plan_copy_out(plan, 0, arrays->output);
    if (plan->footprint.output_count > 1)
        plan_copy_out(plan, 1, arrays->count);
}

int arrays_words(struct plan *plan, const char *name, int64_t count)
{
    return plan_buffer(plan, name, count * (int64_t)sizeof(uint32_t));
}

struct geometry arrays_grid(const struct plan *plan, int64_t threads)
{
    int64_t block_size = plan_value(plan, "block_size");
    return GRID(max_i64(divide_up(threads, block_size), 1), block_size);
}

bool arrays_fit_32_bits(struct plan *plan)
{
    return primitives_length(&plan->shape) <= UINT32_MAX ||
           plan_decline(plan, "its places are 32-bit, so it takes fewer than 2^32 elements");
}
