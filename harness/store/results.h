/* The current results of a workload: the latest measurement of each point, if it was ok.
 *
 * The latest rather than the fastest, because the best of many repeats is luck. Where a variant was measured
 * on a device and shape with several versions of its sources, only one version counts: today's, or else the
 * latest. Likewise the workload's usual pattern of input hides the others. */
#pragma once

#include "harness/store/ladders.h"

struct result {
    const cJSON *record;
    const char *name;              /* of the variant */
    const struct variant *variant; /* NULL if this build has none of that name */
    char device[200];              /* with its back end, where that is not the obvious one */
    struct values shape;
    double median_ms, rate;
    bool is_stale; /* its sources have changed since */
    bool is_best;  /* the fastest of its variant, device and shape */
};

/* Sorted by device, shape, variant and time. */
struct results {
    const struct workload *workload;
    size_t count;
    struct result *items;
    cJSON *records;
    struct logged_ladder *logged; /* a user's workload that a caller has handed over, or NULL */
};

/* It prints nothing, and leaves a log of an older version as it is. */
struct results *results_load(const char *db_path, const struct workload *workload, struct error *error);
void results_destroy(struct results *results);

/* Loading less is far faster on a large log. */
enum results_scope {
    RESULTS_ALL,
    RESULTS_BEST_AT_SHAPE,      /* only those that are is_best, at `shape`, implied dimensions aside */
    RESULTS_BEST_AT_MAIN_SHAPE, /* the same; but if there are none, the ones at the shape measured last */
};
struct results *results_load_scope(const char *db_path, const struct workload *workload,
                                   enum results_scope scope, const struct values *shape, struct error *error);

/* The shape to show when none is asked for: the default one if it has results, else the one measured last. */
struct values results_main_shape(const struct results *results);

/* The index after the last result on the same device as result `first`. */
size_t results_device_end(const struct results *results, size_t first);

/* Each variant's fastest result on one device and shape (implied dimensions aside), in the variants' order.
 */
struct ladder {
    int count;
    const struct result *rungs[VARIANTS_MAX];
};
struct ladder results_ladder(const struct results *results, const char *device, const struct values *shape);
const struct result *ladder_find(const struct ladder *ladder, const char *name);
