#include "harness/cli/flags.h"
#include "harness/report/charts.h"

static bool plot(const struct invocation *invocation, struct error *error)
{
    struct view_source source;
    if (!flags_view(invocation, &source, error))
        return false;
    const char *directory =
        option_is_given(invocation, "output") ? option_text(invocation, "output") : "plots/local";
    const char *view = option_text(invocation, "view");
    int file_count = 0;
    bool ok = (directory[0] || FAIL(error, ERROR_INPUT, "--output is empty; name a directory")) &&
              (view ? charts_draw_study(&source.request, view, directory, stdout, &file_count, error)
                    : charts_draw(&source.request, directory, stdout, &file_count, error));
    results_destroy(source.results);
    if (ok && file_count == 0)
        fprintf(stderr, "the log has no such measurement yet; `harness --variant all --sweep` makes some\n");
    return ok;
}

const struct command plot_command = {
    .name = "plot",
    .summary = "Draw the log with gnuplot, as SVG and PNG",
    .options =
        (const struct option[]){
            {"output", "DIRECTORY", "where the pictures go (default plots/local)", 'o'},
            {"view", "NAME", "study or filters: the signal-processing blocks together, not a workload", 0},
            OPTIONS_OF_VIEWS,
            {0}},
    .takes_shape = true,
    .run = plot,
};
