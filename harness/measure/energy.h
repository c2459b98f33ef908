/* The energy of one run: the card's mean power while runs follow each other, times the time that each takes.
 */
#pragma once

#include "harness/device/sensors.h"
#include "harness/plan/runner.h"

/* Adds "energy_j" and "power_w" to a record. It takes about 0.6 s. */
bool energy_measure(struct sensors *sensors, struct runner *runner, struct run_mode mode, cJSON *record,
                    struct error *error);
