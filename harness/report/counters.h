/* The hardware counters of profiled rows, for people. */
#pragma once

#include "harness/report/views.h"

/* A line for each kernel of a measurement. */
void counters_print_lines(const cJSON *record, FILE *stream);

/* Adds "profiles" to an explanation of the measurement `best`: its parent step's and its own, as far as the
 * log has them. */
bool counters_explain(struct store *store, const cJSON *best, cJSON *explanation, struct error *error);

/* Their table, and what stands out in it. */
bool counters_print_explanation(const cJSON *explanation, FILE *stream, struct error *error);

/* A row for each kernel of each step that was profiled. */
void view_counters(const struct view_request *request, struct view *view);
