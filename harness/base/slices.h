/* What the all-pairs jobs need in order to run in slices, on one rank or several. */
#pragma once

#include "harness/base/error.h"

/* Hears how much of this rank's part is done, from 0 to 1. A 0 starts a new piece of work, and a 1 ends it.
 */
struct watcher {
    void (*notify)(void *context, double fraction);
    void *context;
};

static inline void watcher_notify(struct watcher watcher, double fraction)
{
    if (watcher.notify)
        watcher.notify(watcher.context, fraction);
}

/* Adds the ranks' arrays as 64-bit integers, and gives each rank the sum. Where all ranks but one hold zero
 * bits, that gathers values of any type exactly. */
bool share_sum(void *words, int64_t count, struct error *error);
