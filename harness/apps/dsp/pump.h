/* Drives a started chain, from files to files or round and round for timing. */
#pragma once

#include "harness/apps/dsp/files.h"
#include "variants/dsp/chain.h"

bool pump_files(struct chain *chain, int64_t buffer_samples, struct files *files, int64_t *sample_count,
                struct error *error);

/* Medians for one buffer of noise: from pinned host memory and back, and the kernels alone. */
struct pump_times {
    double pipeline_ms, kernel_ms;
    int pushes;
};
bool pump_time(struct chain *chain, int64_t buffer_samples, struct pump_times *times, struct error *error);
