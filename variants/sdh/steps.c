#include "variants/sdh/steps.h"

#include "harness/plan/needs.h"

enum { STATIC_SHARED_BYTES = 48 << 10, ALIGNMENT_BYTES = 64 };

const struct parameter sdh_block_size = {"block_size", "threads in a block", 128,
                                         CHOICES(32, 64, 128, 256, 512, 1024), CHOICES(64, 128, 256)};
const struct parameter sdh_copies = {
    "copies", "private histograms in a block, as far as they fit", 32, CHOICES(1, 2, 4, 8, 16, 32), {0}};
const struct parameter sdh_points_per_thread = {
    "points_per_thread", "points that a thread keeps in registers", 4, CHOICES(1, 2, 4, 8, 16), {0}};
const struct parameter sdh_blocks_per_unit = {
    "blocks_per_unit", "blocks for each compute unit", 64, CHOICES(1, 4, 16, 64, 256), {0}};

static int64_t copies_that_fit(const struct plan *plan)
{
    int64_t room_bytes = min_i64(plan->device.shared_bytes, STATIC_SHARED_BYTES) - ALIGNMENT_BYTES -
                         plan_value(plan, "block_size") * 3 * (int64_t)sizeof(double);
    int64_t copies = values_get_or(&plan->params, "copies", 0);
    while (copies > 0 && copies * (plan_value(plan, "buckets") + 1) * (int64_t)sizeof(uint32_t) > room_bytes)
        copies /= 2;
    return copies;
}

struct sdh_buffers sdh_begin(struct plan *plan)
{
    plan_need_double(plan);
    plan_need_atomics_64(plan);
    plan->is_pinned = true;
    plan_define(plan, "periodic", values_get_or(&plan->shape, "periodic", 0));
    plan_define(plan, "copies", copies_that_fit(plan));
    struct sdh_buffers buffers = {.counts = plan_buffer(plan, "counts", plan->footprint.output_bytes[0])};
    buffers.points = plan_copy_in(plan, SDH_POINTS);
    buffers.frame = plan_copy_in(plan, SDH_FRAME);
    return buffers;
}

struct geometry sdh_grid_of_points(const struct plan *plan)
{
    int64_t threads = plan_value(plan, "block_size");
    return GRID(divide_up(plan_value(plan, "size"), threads), threads);
}

struct geometry sdh_grid_of_tiles(const struct plan *plan)
{
    int64_t threads = plan_value(plan, "block_size"), per_thread = plan_value(plan, "points_per_thread");
    int64_t columns = divide_up(plan_value(plan, "size"), threads), rows = divide_up(columns, per_thread);
    int64_t tiles = rows * columns - per_thread * rows * (rows - 1) / 2;
    return GRID(min_i64(tiles, plan_value(plan, "blocks_per_unit") * plan->device.compute_units), threads);
}

void sdh_count(struct plan *plan, struct sdh_buffers buffers, int kernel, struct geometry grid, int extra)
{
    struct plan_argument arguments[] = {ARG_BUFFER(buffers.points), ARG_BUFFER(buffers.frame),
                                        ARG_BUFFER(buffers.counts), ARG_I32(plan_value(plan, "size")),
                                        ARG_BUFFER(extra)};
    plan_stage(plan, "count");
    plan_clear(plan, buffers.counts);
    plan_launch(plan, kernel, grid, arguments, (int)COUNT_OF(arguments) - (extra < 0));
    plan_copy_out(plan, 0, buffers.counts);
}
