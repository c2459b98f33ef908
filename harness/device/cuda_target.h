/* What to compile for: a card held against the compiler and the driver. */
#pragma once

#include "harness/device/info.h"

/* Fills in the compiler and its flags for a card, or says why it cannot be served. `driver_level` is 12040
 * for CUDA 12.4. With HARNESS_CUDA_ARCH, the card takes on that older architecture's code and limits. */
bool cuda_target_choose(struct device_info *card, int driver_level, struct error *error);
