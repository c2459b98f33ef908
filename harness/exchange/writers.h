/* Measurements in other programs' formats. */
#pragma once

#include "harness/store/latest.h"

/* Where the records differ in device, variant or a dimension, that is part of each configuration. */
bool write_t4(const cJSON *records, FILE *stream, struct error *error);

/* The records must be of one device and variant. A dimension in which they differ becomes a parameter. */
bool write_kernel_tuner_cache(const cJSON *records, FILE *stream, struct error *error);

/* RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
bool write_csv(struct store *store, const struct filter *filter, FILE *stream, struct error *error);
