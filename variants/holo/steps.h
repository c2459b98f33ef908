/* What the projector's device steps share. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/holo.h"

extern const struct parameter holo_block_size, holo_lanes, holo_targets_per_thread;

/* For each batch of targets, one kernel writes a row of values for each target, and another adds up the rows.
 */
struct holo_batches {
    const char *path, *entry;
    int64_t threads, values; /* for each target */
    int64_t most_targets;    /* in a batch; 0 for as many as the intermediate array holds */
};

void holo_in_batches(struct plan *plan, struct holo_batches batches);

/* One launch of a kernel that writes the field itself. */
void holo_in_one_pass(struct plan *plan, const char *path, const char *entry);

/* Declines a shape that does not allow mixed precision. */
void holo_require_fast(struct plan *plan);
