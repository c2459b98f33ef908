#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/report/view_formats.h"

static bool table(const struct invocation *invocation, struct error *error)
{
    struct view_source source;
    const struct view_kind *kind = view_find(option_text(invocation, "view"), error);
    view_printer *print = view_printer_find(
        option_is_given(invocation, "json") ? "json" : option_text(invocation, "format"), error);
    if (!kind || !print ||
        !flags_view_scope(invocation, kind->has_one_shape ? RESULTS_BEST_AT_SHAPE : RESULTS_ALL, &source,
                          error))
        return false;
    struct view view = {.rows = cJSON_CreateArray()};
    kind->fill(&source.request, &view);
    bool ok = view_is_whole(&view, error);
    if (ok && (!view.rows->child || text_equal(json_text(view.rows->child, "kind"), "published")))
        fprintf(stderr, "the log has no such measurement yet; `harness --variant all` makes some\n");
    ok = ok && print(&view, stdout, error);
    sheet_discard(&view.sheet);
    cJSON_Delete(view.rows);
    results_destroy(source.results);
    return ok;
}

const struct command table_command = {
    .name = "table",
    .summary = "Print the performance history from the log",
    .options = (const struct option[]){{"view", "NAME",
                                        "history (the default), stages, resident, shapes, scaling, peers, "
                                        "streams, counters, study, kernels or filters",
                                        0},
                                       {"format", "NAME", "markdown (the default), csv, latex or json", 0},
                                       OPTIONS_OF_VIEWS,
                                       OPTION_JSON,
                                       {0}},
    .takes_shape = true,
    .run = table,
};
