/* A bar with the time left, on standard error when that is a terminal. */
#pragma once

#include "harness/base/common.h"

struct progress {
    int64_t total, done, skipped; /* skipped work is done, but took no time */
    double start_ms;
    bool is_shown;
    bool is_only_output; /* then a file or pipe gets a few lines in place of the bar */
};

struct progress progress_start(int64_t total);
void progress_show(struct progress *progress);

/* Takes the bar off the screen, before other output or at the end. */
void progress_hide(struct progress *progress);
