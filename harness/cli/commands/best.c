#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/output.h"
#include "harness/report/winners.h"
#include "harness/store/latest.h"

static bool print_json(const cJSON *winners, FILE *stream, struct error *error)
{
    (void)stream;
    return print_json_lines(winners, error);
}

static bool print_table(const cJSON *winners, FILE *stream, struct error *error)
{
    if (!winners->child)
        fprintf(stderr, "the log has no such measurement yet; `harness tune` makes some\n");
    return !winners->child || winners_print_table(winners, stream, error);
}

static const struct {
    const char *name;
    bool (*print)(const cJSON *winners, FILE *stream, struct error *error);
    bool is_for_compilers;
} FORMATS[] = {{"table", print_table, false},
               {"json", print_json, false},
               {"flags", winners_print_flags, true},
               {"header", winners_print_header, true}};

static bool best(const struct invocation *invocation, struct error *error)
{
    const char *format = option_text(invocation, "format");
    size_t f = !format && option_is_given(invocation, "json");
    while (format && f < COUNT_OF(FORMATS) && !text_equal(FORMATS[f].name, format))
        f++;
    if (f == COUNT_OF(FORMATS))
        return FAIL(error, ERROR_INPUT, "unknown format \"%s\"; use table, json, flags or header", format);
    struct filter filter;
    struct objective objective;
    if (!objective_find(option_text(invocation, "objective"), &objective, error) ||
        !flags_filter(invocation, &filter, error))
        return false;
    struct store *store = store_open(option_text(invocation, "db"), STORE_READ, error);
    cJSON *records = store ? measurements_latest(store, &filter, error) : NULL,
          *winners = records
                         ? winners_find(records, option_is_given(invocation, "objective") ? &objective : NULL)
                         : NULL;
    if (winners && FORMATS[f].is_for_compilers)
        winners_prefer_usual_pattern(winners);
    bool ok = records && (winners || FAIL_MEMORY(error)) &&
              (winners->child || objective.kind != OBJECTIVE_METRIC ||
               FAIL(error, ERROR_INPUT,
                    "unknown objective \"%s\"; use time, resident, energy or a metric that the log has",
                    objective.metric)) &&
              winners_mark_stale(store, winners, error) && FORMATS[f].print(winners, stdout, error);
    cJSON_Delete(winners);
    cJSON_Delete(records);
    store_close(store);
    return ok;
}

const struct command best_command = {
    .name = "best",
    .summary = "Print the best parameters of each variant, device and shape in the log",
    .options =
        (const struct option[]){{"format", "NAME", "table (the default), json, flags (-D) or header (C)", 0},
                                {"objective", "NAME", OBJECTIVE_HELP, 0},
                                OPTIONS_OF_SELECTIONS,
                                OPTION_JSON,
                                {0}},
    .takes_shape = true,
    .run = best,
};
