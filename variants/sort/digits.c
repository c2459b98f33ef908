#include "variants/sort/digits.h"

const struct parameter digits_block_size = {"block_size", "threads in a block", 256,
                                            CHOICES(256, 384, 512, 768, 1024), CHOICES(256, 384, 512)};
const struct parameter digits_items = {
    "items", "keys a thread" TILES_FIT_HELP, 32, CHOICES(4, 8, 16, 24, 32, 40, 48), {0}};
const struct parameter digits_padding = {
    "padding", "spare words after each 64 keys in shared memory", 4, CHOICES(0, 4), {0}};

struct geometry digits_grid(struct plan *plan, int64_t index_bytes)
{
    tiles_budget_registers(plan, plan_value(plan, "items") + 32);
    /* struct tile_memory */
    int64_t radix = 1 << plan_value(plan, "radix_bits"), subgroups = plan_value(plan, "block_size") / 32;
    int64_t slots = tiles_length(plan) / 64 * (64 + plan_value(plan, "padding"));
    return tiles_grid(plan, 4 * slots + radix * (4 * subgroups + index_bytes + 8) + 16);
}
