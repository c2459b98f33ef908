#include "variants/scan/tiled.h"
#include "variants/sort/digits.h"

enum { SCAN_THREADS = 128 };

static const struct parameter radix_bits = {"radix_bits", "bits sorted in a pass", 8, CHOICES(2, 4, 8), {0}};

static void describe(struct plan *plan)
{
    if (!arrays_fit_32_bits(plan))
        return;
    tiles_fit_items(plan);
    struct arrays arrays = arrays_copy_in(plan);
    int64_t bits = plan_value(plan, "radix_bits"), place_count = tiles_count(plan) << bits;
    int spare = arrays_words(plan, "spare", arrays.length),
        places = arrays_words(plan, "places", place_count);
    struct geometry grid = digits_grid(plan, sizeof(uint32_t));
    int count = plan_kernel(plan, "kernels/sort/count_scatter.cu", "count_tiles");
    int scatter = plan_kernel(plan, "kernels/sort/count_scatter.cu", "scatter_tiles");
    struct tiled_scan scan = tiled_scan_prepare(plan, place_count, SCAN_THREADS);

    for (int pass = 0, from = arrays.input; pass * bits < 32; pass++) {
        int to = pass % 2 ? arrays.output : spare;
        plan_stage(plan, "count");
        plan_launch(
            plan, count, tiles_grid(plan, 0),
            ARGUMENTS(ARG_BUFFER(from), ARG_BUFFER(places), ARG_I64(arrays.length), ARG_I32(pass * bits)));
        plan_stage(plan, "scan");
        tiled_scan_launch(plan, &scan, places, places);
        plan_stage(plan, "scatter");
        plan_launch(plan, scatter, grid,
                    ARGUMENTS(ARG_BUFFER(from), ARG_BUFFER(places), ARG_BUFFER(to), ARG_I64(arrays.length),
                              ARG_I32(pass * bits)));
        from = to;
    }
    arrays_copy_out(plan, &arrays);
}

const struct variant sort_v0_2 = {
    .workload = &sort_workload,
    .name = "v0.2",
    .parent = "v0.1",
    .idea = "Several bits a pass: count, scan and scatter tiles",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&digits_block_size, &digits_items, &digits_padding, &radix_bits),
    .describe = describe,
};
