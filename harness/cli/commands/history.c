#include <ctype.h>
#include <string.h>

#include "harness/base/date.h"
#include "harness/cli/flags.h"
#include "harness/cli/output.h"
#include "harness/report/cells.h"
#include "harness/report/run_sheets.h"
#include "harness/report/timeline.h"
#include "harness/store/run_search.h"
#include "harness/store/series.h"

/* The log's times compare as text, so a date must be the beginning of one. */
static bool read_date(const struct invocation *invocation, const char *name, const char **date,
                      struct error *error)
{
    char whole[] = "0000-01-01T00:00:00.000Z";
    const char *text = *date = option_text(invocation, name);
    size_t length = text ? strlen(text) : 0;
    bool ok = length && length < sizeof whole && length != 13 && strchr("-T:.Z", whole[length]);
    for (size_t i = 0; ok && i < length; whole[i] = text[i], i++)
        ok = isdigit(whole[i]) ? isdigit((unsigned char)text[i]) : text[i] == whole[i];
    return !text || (ok && date_parse(whole, &(struct date){0})) ||
           FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give a UTC date as 2025-03-31 or 2025-03-31T14:30", name,
                text);
}

static bool print_runs(struct store *store, const struct filter *filter, int64_t limit, bool is_json,
                       struct error *error)
{
    cJSON *runs = runs_list(store, filter, limit ? limit + 1 : 0, error);
    if (!runs)
        return false;
    bool has_more = limit && cJSON_GetArraySize(runs) > limit;
    if (has_more)
        cJSON_DeleteItemFromArray(runs, (int)limit);
    struct sheet sheet = {0};
    if (!is_json)
        sheet_of_runs(&sheet, runs, false);
    bool ok = is_json ? print_json_lines(runs, error) : sheet_finish(&sheet, stdout, error);
    fflush(stdout);
    if (has_more || !runs->child)
        fputs(has_more ? "there are older runs; --limit 0 lists all\n" : "the log has no such run\n", stderr);
    cJSON_Delete(runs);
    return ok;
}

static bool print_timeline(const cJSON *rows, struct error *error)
{
    struct sheet sheet = {0};
    const cJSON *row;
    timeline_add_columns(&sheet);
    cJSON_ArrayForEach (row, rows)
        timeline_add_cells(&sheet, row);
    if (rows->child)
        printf("\n%s, by commit:\n", series_label(rows->child).text);
    return print_sheet(&sheet, error);
}

static bool print_timelines(struct store *store, const struct filter *filter, int64_t limit, bool is_json,
                            struct error *error)
{
    cJSON *all_series = series_main(store, filter, MOST_RUNS, error);
    bool ok = all_series != NULL;
    for (const cJSON *series = ok ? all_series->child : NULL; ok && series; series = series->next) {
        cJSON *rows = timeline_load(store, series, filter, limit, error);
        ok = rows && (is_json ? print_json_lines(rows, error) : print_timeline(rows, error));
        cJSON_Delete(rows);
    }
    cJSON_Delete(all_series);
    return ok;
}

static bool history(const struct invocation *invocation, struct error *error)
{
    struct filter filter;
    int64_t limit = 20;
    if (!flags_filter(invocation, &filter, error) || !read_date(invocation, "since", &filter.since, error) ||
        !read_date(invocation, "until", &filter.until, error) ||
        !option_integer(invocation, "limit", 0, INT32_MAX - 1, &limit, error))
        return false;
    filter.tag = option_text(invocation, "tag");
    filter.commit = option_text(invocation, "commit");
    bool is_json = option_is_given(invocation, "json");
    struct store *store = store_open(option_text(invocation, "db"), STORE_READ, error);
    bool ok =
        store && print_runs(store, &filter, limit, is_json, error) &&
        (!option_is_given(invocation, "variant") || print_timelines(store, &filter, limit, is_json, error));
    store_close(store);
    return ok;
}

static const struct option options[] = {
    OPTIONS_OF_VIEWS,
    {"tag", "NAME", "only runs with this tag", 0},
    {"commit", "HASH", "only runs of commits that begin so", 0},
    {"since", "DATE", "only from this UTC date or time on", 0},
    {"until", "DATE", "only up to and including this one", 0},
    {"limit", "N", "only the newest N runs and commits; 0 for all (default 20)", 0},
    OPTION_JSON,
    {0},
};

const struct command history_command = {
    .name = "history",
    .summary = "List runs; with --variant, also its speed commit by commit",
    .options = options,
    .takes_shape = true,
    .run = history,
};
