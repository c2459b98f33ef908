/* A card's clocks, temperature and energy, through NVML where that is installed. Nothing is ever set. */
#pragma once

#include "harness/device/info.h"

struct sensors;

/* NULL if the device has none. The result needs no freeing. */
struct sensors *sensors_find(const struct device_info *info);

/* The present clocks, temperature and reasons for throttling, as an object. */
cJSON *sensors_read(struct sensors *sensors);

/* The whole card's counter, which moves only some ten times a second. NAN if it has none. */
double sensors_energy_j(struct sensors *sensors);
