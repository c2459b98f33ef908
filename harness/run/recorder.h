/* Records a run in progress: it logs each point before anyone sees it.
 * What decides the next point (a sweep, a search) is the caller's business. */
#pragma once

#include "harness/catalog/point.h"
#include "harness/run/origin.h"
#include "harness/store/runs.h"

struct recorder_settings {
    const char *db_path;
    const cJSON *command; /* its arguments, for the log */
    bool is_fresh;        /* never resume */
    struct run_labels labels;

    /* Told of each point after it is committed. `is_old` marks one that an earlier attempt finished. */
    bool (*listener)(const cJSON *record, bool is_old, void *context, struct error *error);
    void *context;

    /* A run resumes only if all of these, and the variants' sources, are as they were. */
    const cJSON *definition;
    const struct variant_list *variants;
    const struct device_info *devices; /* one for each variant */

    double sample_seconds, timeout_seconds;
};

struct recorder;

struct recorder *recorder_create(const struct recorder_settings *settings, struct error *error);
void recorder_destroy(struct recorder *recorder);

/* Both give the point's record, which the recorder owns, and tell the listener. The first sets *record to
 * NULL for a point that the run does not have yet; the second logs what a worker returned. */
bool recorder_recall(struct recorder *recorder, const struct point *point, const cJSON **record,
                     struct error *error);
const cJSON *recorder_add(struct recorder *recorder, const struct point *point,
                          const struct device_info *device, const cJSON *result, struct error *error);

/* Marks the run as finished and hands over its records, as an array. */
cJSON *recorder_finish(struct recorder *recorder, struct error *error);

/* Adds the device's back end and tools, the commit, and the hash of the variant's sources. */
void provenance_add(cJSON *record, const struct variant *variant, const struct device_info *device,
                    struct commit commit);
