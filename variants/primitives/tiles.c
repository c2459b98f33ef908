#include "variants/primitives/tiles.h"

#include "harness/base/text.h"
#include "harness/plan/needs.h"

enum {
    UNIT_REGISTERS = 65536,
    UNIT_THREADS = 1536,
    SECTOR_BYTES = 32,
    FEW_TILES = 256,
    BACKWARDS_LENGTH_MAX = 1 << 22
};

const struct parameter tiles_polls = {
    "polls",
    "times that a tile asks for an earlier tile's sum before it adds that up itself",
    4096,
    CHOICES(1, 64, 4096),
    {0}};
const struct parameter tiles_backwards = {
    "backwards",
    "1 starts the tiles in the worst order, to test that none waits for ever",
    0,
    CHOICES(0, 1),
    {0}};
const struct parameter tiles_prefetch = {
    "prefetch", "how far ahead to prefetch, in percent of the cache", 8, CHOICES(0, 2, 4, 8, 16), {0}};

void tiles_fit_items(struct plan *plan)
{
    if (plan->device.shared_bytes < 48 << 10)
        plan_define(plan, "items", min_i64(plan_value(plan, "items"), 16));
}

int64_t tiles_length(const struct plan *plan)
{
    return plan_value(plan, "block_size") * plan_value(plan, "items");
}

int64_t tiles_count(const struct plan *plan)
{
    return max_i64(divide_up(primitives_length(&plan->shape), tiles_length(plan)), 1);
}

struct geometry tiles_with_shared(struct plan *plan, struct geometry geometry, int64_t shared_bytes)
{
    if (shared_bytes > plan->device.shared_bytes)
        plan_decline(plan, "a block needs %s of shared memory, and %s allows %s",
                     text_bytes((double)shared_bytes).text, plan->device.id,
                     text_bytes((double)plan->device.shared_bytes).text);
    if (plan->device.backend == BACKEND_CUDA)
        geometry.shared_bytes = shared_bytes;
    return geometry;
}

struct geometry tiles_grid(struct plan *plan, int64_t shared_bytes)
{
    return tiles_with_shared(plan, GRID(tiles_count(plan), plan_value(plan, "block_size")), shared_bytes);
}

void tiles_budget_registers(struct plan *plan, int64_t registers)
{
    int64_t threads = min_i64(UNIT_REGISTERS / round_up(registers, 8), UNIT_THREADS);
    plan_define(plan, "resident_blocks", max_i64(threads / plan_value(plan, "block_size"), 1));
}

int tiles_statuses(struct plan *plan, int64_t size_bytes)
{
    if (plan_value(plan, "backwards") && primitives_length(&plan->shape) > BACKWARDS_LENGTH_MAX)
        plan_decline(plan, "backwards takes quadratic time, so it stops at 2^22 elements");
    plan_define(plan, "prefetch_kib", plan->device.cache_bytes * plan_value(plan, "prefetch") / 100 / 1024);
    int statuses = plan_buffer(plan, "statuses", size_bytes);
    plan_clear(plan, statuses);
    return statuses;
}

int tiles_sum_statuses(struct plan *plan)
{
    plan_need_atomics_64(plan);
    /* Statuses that share a sector of the cache hold each other up, but a small array is quicker to clear. */
    int64_t tiles = tiles_count(plan), row_bytes = tiles > FEW_TILES ? SECTOR_BYTES : sizeof(uint64_t);
    plan_define(plan, "spacing", row_bytes / (int64_t)sizeof(uint64_t));
    return tiles_statuses(plan, (1 + tiles) * row_bytes);
}
