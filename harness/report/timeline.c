#include "harness/report/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/report/cells.h"
#include "harness/store/latest.h"
#include "harness/store/ratio.h"
#include "harness/store/records.h"
#include "harness/store/run_search.h"
#include "harness/store/series.h"

struct stop {
    char first_at[32];
    int64_t best; /* a measurement, or 0 */
    double best_ms;
};

struct timeline {
    struct batch_reader reader;
    size_t count;
    struct stop *stops;
    size_t *seen_at; /* by point id: the count of stops when it was last seen */
};

/* Batches come newest first, so a point's first time here is its latest. */
static bool read_batch(struct timeline *timeline, int64_t batch, struct error *error)
{
    struct stop *stop = &timeline->stops[timeline->count - 1];
    struct logged_time time;
    bool ok = true;
    batch_reader_seek(&timeline->reader, batch);
    while (batch_reader_next(&timeline->reader, &time, &ok, error)) {
        if (timeline->seen_at[time.point] != timeline->count && time.median_ms < stop->best_ms) {
            stop->best = time.measurement;
            stop->best_ms = time.median_ms;
        }
        timeline->seen_at[time.point] = timeline->count;
    }
    return ok;
}

static bool read_stops(struct timeline *timeline, int64_t series, const struct filter *filter,
                       struct error *error)
{
    cJSON *batches = series_versions(timeline->reader.store, series, filter, error);
    bool ok = batches != NULL;
    for (const cJSON *batch = ok ? batches->child : NULL; ok && batch; batch = batch->next) {
        if (batch == batches->child || !records_agree_on(batch, batch->prev, "version")) {
            ok = grow(&timeline->stops, timeline->count, sizeof *timeline->stops, error);
            if (!ok)
                break;
            timeline->stops[timeline->count++].best_ms = INFINITY;
        }
        text_copy(timeline->stops[timeline->count - 1].first_at, sizeof timeline->stops->first_at,
                  json_text(batch, "measured_at"));
        ok = read_batch(timeline, (int64_t)json_number(batch, "batch"), error);
    }
    cJSON_Delete(batches);
    return ok;
}

/* Those with no time come first. */
static int compare_stops(const void *first, const void *second)
{
    const struct stop *a = first, *b = second;
    int order = !a->best != !b->best ? !b->best - !a->best : strcmp(a->first_at, b->first_at);
    return order ? order : (a->best > b->best) - (a->best < b->best);
}

static cJSON *make_row(const cJSON *record, const cJSON *before, const struct stop *stop)
{
    cJSON *row = record_excerpt(record, "commit",
                                TEXTS("workload", "variant", "device", "backend", "shape", "params",
                                      "git_commit", "git_dirty", "source_hash", "median_ms", "low_ms",
                                      "high_ms", "rate", "resident_ms", "run", "uid"));
    cJSON_AddStringToObject(row, "first_measured_at", stop->first_at);
    if (before)
        ratio_to_json(ratio_of_records(before, record), DEFAULT_THRESHOLD, row);
    return row;
}

static bool add_rows(const struct timeline *timeline, size_t limit, cJSON *rows, struct error *error)
{
    size_t first_shown = limit && timeline->count > limit ? timeline->count - limit : 0;
    cJSON *before = NULL;
    bool ok = true;
    for (size_t i = first_shown ? first_shown - 1 : 0; ok && i < timeline->count; i++) {
        const struct stop *stop = &timeline->stops[i];
        if (!stop->best)
            continue;
        cJSON *record = measurement_read(timeline->reader.store, stop->best, MEASUREMENT_WHOLE, error);
        ok = record != NULL;
        if (ok && i >= first_shown)
            cJSON_AddItemToArray(rows, make_row(record, before, stop));
        cJSON_Delete(before);
        before = record;
    }
    cJSON_Delete(before);
    return ok;
}

cJSON *timeline_load(struct store *store, const cJSON *series, const struct filter *filter, int64_t limit,
                     struct error *error)
{
    struct timeline timeline = {0};
    if (batch_reader_open(&timeline.reader, store, false, error))
        timeline.seen_at = allocate((size_t)timeline.reader.point_limit, sizeof *timeline.seen_at, error);
    bool ok =
        timeline.seen_at && read_stops(&timeline, (int64_t)json_number(series, "series"), filter, error);
    if (ok && timeline.count > 0)
        qsort(timeline.stops, timeline.count, sizeof *timeline.stops, compare_stops);
    cJSON *rows = cJSON_CreateArray();
    ok = ok && add_rows(&timeline, (size_t)limit, rows, error);
    batch_reader_close(&timeline.reader);
    free(timeline.seen_at);
    free(timeline.stops);
    if (ok)
        return rows;
    cJSON_Delete(rows);
    return NULL;
}

void timeline_add_columns(struct sheet *sheet)
{
    cells_text_columns(sheet, TEXTS("Commit", "Sources", "First measured", "Parameters"));
    cells_number_columns(sheet, TEXTS("Time, ms", "Rate", "Resident, ms", "Time vs. previous"));
    cells_text_columns(sheet, TEXTS("Verdict", "Run"));
}

void timeline_add_cells(struct sheet *sheet, const cJSON *row)
{
    sheet_cell(sheet, "%s", short_commit(row).text);
    cell_id(sheet, row, "source_hash");
    cell_time(sheet, row, "first_measured_at");
    cell_values(sheet, row, "params");
    cells_speed(sheet, row);
    sheet_cell(sheet, "%s", ratio_describe(row).text);
    cell_text(sheet, row, "verdict");
    cell_id(sheet, row, "run");
}
