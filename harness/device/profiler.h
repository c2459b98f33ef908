/* Hardware counters, from NVIDIA's Nsight Compute (ncu). It never touches the card's clocks. */
#pragma once

#include "harness/base/files.h"
#include "harness/base/json.h"

enum { PROFILED_LAUNCHES_MAX = 64 };

/* The ncu on PATH, or else the CUDA Toolkit's. */
bool profiler_find(struct path *program, struct error *error);

/* Runs a command, ended by NULL, under it. The result has an object for each kernel that was launched while
 * counting was on, in order. An ERROR_INPUT means that no command would fare better. */
cJSON *profiler_run(char *const *command, bool keeps_caches, struct error *error);

/* For that command: counting begins off. */
void profiler_count(bool is_on);
