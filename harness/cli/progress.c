#include "harness/cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "harness/base/clock.h"

enum { BAR_WIDTH = 30, LINES = 5 };

struct progress progress_start(int64_t total)
{
    return (struct progress){.total = total, .start_ms = clock_now_ms()};
}

void progress_show(struct progress *progress)
{
    bool is_terminal = isatty(STDERR_FILENO);
    if (!is_terminal && progress->is_only_output && progress->done > 0 &&
        LINES * progress->done / progress->total > LINES * (progress->done - 1) / progress->total)
        fprintf(stderr, "%" PRId64 "/%" PRId64 " points\n", progress->done, progress->total);
    if (!is_terminal || progress->done >= progress->total)
        return;
    fflush(stdout);
    fputs("\r[", stderr);
    for (int i = 0; i < BAR_WIDTH; i++)
        fputc(i < BAR_WIDTH * progress->done / progress->total ? '#' : '.', stderr);
    fprintf(stderr, "] %" PRId64 "/%" PRId64, progress->done, progress->total);
    if (progress->done > progress->skipped) {
        double each_ms = (clock_now_ms() - progress->start_ms) / (double)(progress->done - progress->skipped);
        int64_t left_s = (int64_t)(each_ms * (double)(progress->total - progress->done) / 1000);
        fprintf(stderr, ", %" PRId64 ":%02d left", left_s / 60, (int)(left_s % 60));
    }
    fputs("\033[K", stderr);
    progress->is_shown = true;
}

void progress_hide(struct progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
