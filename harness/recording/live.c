#include "harness/recording/live.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>

#include "harness/base/clock.h"

static atomic_bool is_stopped;
static int stop_descriptor = -1; /* it wakes a reader on another thread than the handler's */

void live_stop(void)
{
    is_stopped = stop_descriptor >= 0;
    eventfd_write(stop_descriptor, 1);
}

static void on_signal(int number)
{
    (void)number;
    live_stop();
}

bool live_watch_signals(struct error *error)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | (int)SA_RESETHAND};
    stop_descriptor = eventfd(0, EFD_CLOEXEC);
    return (stop_descriptor >= 0 && sigaction(SIGINT, &action, NULL) == 0 &&
            sigaction(SIGTERM, &action, NULL) == 0) ||
           FAIL(error, ERROR_SYSTEM, "cannot watch for signals: %s", strerror(errno));
}

bool live_is_stopped(void)
{
    return is_stopped;
}

bool live_await(int descriptor, double deadline_ms)
{
    struct pollfd watched[] = {{descriptor, POLLIN, 0}, {stop_descriptor, POLLIN, 0}};
    for (;;) {
        int wait_ms = isinf(deadline_ms) ? -1 : (int)fmax(0, ceil(deadline_ms - clock_now_ms()));
        int ready = poll(watched, COUNT_OF(watched), wait_ms);
        if (ready >= 0 || errno != EINTR)
            return ready != 0;
    }
}
