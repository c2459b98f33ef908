#include "harness/apps/correlate/correlation.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "harness/library/engine.h"
#include "harness/recording/live.h"
#include "harness/workloads/xengine.h"

enum { WORKERS_MAX = 64, SLOTS_MAX = 2 * WORKERS_MAX, PROGRESS_NS = 200000000 };
enum { ROW_SPECTRA_MULTIPLE = 16 }; /* kernels read runs of time fastest in whole words of 16 bytes */
static const int64_t WORKERS_BYTES = 1ll << 30, SLOTS_BYTES = 64 << 20, NO_MORE = INT64_MAX;

/* An integration in progress. */
struct slot {
    int64_t index;
    int workers; /* that have yet to add their part */
    pthread_mutex_t adding;
    bool has_sums;
    int64_t *sums, *valid;
};

struct pipeline {
    struct correlation *correlation;
    const struct decoder *decoder;
    const struct choice *choice;
    int64_t values, baselines;
    int worker_count, slot_count;

    pthread_mutex_t lock; /* of all below, and of the recording unless it is live */
    pthread_cond_t workers_wake, writer_wakes;
    struct slot slots[SLOTS_MAX];
    int64_t opened, written; /* counts of slots */
    int64_t frontier;        /* no later than the integration of the next batch; or NO_MORE */
    struct recording_tally read;
    int ready_workers;
    double start_ms;
    struct error failure;
};

struct worker_thread {
    struct pipeline *pipeline;
    pthread_t thread;
    xengine *engine;
    struct slot *slot; /* that the engine's sum belongs to */
    struct batch batch;
    struct valid_counts valid;
    int64_t *sums;
    struct error error;
};

int64_t correlation_batch_spectra(const struct correlation *correlation, const struct decoder *decoder,
                                  bool is_on_host)
{
    struct xengine_shape whole =
        decoder_folded_shape(decoder, recording_estimate_spectra(correlation->recording));
    int64_t spectra = engine_block_spectra(&whole, is_on_host);
    if (whole.spectra > 0)
        spectra = min_i64(spectra, whole.spectra);
    int64_t span = divide_up(correlation->timeline.span, decoder->fold);
    spectra = divide_up(span, divide_up(span, spectra));
    return xengine_is_time_major(&whole) ? spectra : round_up(spectra, ROW_SPECTRA_MULTIPLE);
}

void correlation_show_progress(const struct correlation *correlation, struct recording_tally read)
{
    watcher_notify(correlation->watcher, (double)read.size_bytes / (double)max_i64(read.file_bytes, 1));
}

static bool has_failed(const struct pipeline *pipeline)
{
    return pipeline->failure.kind != ERROR_NONE;
}

/* With the lock held. */
static void fail(struct pipeline *pipeline, const struct error *error)
{
    if (!has_failed(pipeline))
        pipeline->failure = *error;
    pthread_cond_broadcast(&pipeline->workers_wake);
    pthread_cond_signal(&pipeline->writer_wakes);
}

/* A live recording has one worker, which must not hold the writer up while it waits for data. */
static void begin_reading(struct pipeline *pipeline)
{
    if (pipeline->correlation->is_live)
        pthread_mutex_unlock(&pipeline->lock);
}

static void end_reading(struct pipeline *pipeline)
{
    if (pipeline->correlation->is_live)
        pthread_mutex_lock(&pipeline->lock);
    pipeline->read = recording_tally(pipeline->correlation->recording);
}

static void move_frontier(struct pipeline *pipeline, int64_t frontier)
{
    if (frontier != pipeline->frontier)
        pthread_cond_signal(&pipeline->writer_wakes);
    pipeline->frontier = frontier;
}

