#include "harness/cli/sweep_display.h"

#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/progress.h"
#include "harness/cli/tally.h"
#include "harness/report/counters.h"
#include "harness/report/metrics.h"
#include "harness/report/view_formats.h"
#include "harness/run/leaders.h"
#include "harness/run/sweep.h"
#include "harness/store/records.h"
#include "harness/store/run_search.h"

struct display {
    const struct workload *workload;
    bool is_json, is_quiet, names_workloads;
    struct progress progress;
    struct tally tally;
    char device[256]; /* the one last named */
};

static void print_measurement(const struct display *display, const char *prefix, const cJSON *record)
{
    printf("%s%s: ", prefix, point_describe(record).text);
    if (status_of(record) != STATUS_OK) {
        text_printf(stdout, "%s: %s\n", json_text(record, "status"), json_text(record, "message"));
        return;
    }
    printf("%.4g ms, %s %s/s", json_number(record, "median_ms"),
           rate_describe(json_number(record, "rate")).text, display->workload->unit);
    const cJSON *stages = json_member(record, "stages_ms"), *stage;
    cJSON_ArrayForEach (stage, stages)
        text_printf(stdout, "%s%s %.3g%s", stage == stages->child ? " (" : ", ", stage->string,
                    stage->valuedouble, stage->next ? "" : ")");
    fputs(metrics_describe(record, "; ").text, stdout);
    if (json_member(record, "resident_ms"))
        printf("; resident %.4g ms", json_number(record, "resident_ms"));
    if (json_member(record, "relative_error"))
        printf("; relative error %.2g", json_number(record, "relative_error"));
    putchar('\n');
    counters_print_lines(record, stdout);
}

static bool show(const cJSON *record, bool is_old, void *context, struct error *error)
{
    struct display *display = context;
    progress_hide(&display->progress);
    tally_add(&display->tally, record);
    if (is_old && display->progress.skipped++ == 0 && display->progress.done == 0)
        fprintf(stderr, "resuming an unfinished run; --fresh would start again\n");
    bool is_printed = !is_old && !(display->is_quiet && status_of(record) <= STATUS_UNSUPPORTED);
    if (is_printed && display->is_json && !json_print_line(stdout, record, error))
        return false;
    if (is_printed && !display->is_json) {
        if (!text_equal(display->device, json_text(record, "device")))
            text_printf(stdout, "On %s (%s):\n", json_text(record, "device"), json_text(record, "backend"));
        text_copy(display->device, sizeof display->device, json_text(record, "device"));
        char prefix[96] = "  ";
        if (display->names_workloads) {
            display->workload = workload_find(json_text(record, "workload"), error);
            text_append(prefix, sizeof prefix, "%s ", display->workload->name);
        }
        print_measurement(display, prefix, record);
        fflush(stdout);
    }
    display->progress.done++;
    progress_show(&display->progress);
    return true;
}

void print_rivals(const cJSON *best)
{
    const cJSON *rival;
    cJSON_ArrayForEach (rival, json_member(best, "rivals"))
        printf("  Measured again, it %s %s, which takes %s times as long\n",
               text_equal(json_text(rival, "verdict"), verdict_name(VERDICT_SLOWER)) ? "beats" : "ties with",
               values_describe_json(json_member(rival, "params")).text, ratio_describe(rival).text);
}

static bool print_best(cJSON *best, void *context, struct error *error)
{
    const struct display *display = context;
    if (json_member(best, "unconfirmed"))
        text_printf(stderr, "the leaders of %s could not be measured again: %s\n", json_text(best, "variant"),
                    json_text(best, "unconfirmed"));
    if (display->is_quiet)
        return true;
    if (display->is_json)
        return json_print_line(stdout, best, error);
    print_measurement(display, cJSON_IsTrue(json_member(best, "tied")) ? "Best (a tie): " : "Best: ", best);
    print_rivals(best);
    fflush(stdout);
    return true;
}

static bool print_table(const struct display *display, const struct experiment *experiment,
                        const char *db_path, struct error *error)
{
    const char *name = json_text(experiment->definition, "table");
    const struct view_kind *kind = name[0] ? view_find(name, error) : NULL;
    struct results *results = kind ? results_load(db_path, experiment->workload, error) : NULL;
    if (!results)
        return !name[0];
    struct view view = {.rows = cJSON_CreateArray()};
    kind->fill(&(struct view_request){.results = results,
                                      .shape = experiment->steps
                                                   ? experiment->shapes[experiment->shape_count - 1]
                                                   : results_main_shape(results),
                                      .db_path = db_path},
               &view);
    bool ok = view_is_whole(&view, error) &&
              view_printer_find(display->is_json ? "json" : NULL, error)(&view, stdout, error);
    sheet_discard(&view.sheet);
    cJSON_Delete(view.rows);
    results_destroy(results);
    return ok;
}

bool sweep_display(const struct invocation *invocation, const struct experiment *experiment,
                   struct run_labels labels, struct error *error)
{
    struct display display = {.workload = experiment->workload,
                              .is_json = option_is_given(invocation, "json"),
                              .is_quiet = option_is_given(invocation, "quiet"),
                              .names_workloads = experiment->part_count > 0,
                              .progress = progress_start(experiment_point_count(experiment))};
    for (int v = 0; experiment->steps && ranks_self().rank == 0 && v < experiment->variants.count; v++)
        if (!spec_is_verified(spec_of(experiment->variants.items[v])))
            text_printf(stderr, "warning: %s has no reference, so its points are logged as unverified\n",
                        spec_of(experiment->variants.items[v])->path);
    display.progress.is_only_output = display.is_quiet;
    cJSON *command = invocation_to_json(invocation);
    struct recorder_settings settings = {.db_path = option_text(invocation, "db"),
                                         .command = command,
                                         .is_fresh = option_is_given(invocation, "fresh") || labels.rerun_of,
                                         .labels = labels,
                                         .listener = show,
                                         .context = &display};
    cJSON *records = sweep_run(experiment, settings, error);
    if (ranks_self().rank > 0) {
        bool has_served = records != NULL;
        cJSON_Delete(records);
        cJSON_Delete(command);
        return has_served;
    }
    progress_hide(&display.progress);
    bool ok =
        records && (display.names_workloads || display.progress.total <= experiment->variants.count ||
                    leaders_name_winners(experiment, records, settings.db_path, print_best, &display, error));
    ok = ok && print_table(&display, experiment, settings.db_path, error);
    if (ok && !display.is_json && display.tally.counts[STATUS_OK] > 0)
        printf("Logged as run %s\n", short_uid(json_text(records->child, "run")).text);
    cJSON_Delete(records);
    cJSON_Delete(command);
    return ok && tally_verdict(&display.tally, error);
}
