/* The bench takes one point from plan to result: build, run, verify, time. It lives in the worker process
 * and keeps devices, ceilings, buffers and the current problem from one point to the next. */
#pragma once

#include "harness/measure/paired.h"

struct bench;

struct bench *bench_create(phase_listener *listener, struct error *error);
void bench_destroy(struct bench *bench);

/* The outcome as a record: a status, and then figures or a message. NULL means that the machine failed,
 * not the point. */
cJSON *bench_measure(struct bench *bench, const struct request *request, struct error *error);

/* The record of a paired comparison. Any failure is an error. */
cJSON *bench_compare(struct bench *bench, struct paired *paired, struct error *error);

/* True after a failure that may have damaged this process or its device context. */
bool bench_is_tainted(const struct bench *bench);
