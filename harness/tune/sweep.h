/* Measures every point of an experiment. */
#pragma once

#include "harness/measure/campaign.h"
#include "harness/tune/experiment.h"

/* Returns all the run's measurements as an array, those from before a resumption too. */
cJSON *sweep_run(const struct experiment *experiment, struct campaign_settings settings, struct error *error);
