/* A series is a variant on one device at one shape. These questions about it work for any workload, in this
 * build or not, and read few measurements. */
#pragma once

#include "harness/base/digest.h"
#include "harness/catalog/variant.h"
#include "harness/store/filter.h"

/* One series for each matching variant and device: at the workload's default shape, or else the shape with
 * the most points or the most runs. Each is a record with "series" (its id), "workload", "variant", "device"
 * and "backend". */
enum series_preference { MOST_POINTS, MOST_RUNS };
cJSON *series_main(struct store *store, const struct filter *filter, enum series_preference preference,
                   struct error *error);

/* The `limit` series (-1 for all) that match and were measured last, and the workloads of all that match. */
cJSON *series_latest(struct store *store, const struct filter *filter, int64_t limit, struct error *error);
cJSON *series_workloads(struct store *store, const struct filter *filter, struct error *error);

/* The latest measurement of each point, if it is ok. In a series with its workload's usual pattern, only
 * those on that pattern count. */
cJSON *series_points(struct store *store, const cJSON *series, struct error *error);

/* The fastest of those. Only one version of the sources counts: `source_hash`
 * if the series has it, else the latest. *record is NULL if no point is ok. */
bool series_best(struct store *store, const cJSON *series, const char *source_hash, cJSON **record,
                 struct error *error);

/* The fastest point with each "value" of each parameter "name". A parameter's are together, the best first.
 */
cJSON *series_values(struct store *store, const cJSON *series, const char *source_hash, struct error *error);

/* An array of at most one measurement with "counters": of that variant and sources, on the device, shape and
 * pattern of the measurement `like`. It is the latest with the same parameters, or else the fastest. */
cJSON *series_profiled(struct store *store, const cJSON *like, const char *variant, const char *source_hash,
                       struct error *error);

/* Each "batch" that matches, by its "version" (of the commit and sources), and then the newest first. */
cJSON *series_versions(struct store *store, int64_t series, const struct filter *filter, struct error *error);

/* A record's variant, or NULL if it is not in this build. */
const struct variant *variant_of_record(const cJSON *record);

/* The hash of the sources that a record's variant has in this build; empty if it is not in this build. */
struct digest source_hash_today(const cJSON *record);

/* The same; or for a step of a user's ladder, the hash that it was last measured with. */
bool source_hash_current(struct store *store, const cJSON *record, struct digest *hash, struct error *error);

/* Reads the times of batches, each from its last measurement to its first. */
struct batch_reader {
    struct store *store;
    sqlite3_stmt *query;
    int64_t point_limit; /* above every point's id */
};

struct logged_time {
    int64_t measurement, point;
    int sample_count;                  /* 0 if the samples were not kept */
    double median_ms, low_ms, high_ms; /* NAN where there is none */
};

/* It holds a transaction, so the log stands still until it is closed. Closing accepts a zeroed one. */
bool batch_reader_open(struct batch_reader *reader, struct store *store, bool is_resident,
                       struct error *error);
void batch_reader_close(struct batch_reader *reader);
void batch_reader_seek(struct batch_reader *reader, int64_t batch);
bool batch_reader_next(struct batch_reader *reader, struct logged_time *time, bool *ok, struct error *error);
