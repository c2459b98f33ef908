/* Figures that this harness did not measure, from results/published.json. They never enter the log. */
#pragma once

#include "harness/catalog/workload.h"

/* The sets of a workload that are meant for one view ("history", ...), as an array that the caller deletes.
 * A set has a "label", a "source", a "device" and "figures", each with a "shape" and a figure. */
cJSON *published_load(const struct workload *workload, const char *view);

bool published_has_shape(const struct workload *workload, const cJSON *figure, const struct values *shape);