/* Passes over the stripes of others, and finds the first spectrum and the end of what may go in a batch. */
static bool find_own(struct correlation *correlation, int64_t *first, int64_t *end, struct error *error)
{
    const struct stripes *stripes = &correlation->stripes;
    int64_t span = correlation->timeline.span;
    while (recording_peek(correlation->recording, first, error)) {
        if (*first == RECORDING_END)
            return true;
        int64_t stripe = stripes->count > 1 ? *first / stripes->spectra : 0;
        *end = (*first / span + 1) * span;
        if (stripes->count > 1)
            *end = min_i64(*end, (stripe + 1) * stripes->spectra);
        if (!timeline_see(&correlation->timeline, *first, *first + 1, error))
            break;
        if (stripe % stripes->count == stripes->index)
            return true;
        if (!recording_take(correlation->recording, *end, NULL, error))
            break;
    }
    return false;
}

static bool find_work(struct pipeline *pipeline, int64_t *first, int64_t *end, struct error *error)
{
    begin_reading(pipeline);
    bool ok = find_own(pipeline->correlation, first, end, error);
    end_reading(pipeline);
    if (ok)
        move_frontier(pipeline,
                      *first == RECORDING_END ? NO_MORE : *first / pipeline->correlation->timeline.span);
    return ok;
}

static bool have_values(int64_t **values, int64_t count, struct error *error)
{
    if (!*values)
        *values = allocate((size_t)count, sizeof **values, error);
    return *values != NULL;
}

static bool add_to_slot(struct worker_thread *worker, struct slot *slot)
{
    const struct pipeline *pipeline = worker->pipeline;
    const struct decoder *decoder = pipeline->decoder;
    int64_t folded_values = decoder->fold * pipeline->values;
    bool is_direct = !slot->has_sums && decoder->fold == 1;
    if (!have_values(&slot->sums, pipeline->values, &worker->error) ||
        !have_values(&slot->valid, pipeline->baselines, &worker->error) ||
        (!is_direct && !have_values(&worker->sums, folded_values, &worker->error)) ||
        !engine_check(
            xengine_read(worker->engine, is_direct ? slot->sums : worker->sums, folded_values, NULL),
            &worker->error))
        return false;
    if (!is_direct && !slot->has_sums)
        memset(slot->sums, 0, (size_t)pipeline->values * sizeof *slot->sums);
    if (!is_direct)
        decoder_add_unfolded(decoder, worker->sums, slot->sums);
    for (int64_t i = 0; i < pipeline->baselines; i++)
        slot->valid[i] = (slot->has_sums ? slot->valid[i] : 0) + worker->valid.whole +
                         (worker->valid.partial ? worker->valid.partial[i] : 0);
    slot->has_sums = true;
    free(worker->valid.partial);
    worker->valid = (struct valid_counts){0};
    return true;
}

/* It lets go of the lock meanwhile. */
static bool hand_in(struct worker_thread *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    struct slot *slot = worker->slot;
    pthread_mutex_unlock(&pipeline->lock);
    pthread_mutex_lock(&slot->adding);
    bool ok = add_to_slot(worker, slot);
    pthread_mutex_unlock(&slot->adding);
    pthread_mutex_lock(&pipeline->lock);
    worker->slot = NULL;
    if (--slot->workers == 0)
        pthread_cond_signal(&pipeline->writer_wakes);
    return ok;
}

static struct slot *slot_at(struct pipeline *pipeline, int64_t number)
{
    return &pipeline->slots[number % pipeline->slot_count];
}

/* False if the frontier's integration has no slot and none is free. */
static bool join_slot(struct worker_thread *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    if (pipeline->opened == pipeline->written ||
        slot_at(pipeline, pipeline->opened - 1)->index != pipeline->frontier) {
        if (pipeline->opened - pipeline->written == pipeline->slot_count)
            return false;
        struct slot *fresh = slot_at(pipeline, pipeline->opened++);
        fresh->index = pipeline->frontier;
        fresh->has_sums = false;
        pthread_cond_broadcast(&pipeline->workers_wake);
    }
    worker->slot = slot_at(pipeline, pipeline->opened - 1);
    worker->slot->workers++;
    return true;
}

