#include "harness/base/text.h"
#include "harness/cli/flags.h"

static bool print_view(struct view *view, bool is_json, struct error *error)
{
    bool ok = true;
    if (is_json) {
        const cJSON *row;
        cJSON_ArrayForEach (row, view->rows)
            ok = ok && json_print_line(stdout, row, error);
    } else if (sheet_row_count(&view->sheet) > 0) {
        printf("%s\n\n", view->caption);
        ok = sheet_finish(&view->sheet, stdout, error);
        printf("%s%s", view->footnotes[0] ? "\n" : "", view->footnotes);
    }
    return ok;
}

static bool table(const struct invocation *invocation, struct error *error)
{
    struct view_source source;
    view_function *fill = view_find(option_text(invocation, "view"), error);
    if (!fill || !flags_view(invocation, &source, error))
        return false;
    struct view view = {.rows = cJSON_CreateArray()};
    fill(&source.request, &view);
    if (!view.rows || !view.rows->child || text_equal(json_text(view.rows->child, "kind"), "published"))
        fprintf(stderr, "the log has no such measurement yet; `harness --variant all` makes some\n");
    bool ok = print_view(&view, option_is_given(invocation, "json"), error);
    sheet_discard(&view.sheet);
    cJSON_Delete(view.rows);
    results_destroy(source.results);
    return ok;
}

const struct command table_command = {
    .name = "table",
    .summary = "Print the performance history from the log",
    .options = (const struct option[]){{"view", "NAME", "history (the default), stages or shapes", 0},
                                       OPTIONS_OF_VIEWS,
                                       OPTION_JSON,
                                       {0}},
    .takes_shape = true,
    .run = table,
};
