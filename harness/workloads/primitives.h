/* Scan, compaction and sort: the workloads on one array of 32-bit integers, and what they share.
 * Each has one input and an output of the same size. Compaction's second output is its count, an int64. */
#pragma once

#include "harness/catalog/workload.h"

extern const struct workload scan_workload, compact_workload, sort_workload;

extern const struct dimension primitives_dimensions[];
extern const int64_t primitives_sweep_lengths[];
extern const char *const primitives_patterns[];
extern const char *const primitives_awkward[];

int64_t primitives_length(const struct values *shape);
bool primitives_measure(const struct values *shape, struct footprint *footprint, struct error *error);
void primitives_generate(struct problem *problem);

/* Allocates problem->expected, with room for every element after `header_bytes`. */
bool primitives_allocate_expected(struct problem *problem, size_t header_bytes, struct error *error);

bool primitives_compare(const int32_t *got, const int32_t *expected, int64_t length, struct error *error);

/* Compares the whole first output with problem->expected. */
bool primitives_check(const struct problem *problem, void *const outputs[], struct error *error);
