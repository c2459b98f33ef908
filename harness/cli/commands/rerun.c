#include <stdlib.h>

#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/diff_display.h"
#include "harness/cli/output.h"
#include "harness/cli/sweep_display.h"
#include "harness/report/changes.h"
#include "harness/run/rerun.h"

enum { WORDS_MAX = 2 * GIVEN_OPTIONS_MAX };

struct repeat {
    const struct invocation *invocation;
    struct rerun logged;

    /* A sweep is repeated from its logged experiment, anything else from its command line. */
    struct experiment *experiment;
    struct invocation repeated;
    int word_count;
    const char *words[WORDS_MAX + 16];
};

static bool parse_words(struct repeat *rerun, struct error *error)
{
    free(rerun->repeated.operands);
    return invocation_parse(&rerun->repeated, rerun->word_count, (char **)rerun->words, error);
}

/* It goes after the logged options, so that it overrules them. */
static void add_word(struct repeat *rerun, const char *word)
{
    int at = rerun->word_count++;
    for (int i = at - 1; i > 0; i--)
        at = text_equal(rerun->words[i], "--") ? i : at;
    for (int i = rerun->word_count - 1; i > at; i--)
        rerun->words[i] = rerun->words[i - 1];
    rerun->words[at] = word;
}

static void add_option(struct repeat *rerun, const char *flag, const char *value)
{
    if (value && command_has_option(rerun->repeated.command, flag + 2)) {
        add_word(rerun, flag);
        add_word(rerun, value);
    }
}

static bool prepare_command(struct repeat *rerun, struct error *error)
{
    const struct invocation *invocation = rerun->invocation;
    const struct command *command = rerun->repeated.command;
    if (!command_has_option(command, "fresh") && !option_is_given(&rerun->repeated, "live"))
        return FAIL(error, ERROR_INPUT, "that run's command, %s, does not measure; it cannot be repeated",
                    command->name);
    if (!rerun_enter(&rerun->logged, error))
        return false;
    struct run_labels labels = flags_labels(invocation);
    add_word(rerun, "--db");
    add_word(rerun, rerun->logged.store->path);
    add_option(rerun, "--device", option_text(invocation, "device"));
    add_option(rerun, "--tag", labels.tag ? labels.tag : "");
    add_option(rerun, "--note", labels.note ? labels.note : "");
    if (command_has_option(command, "fresh"))
        add_word(rerun, "--fresh");
    if (option_is_given(invocation, "json"))
        add_word(rerun, "--json");
    return parse_words(rerun, error);
}

static bool prepare_experiment(struct repeat *rerun, struct error *error)
{
    cJSON *definition = rerun_definition(&rerun->logged);
    const cJSON *culprit;
    if (flags_apply(rerun->invocation, definition, error))
        rerun->experiment = experiment_create(definition, &culprit, error);
    cJSON_Delete(definition);
    if (!rerun->experiment)
        error_prefix(error, "this build cannot repeat that run");
    return rerun->experiment != NULL;
}

static bool prepare(struct repeat *rerun, struct error *error)
{
    const cJSON *word;
    rerun->words[rerun->word_count++] = "harness";
    cJSON_ArrayForEach (word, json_member(rerun->logged.run, "command"))
        if (cJSON_IsString(word) && rerun->word_count < WORDS_MAX)
            rerun->words[rerun->word_count++] = word->valuestring;
    if (rerun->word_count == 1)
        return FAIL(error, ERROR_INPUT,
                    "the log has that run's measurements but not its command; import a whole export");
    if (!parse_words(rerun, error))
        return false;
    const char *name = rerun->repeated.command->name;
    return text_equal(name, "run") || text_equal(name, "rerun") ? prepare_experiment(rerun, error)
                                                                : prepare_command(rerun, error);
}

