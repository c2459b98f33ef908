/* Runs an experiment for a command, and prints its points and then its winners. */
#pragma once

#include "harness/cli/flags.h"

bool sweep_display(const struct invocation *invocation, const struct experiment *experiment,
                   struct run_labels labels, struct error *error);

/* A line for each of the "rivals" of a record of kind "best". */
void print_rivals(const cJSON *best);
