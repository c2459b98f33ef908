/* A problem in host memory: generated and solved once, then lent to one runner after another. */
#pragma once

#include "harness/plan/runner.h"

struct host_ports {
    struct device *device; /* that allocated them, or NULL if none has */
    struct host_memory inputs[PORTS_MAX], outputs[PORTS_MAX];
};

struct fixture {
    struct problem problem;
    uint64_t input_checksums[PORTS_MAX];
    struct host_ports pageable, pinned;

    /* A bare pinned copy of the inputs, kept by measure/ceilings.c. */
    struct device *link_device;
    double link_ms, duplex_ms;
};

struct fixture *fixture_create(struct device *device, const struct point *point, struct error *error);
void fixture_destroy(struct fixture *fixture);
bool fixture_matches(const struct fixture *fixture, const struct point *point);

/* Points the runner at the inputs and outputs, in the kind of memory that its plan asks for. */
struct host_ports *fixture_lend(struct fixture *fixture, struct runner *runner, struct error *error);

/* Fails with the sizes if the host is too small to hold a problem of this shape. */
bool fixture_check_size(const struct workload *workload, const struct values *shape, struct error *error);
