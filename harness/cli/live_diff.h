/* `diff --live`: reads its two sides, which are variants or runs, and measures them. */
#pragma once

#include "harness/cli/command.h"
#include "harness/cli/diff_display.h"

/* It opens display->store. */
bool live_diff(const struct invocation *invocation, double threshold, struct diff_display *display,
               struct error *error);
