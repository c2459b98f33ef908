#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/progress.h"
#include "harness/cli/tally.h"
#include "harness/tune/sweep.h"

struct display {
    const struct workload *workload;
    bool is_json;
    struct progress progress;
    struct tally tally;
    char device[256]; /* the one last named */
};

static void print_measurement(const struct display *display, const char *prefix, const cJSON *record)
{
    printf("%s%s: ", prefix, point_describe(record).text);
    if (status_of(record) != STATUS_OK) {
        printf("%s: %s\n", json_text(record, "status"), json_text(record, "message"));
        return;
    }
    printf("%.4g ms, %s %s/s", json_number(record, "median_ms"),
           rate_describe(json_number(record, "rate")).text, display->workload->unit);
    const cJSON *stages = json_member(record, "stages_ms"), *stage;
    cJSON_ArrayForEach (stage, stages)
        printf("%s%s %.3g%s", stage == stages->child ? " (" : ", ", stage->string, stage->valuedouble,
               stage->next ? "" : ")");
    if (json_member(record, "resident_ms"))
        printf("; resident %.4g ms", json_number(record, "resident_ms"));
    putchar('\n');
}

static bool show(const cJSON *record, bool is_old, void *context, struct error *error)
{
    struct display *display = context;
    progress_hide(&display->progress);
    tally_add(&display->tally, record);
    if (is_old && display->progress.skipped++ == 0)
        fprintf(stderr, "resuming an unfinished run; --fresh would start again\n");
    if (!is_old && display->is_json && !json_print_line(stdout, record, error))
        return false;
    if (!is_old && !display->is_json) {
        if (!text_equal(display->device, json_text(record, "device")))
            printf("On %s (%s):\n", json_text(record, "device"), json_text(record, "backend"));
        text_copy(display->device, sizeof display->device, json_text(record, "device"));
        print_measurement(display, "  ", record);
        fflush(stdout);
    }
    display->progress.done++;
    progress_show(&display->progress);
    return true;
}

static bool print_best(const struct display *display, const cJSON *records, const struct variant *variant,
                       struct error *error)
{
    const cJSON *best = NULL, *record;
    cJSON_ArrayForEach (record, records)
        if (status_of(record) == STATUS_OK && text_equal(json_text(record, "variant"), variant->name) &&
            (!best || json_number(record, "rate") > json_number(best, "rate")))
            best = record;
    if (!best)
        return true;
    if (!display->is_json) {
        print_measurement(display, "Best: ", best);
        return true;
    }
    cJSON *line = cJSON_Duplicate(best, true);
    json_set(line, "kind", cJSON_CreateString("best"));
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool sweep(const struct invocation *invocation, const struct experiment *experiment,
                  struct error *error)
{
    struct display display = {.workload = experiment->workload,
                              .is_json = option_is_given(invocation, "json"),
                              .progress = progress_start(experiment_point_count(experiment))};
    cJSON *command = invocation_to_json(invocation);
    cJSON *records = sweep_run(experiment,
                               (struct campaign_settings){.db_path = option_text(invocation, "db"),
                                                          .command = command,
                                                          .is_fresh = option_is_given(invocation, "fresh"),
                                                          .labels = flags_labels(invocation),
                                                          .listener = show,
                                                          .context = &display},
                               error);
    progress_hide(&display.progress);
    bool ok = records != NULL;
    for (int v = 0;
         ok && display.progress.total > experiment->variants.count && v < experiment->variants.count; v++)
        ok = print_best(&display, records, experiment->variants.items[v], error);
    cJSON_Delete(records);
    cJSON_Delete(command);
    return ok && tally_verdict(&display.tally, error);
}

static bool run(const struct invocation *invocation, struct error *error)
{
    struct experiment *experiment =
        flags_experiment(invocation, invocation->operand_count ? invocation->operands[0] : NULL, error);
    bool ok = experiment != NULL;
    if (ok && option_is_given(invocation, "dry-run"))
        printf(option_is_given(invocation, "json") ? "{\"kind\":\"space\",\"points\":%" PRId64 "}\n"
                                                   : "%" PRId64 " points\n",
               experiment_point_count(experiment));
    else if (ok)
        ok = sweep(invocation, experiment, error);
    experiment_destroy(experiment);
    return ok;
}

static const struct option options[] = {
    OPTION_WORKLOAD,
    {"variant", "NAME", "a variant, several with commas, or all (the default)", 0},
    {"sweep", NULL, "try several block sizes and lengths", 0},
    OPTION_SET,
    {"pattern", "NAME", "the kind of input (see `harness list`)", 0},
    OPTION_DEVICE,
    OPTION_SEED,
    {"sample-seconds", "SECONDS", "the limit for each kind of timing of a point (default 0.1)", 0},
    OPTION_TIMEOUT,
    OPTION_TAG,
    OPTION_NOTE,
    {"fresh", NULL, "do not resume an unfinished run", 0},
    {"dry-run", NULL, "check the experiment and count its points, and run nothing", 0},
    OPTION_DB,
    OPTION_JSON,
    {0},
};

const struct command run_command = {
    .name = "run",
    .summary = "Verify, time and log variants; options overrule the experiment file",
    .operands = "[EXPERIMENT.json]",
    .max_operands = 1,
    .options = options,
    .takes_shape = true,
    .run = run,
};
