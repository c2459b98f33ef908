/* Waiting for a live source, which pauses, and which a signal ends. */
#pragma once

#include "harness/base/error.h"

/* From now on, the first SIGINT or SIGTERM ends every live stream, and not the process. */
bool live_watch_signals(struct error *error);
void live_stop(void); /* as a signal would, once they are watched */
bool live_is_stopped(void);

/* Waits until the descriptor can be read or a signal has come. False if the deadline, in the time of
 * clock_now_ms, comes first. It may be INFINITY. */
bool live_await(int descriptor, double deadline_ms);
