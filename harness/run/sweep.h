/* Measures every point of an experiment. */
#pragma once

#include "harness/run/experiment.h"
#include "harness/run/recorder.h"

/* Returns all the run's measurements as an array, those from before a resumption too.
 *
 * Under MPI the listener hears of every rank's points, and the array has those of rank 0's model of device.
 * The other ranks get an empty one. */
cJSON *sweep_run(const struct experiment *experiment, struct recorder_settings settings, struct error *error);
