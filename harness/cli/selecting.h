/* The options of commands that take measurements of any workload from the log. */
#pragma once

#include "harness/cli/command.h"
#include "harness/device/info.h"
#include "harness/store/latest.h"

#define OPTIONS_OF_SELECTIONS                                                                                \
    {"workload", "NAME", "only this workload; tuned and imported kernels are in \"user\"", 0},               \
        {"variant", "NAME", "only this variant or kernel", 0},                                               \
        {"device", "TEXT", "only devices with this in their name, or this machine's cuda:N or opencl:N", 0}, \
        {"shape", "NAME=SIZE", "only shapes with this size", 0}, OPTION_DB

/* The selection may point into `device`. */
bool selection_from_options(const struct invocation *invocation, struct selection *selection,
                            struct device_info *device, struct error *error);

/* True if the options leave anything out. */
bool selection_is_partial(const struct selection *selection);
