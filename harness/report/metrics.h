/* The "metrics" of users' kernels, in tables, charts and lines of text. */
#pragma once

#include "harness/report/stages.h"
#include "harness/report/views.h"

/* Those that any of the results has. */
struct stage_names metric_names(const struct results *results);

/* A column for each of them, and a result's cells there. */
void metric_columns(const struct stage_names *metrics, struct sheet *sheet);
void metric_cells(const struct stage_names *metrics, const struct result *result, struct sheet *sheet);

/* The first that rises with speed and that every result has, or NULL. Charts show it in place of the rate. */
const char *metric_for_charts(const struct results *results);

/* "2500 GB/s, 12 GFLOP/s" after a prefix; empty for a record without metrics. */
struct values_text metrics_describe(const cJSON *record, const char *prefix);
