#include "harness/run/leaders.h"

#include "harness/base/text.h"
#include "harness/store/latest.h"
#include "harness/store/runs.h"
#include "harness/store/status.h"

/* NULL stands for any shape. */
static bool is_timed_at(const cJSON *record, const struct variant *variant, const cJSON *shape)
{
    return status_of(record) == STATUS_OK && text_equal(json_text(record, "variant"), variant->name) &&
           (!shape || cJSON_Compare(json_member(record, "shape"), shape, true));
}

static bool has_time_at(const cJSON *records, const struct variant *variant, const cJSON *shape)
{
    const cJSON *record;
    cJSON_ArrayForEach (record, records)
        if (is_timed_at(record, variant, shape))
            return true;
    return false;
}

/* Winners compare only at one shape: the largest that every variant with a time has, or else the largest. */
static const cJSON *common_shape(const struct variant_list *variants, const cJSON *records)
{
    const cJSON *largest = NULL, *common = NULL, *tried = NULL, *record;
    cJSON_ArrayForEach (record, records) {
        const cJSON *shape = json_member(record, "shape");
        if (status_of(record) != STATUS_OK || cJSON_Compare(shape, tried, true))
            continue;
        tried = shape;
        double items = json_number(record, "items");
        largest = items < json_number(largest, "items") ? largest : record;
        bool is_better = !(items < json_number(common, "items"));
        for (int v = 0; is_better && v < variants->count; v++)
            is_better = has_time_at(records, variants->items[v], shape) ||
                        !has_time_at(records, variants->items[v], NULL);
        common = is_better ? record : common;
    }
    return json_member(common ? common : largest, "shape");
}

/* A point that was wrong when it was checked again has a later record. */
static bool was_retracted(const cJSON *record)
{
    for (const cJSON *later = record->next; later; later = later->next)
        if (status_of(later) != STATUS_OK && records_share_group(later, record) &&
            records_agree_on(later, record, "params"))
            return true;
    return false;
}

static bool may_join(const struct leaders *leaders, const cJSON *record)
{
    for (int i = 0; i < leaders->count; i++) {
        const cJSON *leader = leaders->records[i];
        if (leader == record || !text_equal(json_text(leader, "device"), json_text(record, "device")) ||
            !cJSON_Compare(json_member(leader, "shape"), json_member(record, "shape"), true))
            return false;
    }
    return true;
}

static struct leaders find_leaders(const struct variant *variant, const cJSON *records, const cJSON *shape)
{
    struct leaders leaders = {0};
    shape = has_time_at(records, variant, shape) ? shape : NULL;
    while (leaders.count < SIDES_MAX) {
        const cJSON *next = NULL, *record;
        cJSON_ArrayForEach (record, records)
            if (is_timed_at(record, variant, shape) && may_join(&leaders, record) &&
                (!next || json_number(record, "rate") > json_number(next, "rate")) && !was_retracted(record))
                next = record;
        if (!next)
            break;
        leaders.records[leaders.count++] = next;
    }
    return leaders;
}

static bool meet(const struct experiment *experiment, const struct leaders *leaders, struct worker *worker,
                 struct paired *paired, struct error *error)
{
    paired->side_count = leaders->count;
    paired->threshold = DEFAULT_THRESHOLD;
    paired->sample_seconds = 2 * experiment->sample_seconds * leaders->count;
    for (int i = 0; i < leaders->count; i++) {
        struct point point;
        struct device_info device;
        if (!experiment_read_point(experiment, leaders->records[i], &point, error) ||
            !device_find(experiment->device_id, point.variant->backends, &device, error))
            return false;
        if (!text_equal(device.name, json_text(leaders->records[i], "device")))
            return FAIL(error, ERROR_SYSTEM, "they ran on another machine's device");
        paired->sides[i] = request_for(&point, &device, 0);
        paired->sides[i].method = experiment->method;
    }
    return worker_compare(worker, paired, experiment->timeout_seconds, error);
}

cJSON *leaders_winner(const struct leaders *leaders, const struct paired *paired)
{
    int winner = 0;
    double least = 1;
    for (int i = 1; i < leaders->count; i++) {
        struct ratio ratio = ratio_of_pairs(paired->ms[0], paired->ms[i], paired->round_count);
        if (ratio_verdict(ratio, DEFAULT_THRESHOLD) == VERDICT_FASTER && ratio.value < least) {
            winner = i;
            least = ratio.value;
        }
    }
    cJSON *best = cJSON_Duplicate(leaders->records[winner], true),
          *rivals = cJSON_AddArrayToObject(best, "rivals");
    bool is_tied = false;
    for (int i = 0; i < leaders->count; i++) {
        if (i == winner)
            continue;
        struct ratio ratio = ratio_of_pairs(paired->ms[winner], paired->ms[i], paired->round_count);
        cJSON *rival = cJSON_CreateObject();
        json_set(rival, "params", cJSON_Duplicate(json_member(leaders->records[i], "params"), true));
        ratio_to_json(ratio, DEFAULT_THRESHOLD, rival);
        cJSON_AddItemToArray(rivals, rival);
        is_tied = is_tied || ratio_verdict(ratio, DEFAULT_THRESHOLD) != VERDICT_SLOWER;
    }
    cJSON_AddBoolToObject(best, "tied", is_tied);
    cJSON_AddNumberToObject(best, "rounds", paired->round_count);
    return best;
}

/* Leaves *best NULL if there are no leaders. */
static bool settle(const struct experiment *experiment, struct leaders leaders, struct worker *worker,
                   cJSON **best, struct error *error)
{
    struct paired paired = {0};
    bool has_met = leaders.count > 1 && meet(experiment, &leaders, worker, &paired, error);
    bool has_failed = leaders.count > 1 && !has_met;
    *best = NULL;
    if (has_failed && error->kind == ERROR_WRONG) {
        error_prefix(error, "wrong when the leaders were measured again");
        return false;
    }
    if (leaders.count == 0)
        return true;
    *best = has_met ? leaders_winner(&leaders, &paired) : cJSON_Duplicate(leaders.records[0], true);
    json_set(*best, "kind", cJSON_CreateString("best"));
    if (has_failed)
        cJSON_AddStringToObject(*best, "unconfirmed", error->message);
    return *best || FAIL_MEMORY(error);
}

bool leaders_name_winners(const struct experiment *experiment, const cJSON *records, const char *db_path,
                          record_visitor *listener, void *context, struct error *error)
{
    struct worker worker = {0};
    const cJSON *shape = common_shape(&experiment->variants, records);
    cJSON *outcome = cJSON_CreateArray();
    bool ok = true;
    for (int v = 0; ok && v < experiment->variants.count; v++) {
        cJSON *best;
        ok = settle(experiment, find_leaders(experiment->variants.items[v], records, shape), &worker, &best,
                    error) &&
             (!best || listener(best, context, error));
        if (best)
            cJSON_AddItemToArray(outcome,
                                 record_excerpt(best, "best",
                                                TEXTS("variant", "shape", "params", "median_ms", "uid",
                                                      "rivals", "tied", "rounds", "unconfirmed")));
        cJSON_Delete(best);
    }
    worker_stop(&worker);
    struct store *store = ok ? store_open(db_path, STORE_WRITE, error) : NULL;
    ok = store && run_set_outcome(store, json_text(records->child, "run"), outcome, error);
    store_close(store);
    cJSON_Delete(outcome);
    return ok;
}
