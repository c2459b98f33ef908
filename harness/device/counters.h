/* Which of Nsight Compute's metrics are read, and the figures that a row gets from them (docs/profiling.md).
 */
#pragma once

#include "harness/base/json.h"

/* The value of ncu's --metrics. */
struct counter_names {
    char text[2048];
};
struct counter_names counters_wanted(void);

/* From what `ncu --csv --page raw --print-units base` printed: an object for each kernel, whose launches are
 * taken together. A figure that the card or the kernel lacks is left out. */
cJSON *counters_parse(const char *output, struct error *error);
