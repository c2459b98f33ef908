/* One thread feeds the device from the front of the stream, while the others correlate from its back. At most
 * one integration is shared, where they meet: the host's sums for it are added to the device's at the end. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "variants/xengine/balance.h"
#include "variants/xengine/feeder.h"
#include "variants/xengine/fused.h"
#include "variants/xengine/host.h"

enum { STREAM_PIECES_MIN = 8 }; /* so that a short stream is shared too */

static const struct parameter piece_mib = {
    "piece_mib", "the most input copied at a time, in MiB", 16, CHOICES(1, 4, 16, 64, 256), {0}};

struct hybrid {
    struct feeder feeder;
    struct host_correlator correlator;
    struct balance balance;
    void *unfinished; /* the host's sums for an integration whose start it has not reached */
};

struct run {
    struct hybrid *hybrid;
    struct runner *runner;
    pthread_mutex_t lock; /* of the balance */
};

static bool take_for_device(struct run *run)
{
    pthread_mutex_lock(&run->lock);
    bool is_taken = balance_take_for_device(&run->hybrid->balance) > 0;
    pthread_mutex_unlock(&run->lock);
    return is_taken;
}

/* Piece 0 is taken already. */
static void *feed_device(void *argument)
{
    struct run *run = argument;
    const struct feeder *feeder = &run->hybrid->feeder;
    double start_ms = clock_now_ms();
    int64_t queued = 0;
    feeder_queue(feeder, run->runner, queued++);
    for (int64_t done = 0; done < queued; done++) {
        while (queued < done + FEEDER_SLOTS && take_for_device(run))
            feeder_queue(feeder, run->runner, queued++);
        feeder_wait(run->runner, done);
        pthread_mutex_lock(&run->lock);
        balance_note_device(&run->hybrid->balance, clock_now_ms() - start_ms);
        pthread_mutex_unlock(&run->lock);
    }
    feeder_end(feeder, run->runner, queued);
    return NULL;
}

/* Correlates the pieces before `*end`, back to `first` or to the edge of an integration, and moves `*end`
 * there. */
static bool correlate_backwards(struct run *run, int64_t first, int64_t *end, struct error *error)
{
    struct hybrid *hybrid = run->hybrid;
    const struct cut *cut = &hybrid->feeder.cut;
    int64_t each = cut->integration_pieces, result_bytes = xengine_output_bytes(&cut->shape);
    int64_t whole = *end % each == 0 ? (*end - first) / each : 0;
    int64_t start = whole ? *end - whole * each : max_i64(first, (*end - 1) / each * each);
    void *output = (char *)run->runner->outputs[0] + start / each * result_bytes;
    struct host_batch batch = {.input = (const uint8_t *)run->runner->inputs[0] +
                                        cut_first_spectrum(cut, start) * xengine_spectrum_bytes(&cut->shape),
                               .spectra =
                                   whole ? cut->shape.spectra
                                         : cut_first_spectrum(cut, *end) - cut_first_spectrum(cut, start),
                               .integrations = max_i64(whole, 1),
                               .output = whole ? output : hybrid->unfinished,
                               .adds = *end % each != 0};
    *end = start;
    if (!host_correlate(&hybrid->correlator, &batch, error))
        return false;
    if (!whole && start % each == 0)
        memcpy(output, hybrid->unfinished, (size_t)result_bytes);
    return true;
}

static bool work_on_host(struct run *run, int64_t count, int64_t first, struct error *error)
{
    struct balance *balance = &run->hybrid->balance;
    while (count > 0) {
        double start_ms = clock_now_ms();
        for (int64_t end = first + count; end > first;)
            if (!correlate_backwards(run, first, &end, error))
                return false;
        pthread_mutex_lock(&run->lock);
        balance_note_host(balance, count, clock_now_ms() - start_ms);
        count = balance_take_for_host(balance);
        first = balance->back;
        pthread_mutex_unlock(&run->lock);
    }
    return true;
}

static void join_sums(const struct hybrid *hybrid, char *outputs)
{
    const struct cut *cut = &hybrid->feeder.cut;
    int64_t meeting = hybrid->balance.back;
    if (meeting % cut->integration_pieces != 0)
        xengine_add_output(&cut->shape, hybrid->unfinished,
                           outputs + meeting / cut->integration_pieces * xengine_output_bytes(&cut->shape));
}

static bool correlate(struct runner *runner, void *state, struct error *error)
{
    struct hybrid *hybrid = state;
    const struct cut *cut = &hybrid->feeder.cut;
    if (!hybrid->unfinished)
        hybrid->unfinished = allocate(1, (size_t)xengine_output_bytes(&cut->shape), error);
    if (!hybrid->unfinished)
        return false;

    /* Each side has its first pieces before either starts. */
    balance_start(&hybrid->balance, xengine_integrations(&runner->plan->shape) * cut->integration_pieces);
    balance_take_for_device(&hybrid->balance);
    int64_t count = balance_take_for_host(&hybrid->balance), first = hybrid->balance.back;

    struct run run = {hybrid, runner, PTHREAD_MUTEX_INITIALIZER};
    pthread_t thread;
    int status = pthread_create(&thread, NULL, feed_device, &run);
    if (status != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot start a thread: %s; use fewer threads", strerror(status));
    bool ok = work_on_host(&run, count, first, error);
    pthread_join(thread, NULL);
    ok = ok && device_finish(runner->device, error);
    if (ok)
        join_sums(hybrid, runner->outputs[0]);
    return ok;
}

static void release(void *state)
{
    struct hybrid *hybrid = state;
    feeder_release(&hybrid->feeder);
    host_correlator_release(&hybrid->correlator);
    free(hybrid->unfinished);
}

static struct cut cut_of(const struct plan *plan)
{
    struct cut cut = {.shape = xengine_shape_of(&plan->shape)};
    int64_t piece_bytes =
        min_i64(plan_value(plan, "piece_mib") << 20, plan->footprint.input_bytes[0] / STREAM_PIECES_MIN);
    int64_t most_spectra = xengine_is_time_major(&cut.shape)
                               ? max_i64(1, piece_bytes / xengine_spectrum_bytes(&cut.shape))
                               : cut.shape.spectra;
    cut.piece_spectra = divide_up(cut.shape.spectra, divide_up(cut.shape.spectra, most_spectra));
    cut.integration_pieces = divide_up(cut.shape.spectra, cut.piece_spectra);
    return cut;
}

static void describe(struct plan *plan)
{
    struct host_settings settings;
    struct hybrid *hybrid =
        host_read_settings(plan, &settings) ? plan_state(plan, sizeof *hybrid, release) : NULL;
    if (!hybrid)
        return;
    struct cut cut = cut_of(plan);
    settings.threads -= settings.threads > 1; /* one feeds the device */
    hybrid->correlator = host_correlator_of(&cut.shape, &settings);
    plan->is_pinned = plan->is_streamed = true;
    feeder_describe(&hybrid->feeder, plan, &cut);
    plan_call(plan, correlate);
}

const struct variant xengine_hybrid = {
    .workload = &xengine_workload,
    .name = "hybrid",
    .idea = "Host and device share the stream, to pass the link",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&fused_block_size, &fused_blocks_per_unit, &piece_mib, HOST_PARAMETERS),
    .describe = describe,
};
