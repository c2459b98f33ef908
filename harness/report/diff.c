#include "harness/report/diff.h"

#include <math.h>
#include <stdlib.h>

#include "harness/measure/samples.h"
#include "harness/store/records.h"
#include "harness/store/status.h"

/* A point that only one side has timed has NULL, or an empty estimate, on the other. */
struct match {
    struct selected_point *sides[2];
    struct ratio ratio;
    double rank; /* its place in the output */
};

struct matches {
    size_t count;
    struct match *items;
};

struct differ {
    struct store *store;
    const struct diff_request *request;
    struct selected_points points[2];
    struct matches shared, unshared;
    int64_t verdicts[VERDICT_COUNT], only[2], broken;
    double log_sum;
};

static bool is_timed(const struct selected_point *point)
{
    return point && point->estimate.count > 0;
}

/* A record from another tool may have samples and no interval. */
static bool fill_interval(struct differ *differ, struct selected_point *point, struct error *error)
{
    if (point->estimate.count > 1 || point->estimate.interval_count > 0 || !point->has_samples)
        return true;
    cJSON *record = measurement_read(differ->store, point->measurement, MEASUREMENT_SAMPLES, error), *sample;
    if (!record)
        return false;
    struct samples samples = {0};
    const cJSON *list =
        json_member(record, differ->request->is_resident ? "resident_samples_ms" : "samples_ms");
    cJSON_ArrayForEach (sample, list)
        if (samples.count < SAMPLES_MAX && sample->valuedouble > 0)
            samples.ms[samples.count++] = sample->valuedouble;
    cJSON_Delete(record);
    struct summary summary = samples_summarise(&samples);
    double median_ms = exp(point->estimate.mean);
    point->estimate = (struct estimate){0};
    estimate_add(&point->estimate, median_ms, summary.low_ms, summary.high_ms, samples.count);
    return true;
}

static bool add_match(struct differ *differ, struct selected_point *a, struct selected_point *b,
                      struct error *error)
{
    const struct selected_point *timed = is_timed(a) ? a : is_timed(b) ? b : NULL;
    if (!timed)
        return true;
    bool is_shared = is_timed(a) && is_timed(b), ok = true;
    struct match match = {.sides = {a, b}, .rank = (double)timed->measurement};
    if (is_shared) {
        ok = fill_interval(differ, a, error) && fill_interval(differ, b, error);
        match.ratio = ratio_of_estimates(&a->estimate, &b->estimate);
        differ->verdicts[ratio_verdict(match.ratio, differ->request->threshold)]++;
        differ->log_sum += log(match.ratio.value);
    } else {
        differ->only[timed == b]++;
        cJSON *failed = NULL;
        if (timed == a && b)
            ok = (failed = measurement_read(differ->store, b->measurement, MEASUREMENT_IDENTITY, error)) !=
                 NULL;
        if (failed && status_of(failed) > STATUS_UNSUPPORTED) {
            differ->broken++;
            match.rank = 0;
        }
        cJSON_Delete(failed);
    }
    struct matches *list = is_shared ? &differ->shared : &differ->unshared;
    ok = ok && grow(&list->items, list->count, sizeof *list->items, error);
    if (ok)
        list->items[list->count++] = match;
    return ok;
}

/* The points of one side that have one setting. */
struct span {
    struct selected_point *at, *end;
};

static struct selected_point *fastest(struct span span)
{
    struct selected_point *best = span.at;
    for (; span.at < span.end; span.at++)
        if (is_timed(span.at) && (!is_timed(best) || span.at->estimate.mean < best->estimate.mean))
            best = span.at;
    return best;
}

static bool match_setting(struct differ *differ, struct span a, struct span b, struct error *error)
{
    if (differ->request->sides[0].kind == SELECT_VARIANT && a.at < a.end && b.at < b.end &&
        a.at->names_key != b.at->names_key)
        return add_match(differ, fastest(a), fastest(b), error);
    bool ok = true;
    while (ok && (a.at < a.end || b.at < b.end)) {
        bool takes_a = a.at < a.end && (b.at == b.end || a.at->params_key <= b.at->params_key);
        bool takes_b = b.at < b.end && (a.at == a.end || b.at->params_key <= a.at->params_key);
        ok = add_match(differ, takes_a ? a.at++ : NULL, takes_b ? b.at++ : NULL, error);
    }
    return ok;
}

static bool match_all(struct differ *differ, struct error *error)
{
    static struct selected_point none;
    const struct selected_points *points = differ->points;
    size_t next[2] = {0, 0};
    bool ok = true;
    while (ok && (next[0] < points[0].count || next[1] < points[1].count)) {
        uint64_t key = UINT64_MAX;
        for (int i = 0; i < 2; i++)
            if (next[i] < points[i].count && points[i].items[next[i]].setting_key < key)
                key = points[i].items[next[i]].setting_key;
        struct span spans[2];
        for (int i = 0; i < 2; i++) {
            struct selected_point *items = points[i].count ? points[i].items : &none;
            spans[i].at = items + next[i];
            while (next[i] < points[i].count && items[next[i]].setting_key == key)
                next[i]++;
            spans[i].end = items + next[i];
        }
        ok = match_setting(differ, spans[0], spans[1], error);
    }
    return ok;
}

