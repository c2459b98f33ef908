#include "harness/cli/flags.h"
#include "harness/report/charts.h"

static bool plot(const struct invocation *invocation, struct error *error)
{
    struct view_source source;
    const char *view = option_text(invocation, "view"), *output = option_text(invocation, "output");
    const struct view_kind *kind = view ? view_find_picture(view, error) : NULL;
    if ((view && !kind) || !flags_view(invocation, &source, error))
        return false;
    struct picture_folder folder = {.directory = output ? output : "plots/local", .listing = stdout};
    bool ok = (folder.directory[0] || FAIL(error, ERROR_INPUT, "--output is empty; name a directory")) &&
              (kind ? kind->draw : charts_draw)(&source.request, &folder, error);
    results_destroy(source.results);
    if (ok && folder.file_count == 0)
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
