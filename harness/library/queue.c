#include "harness/library/queue.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "harness/library/calls.h"

struct entry {
    struct span samples, output;
    int64_t spectra;
    bool is_done;
    struct entry *next;
};

struct queue_thread {
    struct queue *queue;
    struct choice choice;
    int openmp_threads;
    pthread_t id;
};

struct queue {
    bool is_cut;
    int64_t length;

    pthread_mutex_t lock; /* of the entries and of all below */
    pthread_cond_t submitted, finished;
    struct entry *oldest, *newest, *waiting; /* the last is the oldest that no thread has */
    bool is_closing;
    struct error failure;

    int thread_count;
    struct queue_thread threads[];
};

/* With the lock held. NULL once the queue is closing. */
static struct entry *await_entry(struct queue *queue)
{
    while (!queue->waiting && !queue->is_closing)
        pthread_cond_wait(&queue->submitted, &queue->lock);
    struct entry *entry = queue->is_closing ? NULL : queue->waiting;
    if (entry)
        queue->waiting = entry->next;
    return entry;
}

static void *work(void *argument)
{
    const struct queue_thread *thread = argument;
    struct queue *queue = thread->queue;
    struct error error;
    omp_set_num_threads(thread->openmp_threads);
    pthread_mutex_lock(&creation);
    struct accumulator *accumulator = accumulator_create(&thread->choice, queue->is_cut, &error);
    pthread_mutex_unlock(&creation);

    bool ok = accumulator != NULL;
    pthread_mutex_lock(&queue->lock);
    for (struct entry *entry; ok && (entry = await_entry(queue));) {
        pthread_mutex_unlock(&queue->lock);
        ok = accumulator_add(accumulator, entry->samples, entry->spectra, NULL, &error) &&
             accumulator_read(accumulator, entry->output, NULL, &error);
        pthread_mutex_lock(&queue->lock);
        entry->is_done = ok;
        if (entry == queue->oldest)
            pthread_cond_signal(&queue->finished);
    }
    if (!ok && queue->failure.kind == ERROR_NONE)
        queue->failure = error;
    pthread_cond_signal(&queue->finished);
    pthread_mutex_unlock(&queue->lock);

    pthread_mutex_lock(&creation);
    accumulator_destroy(accumulator);
    pthread_mutex_unlock(&creation);
    return NULL;
}

static bool start_thread(struct queue *queue, const struct queue_part *part, int index, struct error *error)
{
    struct queue_thread *thread = &queue->threads[queue->thread_count];
    *thread =
        (struct queue_thread){.queue = queue,
                              .choice = part->choice,
                              .openmp_threads = (int)max_i64(1, (part->cores + index) / part->thread_count)};
    int status = pthread_create(&thread->id, NULL, work, thread);
    queue->thread_count += status == 0;
    return status == 0 || FAIL(error, ERROR_SYSTEM, "cannot start a thread: %s", strerror(status));
}

struct queue *queue_create(const struct queue_part *parts, int part_count, bool is_cut, struct error *error)
{
    int all = 0;
    for (int i = 0; i < part_count; i++)
        all += parts[i].thread_count;
    struct queue *queue = allocate(1, sizeof *queue + (size_t)all * sizeof queue->threads[0], error);
    if (!queue)
        return NULL;
    queue->is_cut = is_cut;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->submitted, NULL);
    pthread_cond_init(&queue->finished, NULL);
    for (const struct queue_part *part = parts; part < parts + part_count; part++)
        for (int i = 0; i < part->thread_count; i++)
            if (!start_thread(queue, part, i, error)) {
                queue_destroy(queue);
                return NULL;
            }
    return queue;
}

static void stop(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_cond_broadcast(&queue->submitted);
    pthread_mutex_unlock(&queue->lock);
    while (queue->thread_count > 0)
        pthread_join(queue->threads[--queue->thread_count].id, NULL);
}

void queue_destroy(struct queue *queue)
{
    if (!queue)
        return;
    stop(queue);
    for (struct entry *entry = queue->oldest, *next; entry; entry = next) {
        next = entry->next;
        free(entry);
    }
    free(queue);
}

bool queue_submit(struct queue *queue, struct span samples, int64_t spectra, struct span output,
                  struct error *error)
{
    struct entry *entry = allocate(1, sizeof *entry, error);
    if (!entry)
        return false;
    *entry = (struct entry){.samples = samples, .output = output, .spectra = spectra};
    pthread_mutex_lock(&queue->lock);
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = entry;
    queue->newest = entry;
    if (!queue->waiting)
        queue->waiting = entry;
    pthread_cond_signal(&queue->submitted);
    pthread_mutex_unlock(&queue->lock);
    queue->length++;
    return true;
}

int64_t queue_length(struct queue *queue)
{
    return queue ? queue->length : 0;
}

int64_t queue_ready(struct queue *queue)
{
    int64_t count = 0;
    if (!queue)
        return 0;
    pthread_mutex_lock(&queue->lock);
    bool has_failed = queue->failure.kind != ERROR_NONE;
    for (const struct entry *entry = queue->oldest; entry && (entry->is_done || has_failed);
         entry = entry->next)
        count++;
    pthread_mutex_unlock(&queue->lock);
    return count;
}

bool queue_take(struct queue *queue, void **output, struct error *error)
{
    pthread_mutex_lock(&queue->lock);
    struct entry *entry = queue->oldest;
    while (!entry->is_done && queue->failure.kind == ERROR_NONE)
        pthread_cond_wait(&queue->finished, &queue->lock);
    bool ok = entry->is_done;
    if (ok)
        queue->oldest = entry->next;
    else
        *error = queue->failure;
    pthread_mutex_unlock(&queue->lock);
    if (!ok) {
        stop(queue);
        return false;
    }
    *output = entry->output.data;
    free(entry);
    queue->length--;
    return true;
}
