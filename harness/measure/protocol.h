/* What the bench asks of each kind of point: built-in variants (built_in.c) and users' kernels (trial.c). */
#pragma once

#include "harness/device/sensors.h"
#include "harness/measure/ceilings.h"
#include "harness/measure/request.h"
#include "harness/measure/samples.h"
#include "harness/measure/verify.h"

#define PHASE_REFERENCE_KERNEL "reference kernel"

/* A device, and what is kept with it from one point to the next. */
struct open_device {
    struct device *device;
    struct host_memory window; /* as in struct verifier */
    struct runner *evictor, *delay;
    struct ceilings ceilings;
};

/* One point on the bench. */
struct measurement {
    const struct request *request;
    const struct protocol *protocol;
    struct open_device *on;
    phase_listener *listener;
    void *problem; /* the protocol's */
    struct verifier verifier;
    struct runner *evictor; /* what precedes a timed run on resident data, as the method asks */
    struct run_mode mode;   /* of a timed run */
    struct runner *checker; /* this and the mode's restorer end with the measurement */
    int checked_launches;
    bool is_usually_warm;

    struct sensors *sensors; /* may be NULL */
    cJSON *record;           /* gets the figures */
    double spent_ms;         /* on timing */
};

/* A wrong answer is an ERROR_WRONG. */
struct protocol {
    /* Whether measurement->problem, which was another point's, is this one's too. */
    bool (*fits)(const struct measurement *measurement);

    /* Makes the problem (the inputs and their answer) if there is none, and measures its ceilings. */
    bool (*prepare)(struct measurement *measurement, struct error *error);
    void (*release)(void *problem);

    /* Sets the mode, and checks a run that starts afresh. */
    bool (*verify)(struct measurement *measurement, bool is_resident, struct error *error);

    /* Verifies and times. */
    bool (*measure)(struct measurement *measurement, struct error *error);
};

extern const struct protocol built_in_protocol, spec_protocol;
