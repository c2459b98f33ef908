#include "variants/holo/steps.h"

#include "harness/plan/needs.h"

/* These keep the intermediate array at 64 MiB, unless one target needs more, and indices in an int. */
enum { BATCH_VALUES = 1 << 22, BATCH_THREADS = 1 << 28, LAUNCHES_MAX = 1 << 20 };

/* A multiprocessor is to hold so many targets at once, which allows each 32 registers. */
enum { RESIDENT_TARGETS = 2048 };

const struct parameter holo_block_size = {"block_size", "threads in a block", 256,
                                          CHOICES(32, 64, 128, 256, 512), CHOICES(64, 128, 256)};
const struct parameter holo_lanes = {
    "lanes", "threads that share a target's sources", 128, CHOICES(32, 128, 512, 2048), {0}};
const struct parameter holo_targets_per_thread = {
    "targets_per_thread", "targets that a thread keeps in registers", 4, CHOICES(1, 2, 4, 8), {0}};

struct buffers {
    int sources, targets, field;
};

static struct buffers begin(struct plan *plan)
{
    plan_need_double(plan);
    struct buffers buffers = {.field = plan_buffer(plan, "field", plan->footprint.output_bytes[0])};
    buffers.sources = plan_copy_in(plan, HOLO_SOURCES);
    buffers.targets = plan_copy_in(plan, HOLO_TARGETS);
    plan_stage(plan, "sum");
    return buffers;
}

void holo_in_batches(struct plan *plan, struct holo_batches batches)
{
    int64_t targets = plan_value(plan, "targets"), block_size = plan_value(plan, "block_size"), group = 1;
    int64_t batch = max_i64(1, min_i64(BATCH_VALUES / batches.values, BATCH_THREADS / batches.threads));
    batch = min_i64(min_i64(batch, targets), batches.most_targets ? batches.most_targets : targets);
    if (2 * divide_up(targets, batch) > LAUNCHES_MAX)
        plan_decline(plan, "it would need over %d launches; use a later step", LAUNCHES_MAX);
    while (group < min_i64(block_size, batches.values))
        group *= 2;
    struct buffers buffers = begin(plan);
    int rows = plan_buffer(plan, "rows", batch * batches.values * (int64_t)sizeof(struct phasor));
    int fill = plan_kernel(plan, batches.path, batches.entry),
        add = plan_kernel(plan, "kernels/holo/rows.cu", "sum_rows");
    for (int64_t first = 0; first < targets && plan_is_sound(plan); first += batch) {
        int64_t count = min_i64(batch, targets - first);
        plan_launch(plan, fill, GRID(divide_up(count * batches.threads, block_size), block_size),
                    ARGUMENTS(ARG_BUFFER(buffers.sources), ARG_BUFFER(buffers.targets), ARG_BUFFER(rows),
                              ARG_I32(plan_value(plan, "sources")), ARG_I32(first), ARG_I32(count)));
        plan_launch(plan, add, GRID(divide_up(count * group, block_size), block_size),
                    ARGUMENTS(ARG_BUFFER(rows), ARG_BUFFER(buffers.field), ARG_I32(batches.values),
                              ARG_I32(group), ARG_I32(first), ARG_I32(count)));
    }
    plan_copy_out(plan, 0, buffers.field);
}

void holo_in_one_pass(struct plan *plan, const char *path, const char *entry)
{
    int64_t targets = plan_value(plan, "targets"), block_size = plan_value(plan, "block_size");
    int64_t per_thread = values_get_or(&plan->params, "targets_per_thread", 1),
            block_targets = block_size * per_thread;
    plan_define(plan, "resident_blocks",
                max_i64(1, min_i64(RESIDENT_TARGETS / max_i64(per_thread, 2) / block_size, 16)));
    plan->is_pinned = true;
    struct buffers buffers = begin(plan);
    plan_launch(plan, plan_kernel(plan, path, entry), GRID(divide_up(targets, block_targets), block_size),
                ARGUMENTS(ARG_BUFFER(buffers.sources), ARG_BUFFER(buffers.targets), ARG_BUFFER(buffers.field),
                          ARG_I32(plan_value(plan, "sources")), ARG_I32(targets)));
    plan_copy_out(plan, 0, buffers.field);
}

void holo_require_fast(struct plan *plan)
{
    if (!values_get_or(&plan->shape, "fast", 0))
        plan_decline(plan, "mixed precision is not good to 1e-8; allow it with --fast");
}