/* It lets go of the lock once it has the batch. */
static bool do_batch(struct worker_thread *worker, int64_t first, int64_t end)
{
    struct pipeline *pipeline = worker->pipeline;
    struct correlation *correlation = pipeline->correlation;
    const struct decoder *decoder = pipeline->decoder;
    void *samples;
    int64_t room;
    if (!engine_check(xengine_buffer(worker->engine, &samples, &room), &worker->error))
        return false;
    end = min_i64(end, first + room * decoder->fold);
    begin_reading(pipeline);
    bool ok = recording_take(correlation->recording, end, &worker->batch, &worker->error);
    end_reading(pipeline);
    if (!ok)
        return false;
    move_frontier(pipeline, end / correlation->timeline.span);
    correlation->spectra += worker->batch.spectra;
    pthread_mutex_unlock(&pipeline->lock);
    const uint8_t *in_place =
        pipeline->choice->device.backend == BACKEND_CPU ? decode_in_place(decoder, &worker->batch) : NULL;
    if (!in_place)
        decode_samples(decoder, &worker->batch, samples);
    ok = decode_count_valid(decoder, &worker->batch, &worker->valid, &worker->error) &&
         engine_check(xengine_push(worker->engine, in_place ? in_place : samples,
                                   divide_up(worker->batch.spectra, decoder->fold)),
                      &worker->error);
    batch_release(&worker->batch);
    pthread_mutex_lock(&pipeline->lock);
    return ok;
}

/* With the lock held. */
static bool work(struct worker_thread *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    if (++pipeline->ready_workers == pipeline->worker_count) {
        pipeline->start_ms = clock_now_ms();
        pthread_cond_broadcast(&pipeline->workers_wake);
    }
    while (pipeline->ready_workers < pipeline->worker_count && !has_failed(pipeline))
        pthread_cond_wait(&pipeline->workers_wake, &pipeline->lock);
    bool ok = true;
    while (ok && !has_failed(pipeline)) {
        int64_t first = 0, end = 0;
        bool is_finished = worker->slot && worker->slot->index != pipeline->frontier;
        if (!is_finished && !find_work(pipeline, &first, &end, &worker->error))
            return false;
        if (worker->slot && worker->slot->index != pipeline->frontier)
            ok = hand_in(worker);
        else if (pipeline->frontier == NO_MORE)
            break;
        else if (worker->slot || join_slot(worker))
            ok = do_batch(worker, first, end);
        else
            pthread_cond_wait(&pipeline->workers_wake, &pipeline->lock);
    }
    return ok;
}

static void *run_worker(void *argument)
{
    struct worker_thread *worker = argument;
    struct pipeline *pipeline = worker->pipeline;
    omp_set_num_threads((int)divide_up(pipeline->correlation->threads, pipeline->worker_count));
    worker->engine = engine_create_chosen(pipeline->choice, &worker->error);
    pthread_mutex_lock(&pipeline->lock);
    if (!worker->engine || !work(worker))
        fail(pipeline, &worker->error);
    pthread_cond_broadcast(&pipeline->workers_wake);
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

/* Waits for the oldest slot to be complete. It is NULL at the end, and after a failure. */
static struct slot *await_slot(struct pipeline *pipeline)
{
    while (!has_failed(pipeline)) {
        struct slot *oldest =
            pipeline->written < pipeline->opened ? slot_at(pipeline, pipeline->written) : NULL;
        if (oldest ? oldest->workers == 0 && oldest->index < pipeline->frontier
                   : pipeline->frontier == NO_MORE)
            return oldest;
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + PROGRESS_NS) / 1000000000;
        until.tv_nsec = (until.tv_nsec + PROGRESS_NS) % 1000000000;
        pthread_cond_timedwait(&pipeline->writer_wakes, &pipeline->lock, &until);
        correlation_show_progress(pipeline->correlation, pipeline->read);
    }
    return NULL;
}

