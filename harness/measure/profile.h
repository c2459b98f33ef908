/* Hardware counters for a point. After it has been timed, a process of its own runs it again under Nsight
 * Compute, so the profiler cannot disturb any time. */
#pragma once

#include "harness/measure/request.h"

/* Whether a point with this record is to get them. */
bool profile_is_due(const struct request *request, const cJSON *record);

/* Adds "counters" to the record, or "counters_missing" with the reason. It fails only where every point
 * would. */
bool profile_add(cJSON *record, const struct request *request, struct error *error);
