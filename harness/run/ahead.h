/* Compiling for a card that need not be present, and holding each launch against its limits. */
#pragma once

#include "harness/catalog/variant.h"

/* Each returns an array with an object for each kernel: "file", "entry", "registers", "spill_bytes", and of
 * its largest launch "threads" and "shared_bytes". A launch that does not fit the card is an error. */
cJSON *ahead_compile_ceilings(const struct device_info *card, struct error *error);

/* At its default parameters and those of its workload's defaults.json; on the default shape, and on each
 * awkward shape that takes a kernel not yet seen. If it declines all, `reason` says why. */
cJSON *ahead_compile_variant(const struct variant *variant, const struct device_info *card,
                             struct error *reason, struct error *error);
