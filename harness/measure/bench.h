/* The bench takes one point from plan to result: build, run, verify, time. It lives in the worker process
 * and keeps devices, ceilings, buffers and the current problem from one point to the next. */
#pragma once

#include "harness/catalog/point.h"

struct request {
    struct point point;
    char device_id[24], device_name[160];
    double sample_seconds; /* the limit for each kind of timing; 0 verifies only */
};

struct request request_for(const struct point *point, const struct device_info *device,
                           double sample_seconds);
cJSON *request_to_json(const struct request *request);
bool request_from_json(struct request *request, const cJSON *object, struct error *error);

/* Told as each phase begins. The variant's code runs in every phase but "reference". */
typedef void phase_listener(const char *phase);

struct bench;

struct bench *bench_create(phase_listener *listener, struct error *error);
void bench_destroy(struct bench *bench);

/* The outcome as a record: a status, and then figures or a message. NULL means that the machine failed,
 * not the point. */
cJSON *bench_measure(struct bench *bench, const struct request *request, struct error *error);

/* True after a failure that may have damaged this process or its device context. */
bool bench_is_tainted(const struct bench *bench);
