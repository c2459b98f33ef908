#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/cli/output.h"
#include "harness/cli/sweep_display.h"
#include "harness/cli/tally.h"
#include "harness/report/cells.h"
#include "harness/report/run_sheets.h"
#include "harness/run/logged_sources.h"
#include "harness/store/ratio.h"
#include "harness/store/records.h"
#include "harness/store/run_search.h"
#include "harness/store/sources.h"

static void print_heading(const cJSON *run)
{
    char *command = run_command_text(run),
         *experiment = cJSON_PrintUnformatted(json_member(run, "experiment")), commit[128];
    text_format(commit, sizeof commit, "%s%s", json_text(run, "git_commit"),
                cJSON_IsTrue(json_member(run, "git_dirty")) ? " with uncommitted edits" : "");
    print_field("Run", json_text(run, "uid"));
    print_field("Tag", json_text(run, "tag"));
    print_field("Note", json_text(run, "note"));
    print_field("Command", command);
    print_field("Directory", json_text(run, "directory"));
    print_field("Experiment", experiment);
    print_field("Rerun of", json_text(run, "rerun_of"));
    print_field("Started", json_text(run, "started_at"));
    print_field("Finished", json_member(run, "finished_at") || !json_member(run, "command")
                                ? json_text(run, "finished_at")
                                : "no");
    print_field("Host", json_text(run, "host"));
    print_field("Commit", commit);
    free(experiment);
    free(command);
}

struct listing {
    struct sheet sheet;
    bool names_device;
};

static bool add_measurement(cJSON *record, void *context, struct error *error)
{
    struct listing *listing = context;
    struct sheet *sheet = &listing->sheet;
    (void)error;
    char interval[64] = "";
    if (json_member(record, "low_ms"))
        text_format(interval, sizeof interval, "%.4g to %.4g", json_number(record, "low_ms"),
                    json_number(record, "high_ms"));
    cell_text(sheet, record, "variant");
    sheet_cell(sheet, "%s", listing->names_device ? device_label(record).text : "");
    cell_values(sheet, record, "shape");
    cell_values(sheet, record, "params");
    cell_text(sheet, record, "status");
    sheet_cell(sheet, "%s", interval);
    cells_speed(sheet, record);
    sheet_cell(sheet, "%.200s", json_text(record, "message"));
    return true;
}

static bool print_measurements(struct store *store, const cJSON *run, struct error *error)
{
    struct listing listing = {.names_device =
                                  cJSON_GetArraySize(json_member(json_member(run, "totals"), "devices")) > 1};
    cells_text_columns(&listing.sheet, TEXTS("Variant", "Device", "Shape", "Parameters", "Status"));
    cells_number_columns(&listing.sheet, TEXTS("95% interval, ms", "Time, ms", "Rate", "Resident, ms"));
    sheet_text_column(&listing.sheet, "Message");
    bool ok = run_visit(store, json_text(run, "uid"), add_measurement, &listing, error);
    return print_sheet(&listing.sheet, error) && ok;
}

static void print_outcome(const cJSON *outcome)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, outcome) {
        if (row == outcome->child)
            putchar('\n');
        if (text_equal(json_text(row, "kind"), "best")) {
            print_field(cJSON_IsTrue(json_member(row, "tied")) ? "Best (a tie)" : "Best",
                        point_describe(row).text);
            print_rivals(row);
        } else if (text_equal(json_text(row, "kind"), "diff")) {
            print_field("A", point_describe(json_member(row, "a")).text);
            print_field("B", point_describe(json_member(row, "b")).text);
            print_field("B / A", ratio_describe(row).text);
            print_field("Verdict", json_text(row, "verdict"));
        }
    }
}

static bool print_whole(struct store *store, const cJSON *run, const cJSON *provenance, struct error *error)
{
    struct sheet sheet = {0};
    print_heading(run);
    sheet_of_devices(&sheet, provenance);
    if (!print_sheet(&sheet, error))
        return false;
    sheet_of_sources(&sheet, provenance);
    if (!print_sheet(&sheet, error) || !print_measurements(store, run, error))
        return false;
    print_outcome(json_member(run, "outcome"));
    return true;
}

static bool print_source(const cJSON *file, bool is_json, struct error *error)
{
    if (!is_json) {
        text_printf(stdout, "==> %s <==\n%s\n", file->string, file->valuestring);
        return true;
    }
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "source_text");
    cJSON_AddStringToObject(line, "path", file->string);
    cJSON_AddStringToObject(line, "text", file->valuestring);
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool print_sources(struct store *store, const cJSON *provenance, bool is_json, struct error *error)
{
    cJSON *printed = cJSON_CreateObject();
    bool ok = printed || FAIL_MEMORY(error);
    for (const cJSON *row = provenance->child; ok && row; row = row->next) {
        cJSON *files = sources_load(store, json_text(row, "source_hash"), error);
        ok = files != NULL;
        for (const cJSON *file = ok ? files->child : NULL; ok && file; file = file->next)
            if (!cJSON_Compare(json_member(printed, file->string), file, true)) {
                json_set(printed, file->string, cJSON_Duplicate(file, false));
                ok = print_source(file, is_json, error);
            }
        cJSON_Delete(files);
    }
    ok = ok &&
         (printed->child ||
          FAIL(error, ERROR_INPUT,
               "the log does not have this run's sources; look in its commit, which `harness show` gives"));
    cJSON_Delete(printed);
    return ok;
}

static bool show(const struct invocation *invocation, struct error *error)
{
    bool is_json = option_is_given(invocation, "json");
    struct store *store = store_open(option_text(invocation, "db"), STORE_READ, error);
    cJSON *run = store ? runs_find(store, invocation->operands[0], error) : NULL;
    cJSON *provenance = run ? runs_provenance(store, json_text(run, "uid"), error) : NULL;
    bool ok = provenance != NULL;
    if (ok && option_is_given(invocation, "output"))
        ok = logged_sources_write(store, run, provenance, option_text(invocation, "output"),
                                  is_json ? NULL : stdout, &(struct path){""}, error);
    else if (ok && option_is_given(invocation, "sources"))
        ok = print_sources(store, provenance, is_json, error);
    else if (ok && is_json)
        ok = json_print_line(stdout, run, error) &&
             run_visit(store, json_text(run, "uid"), record_print, stdout, error);
    else if (ok)
        ok = print_whole(store, run, provenance, error);
    cJSON_Delete(provenance);
    cJSON_Delete(run);
    store_close(store);
    return ok;
}

const struct command show_command = {
    .name = "show",
    .summary = "Print a run whole; ID may also be a tag, last or last~N",
    .operands = "ID",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const struct option[]){{"sources", NULL, "print the source files that it was measured with", 0},
                                {"output", "DIRECTORY", "write those files there, and replace none", 'o'},
                                OPTION_DB,
                                OPTION_JSON,
                                {0}},
    .run = show,
};
