#include "variants/sort/onesweep.h"

#include "harness/plan/needs.h"

enum { RADIX_BITS = 8, RADIX = 1 << RADIX_BITS, PASSES = 32 / RADIX_BITS };

const struct parameter onesweep_window = {
    "window", "earlier tiles read at a time", 4, CHOICES(1, 2, 4, 8, 16), {0}};
const struct parameter onesweep_index_bits = {
    "index_bits", "bits in a count; lengths near 2^30 and above always get 64", 32, CHOICES(32, 64), {0}};

/* struct memory of the histogram's kernel */
static int64_t histogram_bytes(int64_t copies)
{
    return 4 * (PASSES * RADIX * (copies + 1) + PASSES * RADIX / 16);
}

static void find_starts(struct plan *plan, const struct arrays *arrays, int statuses)
{
    const struct device_info *device = &plan->device;
    int64_t copies = device->is_gpu && arrays->length >= 1 << 23 ? 32 : 1;
    while (copies > 1 && histogram_bytes(copies) > device->shared_bytes)
        copies /= 2;
    int64_t threads = min_i64(device->max_block_threads, device->is_gpu ? 1024 : 32);
    int64_t blocks = min_i64(device->compute_units, divide_up(arrays->length, 4 * threads));
    blocks = max_i64(blocks, arrays->length / INT32_MAX + 1);
    plan_define(plan, "copies", copies);
    plan_define(plan, "histogram_threads", threads);
    plan_launch(plan, plan_kernel(plan, "kernels/sort/histogram.cu", "find_starts"),
                tiles_with_shared(plan, GRID(blocks, threads), histogram_bytes(copies)),
                ARGUMENTS(ARG_BUFFER(arrays->input), ARG_BUFFER(statuses), ARG_I64(arrays->length)));
}

void onesweep_describe(struct plan *plan, const char *path)
{
    tiles_fit_items(plan);
    struct arrays arrays = arrays_copy_in(plan);
    int spare = arrays_words(plan, "spare", arrays.length);
    /* A status gives two of its bits to its state. */
    int64_t status_bits =
        tiles_count(plan) * tiles_length(plan) < 1 << 30 ? plan_value(plan, "index_bits") : 64;
    if (status_bits == 64)
        plan_need_atomics_64(plan);
    plan_define(plan, "status_bits", status_bits);
    plan_define(plan, "radix_bits", RADIX_BITS);

    plan_stage(plan, "count");
    int statuses = tiles_statuses(plan, (PASSES + 1 + tiles_count(plan)) * RADIX * status_bits / 8);
    find_starts(plan, &arrays, statuses);

    plan_stage(plan, "scatter");
    struct geometry grid = digits_grid(plan, status_bits / 8);
    int sort_digit = plan_kernel(plan, path, "sort_digit");
    for (int pass = 0, from = arrays.input; pass < PASSES; pass++) {
        int to = pass % 2 ? arrays.output : spare;
        plan_launch(plan, sort_digit, grid,
                    ARGUMENTS(ARG_BUFFER(from), ARG_BUFFER(to), ARG_BUFFER(statuses), ARG_I64(arrays.length),
                              ARG_I32(pass)));
        from = to;
    }
    arrays_copy_out(plan, &arrays);
}
