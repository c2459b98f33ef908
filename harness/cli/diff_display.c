#include "harness/cli/diff_display.h"

#include "harness/base/text.h"
#include "harness/cli/output.h"
#include "harness/report/cells.h"
#include "harness/report/changes.h"

enum { SOURCE_LINES_MAX = 200 };

/* The columns that say which point a row is. One that is the same in all rows becomes part of the caption. */
enum { FACET_WORKLOAD, FACET_VARIANT, FACET_DEVICE, FACET_SHAPE, FACET_PATTERN, FACET_PARAMS, FACET_COUNT };

struct facet_text {
    char text[1100];
};

static struct facet_text facet_of_side(const cJSON *side, int facet)
{
    static const char *const keys[] = {"workload", "variant", "device", "shape", "pattern", "params"};
    struct facet_text result;
    const cJSON *member = json_member(side, keys[facet]);
    text_format(result.text, sizeof result.text, "%s",
                facet == FACET_DEVICE    ? device_label(side).text
                : cJSON_IsObject(member) ? values_describe_json(member).text
                                         : json_text(side, keys[facet]));
    text_flatten(result.text);
    return result;
}

static struct facet_text facet_of(const cJSON *row, int facet)
{
    const cJSON *a = json_member(row, "a"), *b = json_member(row, "b");
    struct facet_text first = facet_of_side(a ? a : b, facet), second = facet_of_side(b ? b : a, facet);
    if (!text_equal(first.text, second.text))
        text_append(first.text, sizeof first.text, " -> %s", second.text[0] ? second.text : "none");
    return first;
}

static void add_remarks(struct sheet *sheet, const cJSON *row)
{
    const cJSON *a = json_member(row, "a"), *b = json_member(row, "b");
    char remarks[128] = "";
    if (text_equal(json_text(row, "basis"), "repeats"))
        text_format(remarks, sizeof remarks, "%.0f and %.0f repeats", json_number(a, "repeats"),
                    json_number(b, "repeats"));
    if (json_member(row, "rounds"))
        text_format(remarks, sizeof remarks, "%.0f rounds", json_number(row, "rounds"));
    if (text_equal(json_text(a, "variant"), json_text(b, "variant")) &&
        !text_equal(json_text(a, "source_hash"), json_text(b, "source_hash")))
        text_list(remarks, sizeof remarks, "sources differ");
    sheet_cell(sheet, "%s", remarks);
}

static void add_time(struct sheet *sheet, const cJSON *side)
{
    if (json_member(side, "time_ms"))
        sheet_figure(sheet, json_number(side, "time_ms"));
    else
        sheet_cell(sheet, "%s",
                   !side                                         ? "not run"
                   : text_equal(json_text(side, "status"), "ok") ? "no such time"
                                                                 : json_text(side, "status"));
}

static bool print_table(const cJSON *rows, const char *kind, const char *title,
                        const bool is_common[FACET_COUNT], struct error *error)
{
    struct sheet sheet = {0};
    bool is_shared = text_equal(kind, "diff");
    cells_text_columns(&sheet, TEXTS("Workload", "Variant", "Device", "Shape", "Pattern", "Parameters"));
    cells_number_columns(&sheet, TEXTS("A, ms", "B, ms"));
    if (is_shared) {
        sheet_number_column(&sheet, "B / A (95% interval)");
        cells_text_columns(&sheet, TEXTS("B is", "Remarks"));
    }
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        if (!text_equal(json_text(row, "kind"), kind))
            continue;
        for (int facet = 0; facet < FACET_COUNT; facet++)
            sheet_cell(&sheet, "%s", is_common[facet] ? "" : facet_of(row, facet).text);
        add_time(&sheet, json_member(row, "a"));
        add_time(&sheet, json_member(row, "b"));
        if (is_shared) {
            sheet_cell(&sheet, "%s", ratio_describe(row).text);
            cell_text(&sheet, row, "verdict");
            add_remarks(&sheet, row);
        }
    }
    if (sheet_row_count(&sheet) > 0)
        printf("\n%s", title);
    return sheet_finish(&sheet, stdout, error);
}

