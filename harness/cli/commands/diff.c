#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/diff_display.h"
#include "harness/cli/flags.h"
#include "harness/cli/live_diff.h"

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

static bool diff_logged(const struct invocation *invocation, double threshold, struct diff_display *display,
                        struct error *error)
{
    struct diff_request request = {.is_resident = option_is_given(invocation, "resident"),
                                   .threshold = threshold,
                                   .limit = display->is_json ? 0 : DIFF_DEFAULT_LIMIT};
    for (const char *const *name =
             TEXTS("set", "pattern", "seed", "sample-seconds", "timeout", "tag", "note");
         *name; name++)
        if (option_is_given(invocation, *name))
            return FAIL(error, ERROR_INPUT, "--%s is for measuring; add --live, or leave it out", *name);
    if (!option_integer(invocation, "limit", 0, INT32_MAX, &request.limit, error) ||
        !flags_filter(invocation, &request.filter, error))
        return false;
    struct store *store = display->store = store_open(option_text(invocation, "db"), STORE_READ, error);
    return store && selection_find(store, invocation->operands[0], &request.sides[0], error) &&
           selection_find(store, invocation->operands[1], &request.sides[1], error) &&
           diff_run(store, &request, diff_display_row, display, error);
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
              (option_is_given(invocation, "live") ? live_diff : diff_logged)(invocation, threshold, &display,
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
    {"live", NULL,
     "measure now, in alternation: two runs' logged sources, or two of VARIANT[:NAME=VALUE,...]", 0},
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
