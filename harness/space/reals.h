/* The log writes the real 2.0 as 2, yet a macro and a cache's key must tell them apart. So a record names
 * its parameters that are reals with whole values in "real_params". */
#pragma once

#include "harness/base/json.h"

/* Notes that a member of the record's "params" is a real. */
void reals_mark(cJSON *record, const char *name);

/* A copy of the record's "params" in which those print, and read as data, with their ".0". */
cJSON *reals_restore(const cJSON *record);
