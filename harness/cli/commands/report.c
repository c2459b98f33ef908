#include "harness/base/output.h"
#include "harness/cli/flags.h"
#include "harness/cli/progress.h"
#include "harness/report/page.h"

static void show_progress(int done, int total, void *context)
{
    struct progress *progress = context;
    progress->done = done;
    progress->total = total;
    progress_show(progress);
}

static bool write_file(struct store *store, const struct filter *filter, const char *path,
                       struct error *error)
{
    struct output output = {0};
    struct progress progress = progress_start(0);
    bool ok =
        output_open(&output, path, error) &&
        page_write(store, filter, output.file, (struct page_listener){show_progress, &progress}, error) &&
        output_commit(&output, error);
    progress_hide(&progress);
    output_discard(&output);
    if (ok && !output.is_standard)
        puts(path);
    return ok;
}

static bool report(const struct invocation *invocation, struct error *error)
{
    struct filter filter;
    const char *path =
        option_is_given(invocation, "output") ? option_text(invocation, "output") : "report.html";
    struct store *store = flags_filter(invocation, &filter, error)
                              ? store_open(option_text(invocation, "db"), STORE_READ, error)
                              : NULL;
    bool ok = store && write_file(store, &filter, path, error);
    store_close(store);
    return ok;
}

const struct command report_command = {
    .name = "report",
    .summary = "Write the log as one HTML page: tables, figures, history, source differences, provenance",
    .options = (const struct option[]){{"output", "FILE",
                                        "the page (default report.html; - is standard output)", 'o'},
                                       OPTIONS_OF_VIEWS,
                                       {0}},
    .takes_shape = true,
    .run = report,
};
