/* An experiment in parts runs several workloads as one. docs/experiments.md gives the format. */
#pragma once

#include "harness/run/experiment.h"

/* Fills a zeroed experiment from a definition that has "parts". On failure, *culprit is at fault. */
bool parts_read(struct experiment *whole, const cJSON *definition, const cJSON **culprit,
                struct error *error);
