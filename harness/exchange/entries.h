/* What a T4 result and an entry of a Kernel Tuner cache both say of a record. The caller frees what is new.
 */
#pragma once

#include "harness/base/json.h"

/* A new object whose keys are the names (true) and dimensions (false) in which the records differ. */
cJSON *entries_differences(const cJSON *records);

/* Adds the device, kernel and problem size, as far as the records share them. */
void entries_add_names(cJSON *object, const cJSON *record, const cJSON *differences);

/* New: the parameters with those differences, the samples, and the figures other than the time. */
cJSON *entry_configuration(const cJSON *record, const cJSON *differences);
cJSON *entry_samples(const cJSON *record);
cJSON *entry_metrics(const cJSON *record);

double entry_cost(const cJSON *record, const char *name);
const char *entry_objective(const cJSON *record);
const char *entry_failure(const cJSON *record);

/* Adds the time stamp, and the rest of the record. */
void entry_add_origin(cJSON *entry, const cJSON *record);

/* Takes the item. Without `is_whole`, its closing bracket is left out. */
bool entry_print(FILE *stream, const char *before, cJSON *item, bool is_whole, struct error *error);
