/* The parameters of the host's correlator. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/xengine.h"
#include "kernels/xengine/host/correlator.h"

extern const struct parameter host_block_spectra, host_isa, host_threads, host_tile, host_group_antennas;

#define HOST_PARAMETERS &host_block_spectra, &host_isa, &host_threads, &host_tile, &host_group_antennas

/* Reads them, and declines the plan if this processor cannot do as they say. */
bool host_read_settings(struct plan *plan, struct host_settings *settings);
