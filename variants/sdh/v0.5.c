#include "kernels/sdh/screen.h"
#include "variants/sdh/steps.h"

enum { NARROW_THREADS = 128 };

/* Left to itself, the compiler spills the points to fit more blocks. Each takes four registers more. */
enum { REGISTER_FILE = 65536, BASE_REGISTERS = 48 };

static void describe(struct plan *plan)
{
    struct sdh_buffers buffers = sdh_begin(plan);
    int64_t size = plan_value(plan, "size"), buckets = plan_value(plan, "buckets");
    if (buckets > SCREEN_BUCKETS_MAX) {
        int kernel = plan_kernel(plan, "kernels/sdh/balanced.cu", "count_balanced");
        sdh_count(plan, buffers, kernel, sdh_grid_of_tiles(plan), -1);
        return;
    }
    struct screen screen = screen_of(buckets, plan_value(plan, "periodic"));
    plan_define(plan, "fraction_bits", screen.fraction_bits);
    plan_define(plan, "margin", screen.margin);
    int64_t threads_that_fit = REGISTER_FILE / (BASE_REGISTERS + 4 * plan_value(plan, "points_per_thread"));
    plan_define(plan, "resident_blocks",
                max_i64(1, min_i64(threads_that_fit / plan_value(plan, "block_size"), 16)));
    plan_define(plan, "narrow_threads", NARROW_THREADS);
    int narrow = plan_buffer(plan, "narrow", size * 4 * (int64_t)sizeof(float));
    plan_stage(plan, "narrow");
    plan_launch(
        plan, plan_kernel(plan, "kernels/sdh/narrow.cu", "narrow_points"),
        GRID(divide_up(size * 4, NARROW_THREADS), NARROW_THREADS),
        ARGUMENTS(ARG_BUFFER(buffers.points), ARG_BUFFER(buffers.frame), ARG_BUFFER(narrow), ARG_I32(size)));
    int kernel = plan_kernel(plan, "kernels/sdh/screened.cu", "count_screened");
    sdh_count(plan, buffers, kernel, sdh_grid_of_tiles(plan), narrow);
}

const struct variant sdh_v0_5 = {
    .workload = &sdh_workload,
    .name = "v0.5",
    .parent = "v0.4",
    .idea = "Float distances, redone in double near an edge",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&sdh_block_size, &sdh_copies, &sdh_points_per_thread, &sdh_blocks_per_unit),
    .describe = describe,
};
