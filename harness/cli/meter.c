#include "harness/cli/meter.h"

#include "harness/base/clock.h"
#include "harness/base/ranks.h"

static const double QUIET_MS = 500;

static void show(void *context, double fraction)
{
    struct progress *progress = context;
    progress->done = (int64_t)(fraction * (double)progress->total);
    if (fraction <= 0)
        progress->start_ms = clock_now_ms();
    else if (fraction >= 1)
        progress_hide(progress);
    else if (ranks_self().rank == 0 && clock_now_ms() > progress->start_ms + QUIET_MS)
        progress_show(progress);
}

struct watcher meter_start(struct progress *progress)
{
    *progress = progress_start(100);
    return (struct watcher){show, progress};
}
