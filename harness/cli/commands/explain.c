#include "harness/report/explain.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/store/series.h"

static bool explain(const struct invocation *invocation, struct error *error)
{
    struct filter filter;
    if (!flags_filter(invocation, &filter, error))
        return false;
    if (invocation->operand_count == 0 && !option_is_given(invocation, "variant"))
        return FAIL(error, ERROR_INPUT, "a variant is missing; use `harness explain VARIANT`");
    if (invocation->operand_count > 0 && !text_equal(invocation->operands[0], "all"))
        text_append(filter.variants, sizeof filter.variants, ",%s", invocation->operands[0]);
    struct store *store = store_open(option_text(invocation, "db"), STORE_READ, error);
    cJSON *all_series = store ? series_main(store, &filter, MOST_POINTS, error) : NULL;
    bool ok = all_series != NULL;
    int count = 0;
    for (const cJSON *series = ok ? all_series->child : NULL; ok && series; series = series->next) {
        cJSON *explanation;
        ok = explain_series(store, series, &explanation, error);
        if (ok && explanation && option_is_given(invocation, "json")) {
            ok = json_print_line(stdout, explanation, error);
        } else if (ok && explanation) {
            fputs(count ? "\n" : "", stdout);
            ok = explanation_print(explanation, stdout, error);
        }
        count += explanation != NULL;
        cJSON_Delete(explanation);
    }
    cJSON_Delete(all_series);
    store_close(store);
    const char *name =
        invocation->operand_count ? invocation->operands[0] : option_text(invocation, "variant");
    return ok && (count > 0 || FAIL(error, ERROR_INPUT,
                                    "the log has no such measurement of %s; see `harness history`, or make "
                                    "some with `harness --variant %s --sweep`",
                                    name, name));
}

const struct command explain_command = {
    .name = "explain",
    .summary = "Say what binds a variant, how far it is from that ceiling, and which parameters matter",
    .operands = "[VARIANT]",
    .max_operands = 1,
    .options = (const struct option[]){OPTIONS_OF_VIEWS, OPTION_JSON, {0}},
    .takes_shape = true,
    .run = explain,
};
