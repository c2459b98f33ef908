#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/diff_display.h"
#include "harness/cli/flags.h"
#include "harness/run/live.h"

static bool read_threshold(const struct invocation *invocation, double *threshold, struct error *error)
{
    const char *name = option_is_given(invocation, "fail-slower") ? "fail-slower" : "threshold",
               *text = option_text(invocation, name);
    if (option_is_given(invocation, "fail-slower") && option_is_given(invocation, "threshold"))
        return FAIL(error, ERROR_INPUT, "--fail-slower sets the threshold too; leave out --threshold");
    char *end = NULL;
    *threshold = text ? strtod(text, &end) / 100 : DEFAULT_THRESHOLD;
    return !text || (end != text && (!*end || text_equal(end, "%")) && *threshold >= 0 && *threshold < 1e6) ||
           FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give a percentage such as 5", name, text);
}

static bool refuse_options(const struct invocation *invocation, const char *const *names, const char *advice,
                           struct error *error)
{
    for (; *names; names++)
        if (option_is_given(invocation, *names))
            return FAIL(error, ERROR_INPUT, "--%s %s", *names, advice);
    return true;
}

static bool diff_logged(const struct invocation *invocation, double threshold, struct diff_display *display,
                        struct error *error)
{
    struct diff_request request = {.is_resident = option_is_given(invocation, "resident"),
                                   .threshold = threshold,
                                   .limit = display->is_json ? 0 : DIFF_DEFAULT_LIMIT};
    if (!refuse_options(invocation,
                        TEXTS("set", "pattern", "seed", "sample-seconds", "timeout", "tag", "note"),
                        "is for measuring; add --live, or leave it out", error) ||
        !option_integer(invocation, "limit", 0, INT32_MAX, &request.limit, error) ||
        !flags_filter(invocation, &request.filter, error))
        return false;
    struct store *store = display->store = store_open(option_text(invocation, "db"), STORE_READ, error);
    return store && selection_find(store, invocation->operands[0], &request.sides[0], error) &&
           selection_find(store, invocation->operands[1], &request.sides[1], error) &&
           diff_run(store, &request, diff_display_row, display, error);
}

/* "NAME=VALUE,...": each name is a dimension or a parameter. */
static bool read_overrides(char *list, const struct workload *workload, struct values *shape,
                           struct values *params, struct error *error)
{
    for (char *name; (name = strsep(&list, ",")) != NULL;) {
        char *equals = strchr(name, '=');
        int64_t value;
        if (!equals || !text_to_integer(equals + 1, &value) || equals - name >= VALUE_NAME_BYTES ||
            params->count == VALUES_MAX || shape->count == VALUES_MAX)
            return FAIL(error, ERROR_INPUT,
                        "\"%s\" is not NAME=NUMBER; write a side as VARIANT:NAME=NUMBER,...", name);
        *equals = '\0';
        values_set(workload_dimension(workload, name, error) ? shape : params, name, value);
    }
    return true;
}

/* A --set applies to each side that has the parameter; `is_taken` notes which have been. */
static bool read_side(const struct invocation *invocation, const char *operand, const struct values *settings,
                      bool is_taken[VALUES_MAX], struct point *point, struct error *error)
{
    char text[1024], *overrides = text;
    text_copy(text, sizeof text, operand + (text_starts_with(operand, "variant:") ? strlen("variant:") : 0));
    const struct workload *workload = workload_find(option_text(invocation, "workload"), error);
    *point =
        (struct point){.variant = workload ? variant_find(workload, strsep(&overrides, ":"), error) : NULL};
    if (!point->variant)
        return false;
    for (int i = 0; i < settings->count; i++)
        if (variant_parameter(point->variant, settings->items[i].name)) {
            values_set(&point->params, settings->items[i].name, settings->items[i].number);
            is_taken[i] = true;
        }
    int64_t seed = 1;
    point->pattern = workload_pattern(workload, option_text(invocation, "pattern"), error);
    if (!point->pattern || !option_integer(invocation, "seed", 0, JSON_MAX_INTEGER, &seed, error) ||
        !flags_shape(invocation, &point->shape, error) ||
        !read_overrides(overrides, workload, &point->shape, &point->params, error))
        return false;
    point->seed = (uint64_t)seed;
    cJSON *object = cJSON_CreateObject();
    point_to_json(point, object);
    bool ok = point_from_json(point, object, error);
    cJSON_Delete(object);
    return ok;
}