static int compare_ranks(const void *first, const void *second)
{
    const struct match *a = first, *b = second;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* In the order measured; but if some must be left out, the slower ones first and then by the size of the
 * change. */
static void keep_foremost(struct differ *differ, struct matches *list)
{
    size_t limit = (size_t)differ->request->limit;
    bool is_cut = limit > 0 && list->count > limit;
    for (size_t i = 0; is_cut && list == &differ->shared && i < list->count; i++) {
        struct match *match = &list->items[i];
        enum verdict verdict = ratio_verdict(match->ratio, differ->request->threshold);
        match->rank = (verdict == VERDICT_SLOWER   ? -2e4
                       : verdict == VERDICT_FASTER ? -1e4
                                                   : 0) -
                      fabs(log(match->ratio.value));
    }
    size_t kept = is_cut ? 0 : list->count;
    double cutoff = INFINITY; /* sorting only what may still make the cut spares most of the work */
    for (size_t i = 0; is_cut && i < list->count; i++) {
        if (list->items[i].rank < cutoff)
            list->items[kept++] = list->items[i];
        if (kept == 2 * limit) {
            qsort(list->items, kept, sizeof *list->items, compare_ranks);
            kept = limit;
            cutoff = list->items[limit - 1].rank;
        }
    }
    if (kept > 0)
        qsort(list->items, kept, sizeof *list->items, compare_ranks);
    list->count = is_cut ? limit : kept;
}

static bool add_side(struct differ *differ, const struct selected_point *point, const char *key, cJSON *row,
                     struct error *error)
{
    cJSON *side =
        point ? measurement_read(differ->store, point->measurement, MEASUREMENT_IDENTITY, error) : NULL;
    if (!side)
        return !point;
    cJSON_DeleteItemFromObject(side, "kind");
    if (is_timed(point)) {
        json_add_figure(side, "time_ms", exp(point->estimate.mean));
        cJSON_AddNumberToObject(side, "repeats", point->estimate.count);
    }
    json_set(row, key, side);
    return true;
}

static bool tell(struct differ *differ, struct matches *list, diff_listener *listener, void *context,
                 struct error *error)
{
    bool ok = true, is_shared = list == &differ->shared;
    keep_foremost(differ, list);
    for (size_t i = 0; ok && i < list->count; i++) {
        const struct match *match = &list->items[i];
        cJSON *row = cJSON_CreateObject();
        cJSON_AddStringToObject(row, "kind", is_shared ? "diff" : "unshared");
        if (is_shared) {
            ratio_to_json(match->ratio, differ->request->threshold, row);
            cJSON_AddStringToObject(row, "basis",
                                    match->sides[0]->estimate.count + match->sides[1]->estimate.count > 2
                                        ? "repeats"
                                        : "samples");
        } else {
            cJSON_AddStringToObject(row, "only", is_timed(match->sides[0]) ? "a" : "b");
        }
        ok = add_side(differ, match->sides[0], "a", row, error) &&
             add_side(differ, match->sides[1], "b", row, error) && listener(row, context, error);
        cJSON_Delete(row);
    }
    return ok;
}

cJSON *diff_summary(const char *label_a, const char *label_b, const int64_t counts[VERDICT_COUNT],
                    double mean_ratio, double threshold)
{
    cJSON *summary = cJSON_CreateObject();
    cJSON_AddStringToObject(summary, "kind", "diff_summary");
    cJSON_AddStringToObject(summary, "a", label_a);
    cJSON_AddStringToObject(summary, "b", label_b);
    int64_t shared = 0;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        cJSON_AddNumberToObject(summary, verdict_name(verdict), (double)counts[verdict]);
        shared += counts[verdict];
    }
    cJSON_AddNumberToObject(summary, "shared", (double)shared);
    json_add_figure(summary, "mean_ratio", mean_ratio);
    json_add_figure(summary, "threshold_percent", 100 * threshold);
    for (const char *const *key = TEXTS("only_a", "only_b", "broken"); *key; key++)
        cJSON_AddNumberToObject(summary, *key, 0);
    return summary;
}

/* Each side on a thread and a connection of its own, if the log allows it. */
static bool load_sides(struct differ *differ, struct error *error)
{
    const struct diff_request *request = differ->request;
    bool has_twin = store_allows_threads(differ->store);
    struct store *second = has_twin ? store_open(differ->store->path, STORE_PEEK, error) : NULL;
    if (has_twin && !second)
        return false;
    struct error errors[2];
    bool ok[2];
#pragma omp parallel for num_threads(2) if (has_twin)
    for (int i = 0; i < 2; i++)
        ok[i] = selection_load(i && second ? second : differ->store, &request->sides[i], &request->filter,
                               request->is_resident, &differ->points[i], &errors[i]);
    store_close(second);
    if (!ok[0] || !ok[1])
        *error = errors[ok[0]];
    return ok[0] && ok[1];
}

bool diff_run(struct store *store, const struct diff_request *request, diff_listener *listener, void *context,
              struct error *error)
{
    const struct selection *sides = request->sides;
    if ((sides[0].kind == SELECT_VARIANT) != (sides[1].kind == SELECT_VARIANT))
        return FAIL(error, ERROR_INPUT,
                    "%s and %s do not compare; give two variants, or choose one with --variant",
                    sides[0].label, sides[1].label);
    struct differ differ = {.store = store, .request = request};
    bool ok = load_sides(&differ, error) && store_hold(store, error) && match_all(&differ, error);

    cJSON *summary = diff_summary(
        sides[0].label, sides[1].label, differ.verdicts,
        differ.shared.count ? exp(differ.log_sum / (double)differ.shared.count) : NAN, request->threshold);
    json_set(summary, "only_a", cJSON_CreateNumber((double)differ.only[0]));
    json_set(summary, "only_b", cJSON_CreateNumber((double)differ.only[1]));
    json_set(summary, "broken", cJSON_CreateNumber((double)differ.broken));
    ok = ok && tell(&differ, &differ.shared, listener, context, error) &&
         tell(&differ, &differ.unshared, listener, context, error) && listener(summary, context, error);
    cJSON_Delete(summary);
    free(differ.points[0].items);
    free(differ.points[1].items);
    free(differ.shared.items);
    free(differ.unshared.items);
    store_release(store);
    return ok;
}