/* Takes `now`, a record of run/rerun.h. NULL is a failure that has set the error. */
static bool print_changes(const struct repeat *rerun, cJSON *now, struct error *error)
{
    cJSON *changes = now ? changes_between(rerun->logged.store, rerun->logged.provenance,
                                           json_member(now, "provenance"), error)
                         : NULL;
    if (changes)
        changes_add_data(rerun->logged.run, now, changes);
    bool is_json = option_is_given(rerun->invocation, "json"),
         ok = changes && (!is_json || print_json_lines(changes, error));
    if (ok && !is_json) {
        printf(changes->child ? "Since run %s, these differ:\n"
                              : "Since run %s, nothing differs in source, data, device, driver, compiler, "
                                "flags or commit.\n",
               short_uid(json_text(rerun->logged.run, "uid")).text);
        const cJSON *change;
        cJSON_ArrayForEach (change, changes) {
            char label[256], text[1024];
            text_format(label, sizeof label, "- %s%s%s", json_text(change, "what"),
                        json_member(change, "variant") ? " of "
                        : json_member(change, "path")  ? " in "
                                                       : "",
                        json_text(change, json_member(change, "path") ? "path" : "variant"));
            text_flatten(label);
            text_format(text, sizeof text, "was \"%s\", is \"%s\"", json_text(change, "then"),
                        json_text(change, "now"));
            print_field(label, text);
            print_lines(json_text(change, "diff"), INT_MAX);
        }
    }
    cJSON_Delete(changes);
    cJSON_Delete(now);
    return ok;
}

static bool compare_with(const struct repeat *rerun, const char *uid, struct error *error)
{
    struct diff_display display = {.is_json = option_is_given(rerun->invocation, "json")};
    struct diff_request request = {.threshold = DEFAULT_THRESHOLD,
                                   .limit = display.is_json ? 0 : DIFF_DEFAULT_LIMIT};
    const char *const *uids = TEXTS(json_text(rerun->logged.run, "uid"), uid);
    for (int i = 0; i < 2; i++) {
        text_copy(request.sides[i].value, sizeof request.sides[i].value, uids[i]);
        text_format(request.sides[i].label, sizeof request.sides[i].label, "run %s", short_uid(uids[i]).text);
    }
    bool has_times = json_number(json_member(rerun->logged.run, "totals"), "ok") > 0;
    const char *gap = display.is_json ? "" : "\n";
    fputs(gap, stdout);
    bool ok = print_changes(rerun, rerun_read_repeat(&rerun->logged, uid, error), error);
    if (ok && has_times) {
        fputs(gap, stdout);
        ok = diff_run(rerun->logged.store, &request, diff_display_row, &display, error);
    }
    diff_display_clear(&display);
    return ok;
}

/* A repeat that fails is compared too: what differs may be the reason. */
static bool repeat(const struct repeat *rerun, struct error *error)
{
    const struct invocation *invocation = rerun->experiment ? rerun->invocation : &rerun->repeated;
    struct run_labels labels = flags_labels(invocation);
    labels.rerun_of = json_text(rerun->logged.run, "uid");
    bool ok = rerun->experiment ? sweep_display(invocation, rerun->experiment, labels, error)
                                : invocation->command->run(invocation, error);
    if (ranks_self().rank > 0)
        return ok;
    struct error later, *report = ok ? error : &later;
    cJSON *command = invocation_to_json(invocation);
    cJSON *runs =
        run_mark_repeat(rerun->logged.store, rerun->logged.run_count, command, labels.rerun_of, report);
    cJSON_Delete(command);
    ok = runs && (!runs->child || compare_with(rerun, json_text(runs->child, "uid"), report)) && ok;
    cJSON_Delete(runs);
    return ok;
}

static bool rerun(const struct invocation *invocation, struct error *error)
{
    bool is_dry = option_is_given(invocation, "dry-run");
    struct repeat state = {.invocation = invocation};
    bool ok = rerun_open(&state.logged, option_text(invocation, "db"), is_dry ? STORE_READ : STORE_WRITE,
                         invocation->operands[0], error) &&
              prepare(&state, error);
    const char *device_id =
        state.experiment ? state.experiment->device_id : option_text(&state.repeated, "device");
    ok = ok && (is_dry ? print_changes(&state, rerun_predict(&state.logged, device_id, error), error)
                       : repeat(&state, error));
    experiment_destroy(state.experiment);
    free(state.repeated.operands);
    rerun_close(&state.logged);
    return ok;
}

const struct command rerun_command = {
    .name = "rerun",
    .summary = "Repeat a run, say what differs now, and compare the times",
    .operands = "ID",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const struct option[]){{"dry-run", NULL, "only say what differs", 0},
                                       OPTION_DEVICE,
                                       OPTION_TAG,
                                       OPTION_NOTE,
                                       OPTION_DB,
                                       OPTION_JSON,
                                       {0}},
    .run = rerun,
};