static bool read_live_request(const struct invocation *invocation, struct live_request *request,
                              struct error *error)
{
    struct values settings = {0};
    bool is_taken[VALUES_MAX] = {0};
    bool ok = refuse_options(invocation, TEXTS("variant", "limit"),
                             "is for the log; leave it out with --live", error) &&
              flags_settings(invocation, &settings, error);
    for (int i = 0; ok && i < 2; i++)
        ok = read_side(invocation, invocation->operands[i], &settings, is_taken, &request->points[i], error);
    for (int i = 0; ok && i < settings.count; i++)
        ok = is_taken[i] || FAIL(error, ERROR_INPUT, "neither variant has a parameter %s; see `harness list`",
                                 settings.items[i].name);
    return ok && device_id_check(request->device_id, error) &&
           option_seconds(invocation, "sample-seconds", &request->sample_seconds, error) &&
           option_seconds(invocation, "timeout", &request->timeout_seconds, error);
}

static bool diff_live(const struct invocation *invocation, double threshold, struct diff_display *display,
                      struct error *error)
{
    cJSON *command = invocation_to_json(invocation);
    struct live_request request = {
        .device_id = option_is_given(invocation, "device") ? option_text(invocation, "device") : "auto",
        .is_resident = option_is_given(invocation, "resident"),
        .threshold = threshold,
        .sample_seconds = 20,
        .timeout_seconds = 120,
        .db_path = option_text(invocation, "db"),
        .command = command,
        .labels = flags_labels(invocation)};
    cJSON *row = read_live_request(invocation, &request, error) ? live_compare(&request, error) : NULL;
    int64_t counts[VERDICT_COUNT];
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        counts[verdict] = text_equal(json_text(row, "verdict"), verdict_name(verdict));
    cJSON *summary = diff_summary(invocation->operands[0], invocation->operands[1], counts,
                                  json_number(row, "ratio"), threshold);
    bool ok = row && diff_display_row(row, display, error) && diff_display_row(summary, display, error);
    if (ok && !display->is_json)
        printf("Logged as run %s\n", short_uid(json_text(row, "run")).text);
    cJSON_Delete(summary);
    cJSON_Delete(row);
    cJSON_Delete(command);
    return ok;
}

/* Having nothing to compare is an error, so that a CI job cannot pass by mistake. */
static bool judge(const cJSON *summary, bool may_fail, struct error *error)
{
    const char *a = json_text(summary, "a"), *b = json_text(summary, "b");
    if (may_fail && json_number(summary, "broken") > 0)
        return FAIL(error, ERROR_WRONG, "points that work in %s and fail in %s: %.0f", a, b,
                    json_number(summary, "broken"));
    if (may_fail && json_number(summary, "slower") > 0)
        return FAIL(error, ERROR_WRONG, "%s is over %g%% slower than %s at %.0f of %.0f points", b,
                    json_number(summary, "threshold_percent"), a, json_number(summary, "slower"),
                    json_number(summary, "shared"));
    return json_number(summary, "shared") > 0 ||
           FAIL(error, ERROR_INPUT,
                "%s and %s share no timed point; measure both on one device, shape and pattern", a, b);
}

static bool diff(const struct invocation *invocation, struct error *error)
{
    struct diff_display display = {.is_json = option_is_given(invocation, "json"),
                                   .shows_all = text_equal(option_text(invocation, "limit"), "0")};
    double threshold = 0;
    bool ok = read_threshold(invocation, &threshold, error) &&
              (option_is_given(invocation, "live") ? diff_live : diff_logged)(invocation, threshold, &display,
                                                                              error) &&
              judge(display.summary, option_is_given(invocation, "fail-slower"), error);
    diff_display_clear(&display);
    store_close(display.store);
    return ok;
}

static const struct option options[] = {
    {"fail-slower", "PERCENT", "exit 1 if B is slower by more than this at any point, or fails where A works",
     0},
    {"threshold", "PERCENT", "changes within this count as the same (default 2)", 0},
    {"resident", NULL, "compare resident times, not the pipeline's", 0},
    {"limit", "N", "list only the N largest changes; 0 lists all (default 50; all with --json)", 0},
    OPTIONS_OF_VIEWS,
    {"live", NULL, "measure two variants now, in alternation; each is VARIANT or VARIANT:NAME=VALUE,...", 0},
    {"set", "NAME=VALUE", "live: a parameter of both", 0},
    {"pattern", "NAME", "live: the kind of input", 0},
    {"sample-seconds", "SECONDS",
     "live: the limit for sampling, which ends once the verdict is plain (default 20)", 0},
    OPTION_SEED,
    OPTION_TIMEOUT,
    OPTION_TAG,
    OPTION_NOTE,
    OPTION_JSON,
    {0},
};

const struct command diff_command = {
    .name = "diff",
    .summary = "Compare two runs, tags, commits or variants, with intervals and verdicts",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .options = options,
    .takes_shape = true,
    .run = diff,
};
