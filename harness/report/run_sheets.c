#include "harness/report/run_sheets.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/catalog/user_workload.h"
#include "harness/report/cells.h"
#include "harness/store/run_search.h"
#include "harness/store/series.h"

static void cell_names(struct sheet *sheet, const cJSON *names, const char *plural)
{
    char text[512] = "";
    const cJSON *name;
    cJSON_ArrayForEach (name, names)
        text_list(text, sizeof text, name->valuestring);
    if (cJSON_GetArraySize(names) > 3)
        text_format(text, sizeof text, "%d %s", cJSON_GetArraySize(names), plural);
    sheet_cell(sheet, "%s", text);
}

static const char *state_of(const cJSON *run)
{
    if (text_equal(json_text(cJSON_GetArrayItem(json_member(run, "outcome"), 0), "basis"), "live"))
        return "live diff";
    return !json_member(run, "command") ? "imported" : json_member(run, "finished_at") ? "" : "unfinished";
}

void sheet_of_runs(struct sheet *sheet, const cJSON *runs, bool is_wide)
{
    cells_text_columns(sheet,
                       TEXTS("Run", "Started, UTC", "Commit", "Tag", "Workload", "Variants", "Device"));
    cells_number_columns(sheet, TEXTS("Points", "Ok"));
    cells_text_columns(sheet, TEXTS("Remarks", "Note", "Host", "Command"));
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        const cJSON *totals = json_member(run, "totals");
        cell_id(sheet, run, "uid");
        cell_time(sheet, run, "started_at");
        sheet_cell(sheet, "%s", short_commit(run).text);
        cell_text(sheet, run, "tag");
        cell_names(sheet, json_member(totals, "workloads"), "workloads");
        cell_names(sheet, json_member(totals, "variants"), "variants");
        cell_names(sheet, json_member(totals, "devices"), "devices");
        sheet_number(sheet, json_number(totals, "measurements"), 0, "");
        sheet_number(sheet, json_number(totals, "ok"), 0, "");
        sheet_cell(sheet, "%s", state_of(run));
        cell_text(sheet, run, "note");
        char *command = is_wide ? run_command_text(run) : NULL;
        sheet_cell(sheet, "%s", is_wide ? json_text(run, "host") : "");
        sheet_cell(sheet, "%s", command ? command : "");
        free(command);
    }
}

/* True for the first row with its values of these keys. `seen` is an object that starts empty. */
static bool is_first(cJSON *seen, const cJSON *row, const char *const *keys)
{
    char values[1024] = "";
    for (; *keys; keys++)
        text_append(values, sizeof values, "%s\n", json_text(row, *keys));
    return !json_member(seen, values) && cJSON_AddTrueToObject(seen, values);
}

void sheet_of_devices(struct sheet *sheet, const cJSON *provenance)
{
    const char *const *keys = TEXTS("device", "backend", "driver", "compiler", "flags");
    cells_text_columns(sheet, TEXTS("Device", "Back end", "Driver", "Compiler", "Flags"));
    cJSON *seen = cJSON_CreateObject();
    const cJSON *row;
    cJSON_ArrayForEach (row, provenance)
        if (is_first(seen, row, keys))
            for (const char *const *key = keys; *key; key++)
                cell_text(sheet, row, *key);
    cJSON_Delete(seen);
}

void sheet_of_sources(struct sheet *sheet, const cJSON *provenance)
{
    cells_text_columns(sheet, TEXTS("Workload", "Variant", "Sources", "First commit", "In this build"));
    cJSON *seen = cJSON_CreateObject();
    const cJSON *row;
    cJSON_ArrayForEach (row, provenance) {
        if (!is_first(seen, row, TEXTS("workload", "variant", "source_hash")))
            continue;
        struct digest today = source_hash_today(row);
        cell_text(sheet, row, "workload");
        cell_text(sheet, row, "variant");
        cell_text(sheet, row, "source_hash");
        sheet_cell(sheet, "%s", short_commit(row).text);
        sheet_cell(sheet, "%s",
                   !workload_is_built_in(json_text(row, "workload"))       ? ""
                   : !today.text[0]                                        ? "absent"
                   : text_equal(today.text, json_text(row, "source_hash")) ? "the same"
                                                                           : "changed");
    }
    cJSON_Delete(seen);
}

char *run_command_text(const cJSON *run)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
    char *text = NULL;
    size_t size_bytes;
    FILE *stream = open_memstream(&text, &size_bytes);
    if (!stream)
        return NULL;
    const cJSON *command = json_member(run, "command"), *item;
    fputs(command ? "harness" : "", stream);
    cJSON_ArrayForEach (item, command) {
        const char *word = cJSON_IsString(item) ? item->valuestring : "";
        const char *quote = word[0] && !word[strspn(word, plain)] ? "" : "'";
        fprintf(stream, " %s", quote);
        for (; *word; word++)
            fprintf(stream, *word == '\'' ? "%c\\''" : "%c", *word);
        fputs(quote, stream);
    }
    if (fclose(stream) == 0) {
        text_flatten(text);
        return text;
    }
    free(text);
    return NULL;
}
