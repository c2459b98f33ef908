#include "harness/cli/live_diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/run/live_runs.h"

/* VARIANT or VARIANT:NAME=VALUE,... */
struct side {
    char text[1024];
    const char *overrides; /* in the text, or NULL */
};

static void split_side(const char *operand, struct side *side)
{
    char *rest = side->text;
    text_copy(side->text, sizeof side->text,
              operand + (text_starts_with(operand, "variant:") ? strlen("variant:") : 0));
    strsep(&rest, ":");
    side->overrides = rest;
}

/* Each name is a dimension or a parameter. */
static bool override(const char *overrides, const struct workload *workload, cJSON *point,
                     struct error *error)
{
    char text[1024], *rest = overrides ? text : NULL;
    text_copy(text, sizeof text, overrides ? overrides : "");
    for (char *value; (value = strsep(&rest, ",")) != NULL;) {
        const char *name = strsep(&value, "=");
        if (!value)
            return FAIL(error, ERROR_INPUT,
                        "\"%s\" is not NAME=NUMBER; write a side as VARIANT:NAME=NUMBER,...", name);
        bool is_size = workload_dimension(workload, name, error) != NULL;
        if (!is_size && !json_member(json_member(point, "params"), name))
            return FAIL(error, ERROR_INPUT, "%s does not take %s=%s; see `harness list`",
                        json_text(point, "variant"), name, value);
        cJSON *item = cJSON_ParseWithOpts(value, NULL, true);
        json_set(json_member(point, is_size ? "shape" : "params"), name,
                 item ? item : cJSON_CreateString(value));
    }
    return true;
}

static bool read_point(const struct experiment *experiment, const struct side *side,
                       const struct values *shape, struct point *point, struct error *error)
{
    const struct variant *variant = variant_find(experiment->workload, side->text, error);
    if (!variant)
        return false;
    int v = variant != experiment->variants.items[0];
    if (experiment_space(experiment, v)->count != 1)
        return FAIL(error, ERROR_INPUT, "%s has several points; give each parameter one value with --set",
                    variant->name);
    *point = experiment_point(experiment, v, 0, shape);
    cJSON *object = cJSON_CreateObject();
    point_to_json(point, object);
    bool ok = override(side->overrides, experiment->workload, object, error) &&
              experiment_read_point(experiment, object, point, error);
    cJSON_Delete(object);
    return ok;
}

/* The pairs point into *experiment. */
static bool pair_variants(const struct invocation *invocation, const struct side sides[2],
                          struct experiment **experiment, struct live_request *request, struct error *error)
{
    if (option_is_given(invocation, "variant"))
        return FAIL(error, ERROR_INPUT, "--variant is for runs; leave it out with two variants");
    cJSON *definition = flags_definition(invocation, NULL, error);
    if (!definition)
        return false;
    json_set(definition, "variants", cJSON_CreateStringArray(TEXTS(sides[0].text, sides[1].text), 2));
    json_set(definition, "sweep", cJSON_CreateFalse());
    *experiment = experiment_create(definition, &(const cJSON *){0}, error);
    cJSON_Delete(definition);
    bool ok = *experiment != NULL;
    for (size_t s = 0; ok && s < (*experiment)->shape_count; s++) {
        struct live_pair pair = {0};
        for (int i = 0; ok && i < 2; i++)
            ok = read_point(*experiment, &sides[i], &(*experiment)->shapes[s], &pair.points[i], error);
        ok = ok && live_add(request, &pair, error);
    }
    request->device_id = ok ? (*experiment)->device_id : NULL;
    return ok;
}

/* Leaves `uid` empty for a side that is no run or tag. A built-in variant's name means that variant. */
static bool find_run(const struct invocation *invocation, struct store *store, const char *operand,
                     char uid[UID_BYTES], struct error *error)
{
    struct error other;
    struct selection selection;
    const struct workload *workload = workload_find(option_text(invocation, "workload"), &other);
    uid[0] = '\0';
    if ((workload && variant_find(workload, operand, &other)) ||
        !selection_find(store, operand, &selection, &other) || selection.kind > SELECT_TAG)
        return true;
    cJSON *run = runs_find(store, selection.value, error);
    bool ok = run != NULL;
    text_copy(uid, UID_BYTES, json_text(run, "uid"));
    cJSON_Delete(run);
    return ok;
}

