/* A queue of whole integrations, done by threads that each have an accumulator of their own.
 *
 * Any free thread takes the oldest that is waiting. With several on one card, the link stays busy while one
 * finishes. */
#pragma once

#include "harness/library/accumulator.h"

struct queue;

/* Some of the threads, which run one choice. */
struct queue_part {
    struct choice choice;
    int thread_count;
    int cores; /* which they divide between them, as OpenMP threads */
};

/* `is_cut` is as for accumulator_create. */
struct queue *queue_create(const struct queue_part *parts, int part_count, bool is_cut, struct error *error);

/* It finishes the integrations that have begun, and drops the rest. */
void queue_destroy(struct queue *queue);

bool queue_submit(struct queue *queue, struct span samples, int64_t spectra, struct span output,
                  struct error *error);

/* Submitted and not yet taken; and of those, how many from the oldest on are done. It accepts NULL. */
int64_t queue_length(struct queue *queue);
int64_t queue_ready(struct queue *queue);

/* Waits for the oldest, which must exist, and gives its output. After a failure no thread is left, and the
 * queue can only be destroyed. */
bool queue_take(struct queue *queue, void **output, struct error *error);