static void print_caption(const cJSON *rows, const cJSON *summary, bool is_common[FACET_COUNT])
{
    char common[4096] = "";
    for (int facet = 0; rows && facet < FACET_COUNT; facet++) {
        struct facet_text first = facet_of(rows->child, facet);
        const cJSON *row;
        is_common[facet] = true;
        cJSON_ArrayForEach (row, rows)
            is_common[facet] = is_common[facet] && text_equal(first.text, facet_of(row, facet).text);
        if (is_common[facet] && first.text[0])
            text_list(common, sizeof common, first.text);
    }
    text_printf(stdout, "A is %s; B is %s.\n%s%s", json_text(summary, "a"), json_text(summary, "b"), common,
                common[0] ? ":\n" : "");
}

static void print_summary(const cJSON *rows, const cJSON *summary)
{
    double shared = json_number(summary, "shared"), only_a = json_number(summary, "only_a"),
           only_b = json_number(summary, "only_b");
    printf("\n%.0f shared: %.0f faster, %.0f slower, %.0f the same within %g%%, %.0f unclear.", shared,
           json_number(summary, "faster"), json_number(summary, "slower"), json_number(summary, "same"),
           json_number(summary, "threshold_percent"), json_number(summary, "unclear"));
    if (shared > 1)
        printf(" The geometric mean of B / A is %.3f.", json_number(summary, "mean_ratio"));
    if (only_a + only_b > 0)
        printf(" %.0f only in A, %.0f only in B.", only_a, only_b);
    putchar('\n');
    if (cJSON_GetArraySize(rows) < shared + only_a + only_b)
        puts("Only the largest changes are listed; --limit 0 lists all.");
    bool has_single = false;
    const cJSON *row;
    cJSON_ArrayForEach (row, rows)
        has_single = has_single || text_equal(json_text(row, "basis"), "samples");
    if (has_single)
        puts("A point that each side measured once has an interval that leaves out drift between the two; "
             "repeat the runs under a tag, or use `diff --live`.");
}

static void print_sources(const struct diff_display *display)
{
    const cJSON *change;
    cJSON_ArrayForEach (change, display->sources)
        if (json_text(change, "diff")[0]) {
            putchar('\n');
            print_field("Sources that differ, A to B", json_text(change, "variant"));
            if (!print_lines(json_text(change, "diff"), display->shows_all ? INT_MAX : SOURCE_LINES_MAX))
                puts("More lines differ; --limit 0 lists all.");
        }
}

bool diff_display_row(const cJSON *row, void *context, struct error *error)
{
    struct diff_display *display = context;
    bool is_summary = text_equal(json_text(row, "kind"), "diff_summary");
    const cJSON *a = json_member(row, "a"), *b = json_member(row, "b");
    display->sources = display->sources ? display->sources : cJSON_CreateArray();
    if (!is_summary && display->store && a && b &&
        !changes_add_source(display->store, a, b, display->sources, error))
        return false;
    if (is_summary) {
        display->summary = cJSON_Duplicate(row, true);
        json_set(display->summary, "sources", cJSON_Duplicate(display->sources, true));
    }
    if (display->is_json)
        return json_print_line(stdout, is_summary ? display->summary : row, error);
    if (!is_summary) {
        display->rows = display->rows ? display->rows : cJSON_CreateArray();
        return cJSON_AddItemToArray(display->rows, cJSON_Duplicate(row, true)) || FAIL_MEMORY(error);
    }
    if (!display->rows)
        return true;
    bool is_common[FACET_COUNT] = {0};
    print_caption(display->rows, row, is_common);
    if (!print_table(display->rows, "diff", "", is_common, error) ||
        !print_table(display->rows, "unshared", "Not shared:\n\n", is_common, error))
        return false;
    print_sources(display);
    print_summary(display->rows, row);
    return true;
}

void diff_display_clear(struct diff_display *display)
{
    cJSON_Delete(display->rows);
    cJSON_Delete(display->summary);
    cJSON_Delete(display->sources);
    display->rows = display->summary = display->sources = NULL;
}
