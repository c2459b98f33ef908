/* A progress bar in per cent, for work that reports fractions. Only rank 0 shows it. */
#pragma once

#include "harness/base/slices.h"
#include "harness/cli/progress.h"

/* Starts the bar. The caller ends it with progress_hide. */
struct watcher meter_start(struct progress *progress);
