/* What the F-engine's plans for a device share: its buffers, and the arguments that name them. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/fengine.h"

struct ports {
    struct fengine_shape shape;
    struct xengine_strides strides;
    int inputs[FENGINE_INPUTS], outputs[FENGINE_OUTPUTS]; /* buffers */
};

/* Copies the inputs in, and defines the dimensions that a shape may leave out. */
struct ports ports_copy_in(struct plan *plan);
void ports_copy_out(struct plan *plan, const struct ports *ports);

/* For JOB_PARAMETERS and OUTPUT_PARAMETERS. */
#define JOB_ARGUMENTS(ports)                                                                      \
    ARG_BUFFER((ports).inputs[FENGINE_VOLTAGES]), ARG_BUFFER((ports).inputs[FENGINE_LOST]),       \
        ARG_BUFFER((ports).inputs[FENGINE_STEERING]), ARG_I64(fengine_row_parts(&(ports).shape)), \
        ARG_I32(fengine_streams(&(ports).shape)), ARG_I32((ports).shape.spectra)
#define OUTPUT_ARGUMENTS(ports)                                                                 \
    ARG_BUFFER((ports).outputs[FENGINE_SPECTRA]), ARG_BUFFER((ports).outputs[FENGINE_CLIPPED]), \
        ARG_I64((ports).strides.spectrum), ARG_I64((ports).strides.channel),                    \
        ARG_I64((ports).strides.station), ARG_I64((ports).strides.pol)
