/* What every device variant of scan, compaction and sort begins and ends with. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/primitives.h"

/* For kernels with a thread an element. */
extern const struct parameter arrays_block_size;

struct arrays {
    int64_t length;
    int input, output;
    int count; /* compaction only */
};

struct arrays arrays_copy_in(struct plan *plan);
void arrays_copy_out(struct plan *plan, const struct arrays *arrays);

/* A new buffer of that many 32-bit words. */
int arrays_words(struct plan *plan, const char *name, int64_t count);

/* At least that many threads, in at least one block of block_size. */
struct geometry arrays_grid(const struct plan *plan, int64_t threads);

/* Declines a length whose places a 32-bit scan cannot hold. */
bool arrays_fit_32_bits(struct plan *plan);