static void write_all(struct pipeline *pipeline)
{
    struct timeline *timeline = &pipeline->correlation->timeline;
    struct error error;
    pthread_mutex_lock(&pipeline->lock);
    for (bool is_last = false; !is_last;) {
        struct slot *slot = await_slot(pipeline);
        if (has_failed(pipeline))
            break;
        int64_t all_spectra = pipeline->read.spectra, first = slot ? slot->index * timeline->span : 0;
        is_last = !slot;
        pthread_mutex_unlock(&pipeline->lock);
        bool ok =
            slot ? timeline_add(timeline,
                                &(struct integration){first, min_i64(timeline->span, all_spectra - first),
                                                      slot->sums, slot->valid},
                                &error)
                 : timeline_finish(timeline, all_spectra, &error);
        pthread_mutex_lock(&pipeline->lock);
        pipeline->written++;
        pthread_cond_signal(&pipeline->workers_wake);
        if (!ok)
            fail(pipeline, &error);
    }
    pipeline->correlation->seconds = (clock_now_ms() - pipeline->start_ms) / 1000;
    pthread_mutex_unlock(&pipeline->lock);
}

/* A worker for each thread while they fit in memory; past that, each worker has several threads. */
static int count_workers(const struct pipeline *pipeline, int64_t output_bytes)
{
    const struct correlation *correlation = pipeline->correlation;
    if (correlation->is_live)
        return 1;
    struct xengine_shape block = xengine_shape_of(&pipeline->choice->point.shape);
    const struct device_info *device = &pipeline->choice->device;
    int64_t worker_bytes = block.spectra * xengine_spectrum_bytes(&block) + 3 * output_bytes;
    int64_t workers = min_i64(min_i64(correlation->threads, WORKERS_MAX), WORKERS_BYTES / worker_bytes);
    if (device->backend != BACKEND_CPU) /* one decodes while another waits for the device */
        workers = device->is_gpu ? max_i64(workers, worker_bytes <= 2 * WORKERS_BYTES ? 2 : 1)
                                 : min_i64(workers, 2);
    int64_t whole = divide_up(recording_estimate_spectra(correlation->recording), pipeline->decoder->fold);
    return (int)max_i64(1, whole ? min_i64(workers, divide_up(whole, block.spectra)) : workers);
}

bool correlation_run(struct correlation *correlation, const struct decoder *decoder,
                     const struct choice *choice, struct error *error)
{
    const struct xengine_shape *shape = &decoder->shape;
    int64_t output_bytes = xengine_output_bytes(shape);
    struct pipeline pipeline = {.correlation = correlation,
                                .decoder = decoder,
                                .choice = choice,
                                .values = xengine_output_values(shape),
                                .baselines = xengine_baselines(shape),
                                .slot_count = (int)max_i64(2, min_i64(SLOTS_MAX, SLOTS_BYTES / output_bytes)),
                                .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                .workers_wake = PTHREAD_COND_INITIALIZER,
                                .writer_wakes = PTHREAD_COND_INITIALIZER};
    pipeline.worker_count = count_workers(&pipeline, output_bytes);
    struct worker_thread *workers = allocate((size_t)pipeline.worker_count, sizeof *workers, error);
    if (!workers)
        return false;
    for (int i = 0; i < pipeline.slot_count; i++)
        pthread_mutex_init(&pipeline.slots[i].adding, NULL);

    int started = 0;
    pthread_mutex_lock(&pipeline.lock);
    for (; started < pipeline.worker_count; started++) {
        workers[started].pipeline = &pipeline;
        int result = pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]);
        if (result != 0) {
            FAIL(&pipeline.failure, ERROR_SYSTEM, "cannot start a thread: %s; lower OMP_NUM_THREADS",
                 strerror(result));
            break;
        }
    }
    pthread_mutex_unlock(&pipeline.lock);
    write_all(&pipeline);

    if (has_failed(&pipeline)) /* a worker may be waiting for a live source */
        live_stop();
    for (struct worker_thread *worker = workers; worker < workers + started; worker++) {
        pthread_join(worker->thread, NULL);
        xengine_destroy(worker->engine);
        batch_destroy(&worker->batch);
        free(worker->valid.partial);
        free(worker->sums);
    }
    free(workers);
    for (int i = 0; i < pipeline.slot_count; i++) {
        free(pipeline.slots[i].sums);
        free(pipeline.slots[i].valid);
    }
    if (has_failed(&pipeline))
        *error = pipeline.failure;
    return !has_failed(&pipeline);
}
