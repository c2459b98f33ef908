/* The counter moves in steps, so power is taken between two of its steps. A thread watches for those, because
 * reading it is slow enough to leave the card idle. */
#include "harness/measure/energy.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "harness/base/clock.h"

static const double SETTLE_MS = 120, WINDOW_MS = 380, PATIENCE_MS = 3000;

struct watch {
    struct sensors *sensors;
    double power_w;
    atomic_bool is_done;
};

/* Waits for the counter's next step. NAN if none comes. */
static double next_step(struct sensors *sensors, double *time_ms)
{
    double before_j = sensors_energy_j(sensors), deadline_ms = clock_now_ms() + PATIENCE_MS;
    while (!isnan(before_j) && clock_now_ms() < deadline_ms) {
        usleep(200);
        double now_j = sensors_energy_j(sensors);
        *time_ms = clock_now_ms();
        if (now_j != before_j)
            return now_j;
    }
    return NAN;
}

static void *watch_counter(void *argument)
{
    struct watch *watch = argument;
    double first_ms = 0, last_ms = 0;
    usleep((useconds_t)(SETTLE_MS * 1e3));
    double first_j = next_step(watch->sensors, &first_ms);
    usleep((useconds_t)(WINDOW_MS * 1e3));
    double last_j = next_step(watch->sensors, &last_ms);
    watch->power_w = (last_j - first_j) / (last_ms - first_ms) * 1e3;
    watch->is_done = true;
    return NULL;
}

bool energy_measure(struct sensors *sensors, struct runner *runner, struct run_mode mode, cJSON *record,
                    struct error *error)
{
    struct watch watch = {.sensors = sensors};
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch_counter, &watch) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot start a thread to read the energy");
    double start_ms = clock_now_ms();
    int64_t runs = 0;
    bool ok;
    do {
        ok = runner_run(runner, mode, NULL, error);
        runs += 1 + mode.extra_runs;
    } while (ok && !watch.is_done);
    double each_ms = (clock_now_ms() - start_ms) / (double)runs;
    pthread_join(thread, NULL);
    if (ok && !(watch.power_w > 0))
        return FAIL(error, ERROR_SYSTEM, "the card's energy counter did not move");
    json_add_figure(record, "energy_j", watch.power_w * each_ms * 1e-3);
    json_add_figure(record, "power_w", watch.power_w);
    return ok;
}
