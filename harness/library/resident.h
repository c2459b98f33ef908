/* Runs a job on input that is on its CUDA device already. */
#pragma once

#include "harness/plan/job.h"

/* The choice must have been made with needs_resident. The job has no host memory for its input. */
struct job *resident_create(const struct point *point, const struct device_info *device, struct error *error);

/* Copies device memory into the job's input, and waits. */
bool resident_put(struct job *job, int64_t offset, const void *from, int64_t size_bytes, struct error *error);

/* Zeroes the input past its first bytes, runs the kernels, and fetches the output. */
bool resident_run(struct job *job, int64_t used_bytes, struct error *error);
