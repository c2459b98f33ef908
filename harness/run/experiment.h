/* An experiment says what to run: variants, by shapes, by parameters. docs/experiments.md gives the format.
 */
#pragma once

#include "harness/catalog/point.h"
#include "harness/measure/method.h"
#include "harness/space/space.h"
#include "harness/spec/steps.h"

struct experiment {
    cJSON *definition;   /* a copy of the object that it was read from */
    struct steps *steps; /* of a user's ladder, or NULL */
    const struct workload *workload;
    struct variant_list variants;
    struct space *spaces; /* of each built-in variant; see experiment_space */
    const char *device_id;
    const char *pattern;
    uint64_t seed;
    bool is_sweep;
    double sample_seconds, timeout_seconds;
    struct method method;
    size_t shape_count;
    struct values *shapes;

    /* An experiment in parts has no shapes of its own, and the variants of them all. */
    size_t part_count;
    struct experiment **parts;
};

/* On failure, *culprit is the part of `definition` that is at fault. */
struct experiment *experiment_create(const cJSON *definition, const cJSON **culprit, struct error *error);
void experiment_destroy(struct experiment *experiment);

/* The parameters that variant `v` takes in this experiment, and one of its points at a shape. */
const struct space *experiment_space(const struct experiment *experiment, int v);
struct point experiment_point(const struct experiment *experiment, int v, int64_t index,
                              const struct values *shape);

/* The point of a record of this experiment. */
bool experiment_read_point(const struct experiment *experiment, const cJSON *record, struct point *point,
                           struct error *error);

int64_t experiment_point_count(const struct experiment *experiment);