/* The filter's device is where to measure now, not where the runs did. */
static bool pair_runs(const struct invocation *invocation, struct store *store, const char *const uids[2],
                      struct live_runs *runs, struct live_request *request, struct error *error)
{
    struct filter filter;
    cJSON *params = cJSON_CreateObject();
    bool ok = flags_filter(invocation, &filter, error) && flags_params(invocation, true, params, error);
    filter.device[0] = '\0';
    filter.backend = NULL;
    ok = ok && live_runs_pair(runs, store, uids, filter, params, request, error);
    cJSON_Delete(params);
    return ok;
}

/* With each run by its id, since "last" will mean another when this is repeated. */
static cJSON *describe_command(const struct invocation *invocation, char uids[2][UID_BYTES])
{
    cJSON *command = invocation_to_json(invocation);
    for (int at = 1; at < invocation->argument_count; at++)
        for (int i = 0; i < 2; i++)
            if (uids[i][0] && invocation->arguments[at] == invocation->operands[i])
                cJSON_ReplaceItemInArray(command, at - 1, cJSON_CreateString(uids[i]));
    return command;
}

static bool show(const struct invocation *invocation, const cJSON *rows, double threshold,
                 struct diff_display *display, struct error *error)
{
    int64_t counts[VERDICT_COUNT] = {0};
    double log_sum = 0;
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            counts[verdict] += text_equal(json_text(row, "verdict"), verdict_name(verdict));
        log_sum += log(json_number(row, "ratio"));
        if (!diff_display_row(row, display, error))
            return false;
    }
    cJSON *summary = diff_summary(invocation->operands[0], invocation->operands[1], counts,
                                  exp(log_sum / cJSON_GetArraySize(rows)), threshold);
    bool ok = diff_display_row(summary, display, error);
    if (ok && !display->is_json)
        printf("Logged as run %s\n", short_uid(json_text(rows->child, "run")).text);
    cJSON_Delete(summary);
    return ok;
}

static bool read_request(const struct invocation *invocation, struct live_request *request,
                         struct error *error)
{
    return device_id_check(request->device_id, error) &&
           option_seconds(invocation, "sample-seconds", &request->sample_seconds, error) &&
           option_seconds(invocation, "timeout", &request->timeout_seconds, error);
}

bool live_diff(const struct invocation *invocation, double threshold, struct diff_display *display,
               struct error *error)
{
    struct live_request request = {
        .device_id = option_is_given(invocation, "device") ? option_text(invocation, "device") : "auto",
        .is_resident = option_is_given(invocation, "resident"),
        .threshold = threshold,
        .sample_seconds = 20,
        .timeout_seconds = 120,
        .db_path = option_text(invocation, "db"),
        .labels = flags_labels(invocation)};
    struct side sides[2];
    char uids[2][UID_BYTES] = {""};
    struct store *store =
        read_request(invocation, &request, error) ? store_open(request.db_path, STORE_READ, error) : NULL;
    bool ok = store != NULL;
    for (int i = 0; ok && i < 2; i++) {
        split_side(invocation->operands[i], &sides[i]);
        ok = find_run(invocation, store, invocation->operands[i], uids[i], error);
    }
    if (ok && !uids[0][0] != !uids[1][0])
        ok = FAIL(error, ERROR_INPUT, "%s is a run and %s is not; give two runs or two variants",
                  invocation->operands[!uids[0][0]], invocation->operands[!uids[1][0]]);
    struct live_runs runs = {0};
    struct experiment *experiment = NULL;
    ok = ok && (uids[0][0] ? pair_runs(invocation, store, TEXTS(uids[0], uids[1]), &runs, &request, error)
                           : pair_variants(invocation, sides, &experiment, &request, error));
    store_close(store);
    cJSON *command = describe_command(invocation, uids);
    request.command = command;
    cJSON *rows = ok ? live_compare(&request, error) : NULL;
    display->store = rows ? store_open(request.db_path, STORE_READ, error) : NULL;
    ok = display->store && show(invocation, rows, threshold, display, error);
    cJSON_Delete(rows);
    cJSON_Delete(command);
    free(request.pairs);
    experiment_destroy(experiment);
    live_runs_release(&runs);
    return ok;
}
