/* Runs a point's kernels on buffers that the caller holds, at any length.
 *
 * Each length has the variant's own plan, without its copies, and with the caller's buffers in place of
 * those that they fill and empty. The latest plans are kept, and all of them share their kernels and scratch
 * memory. */
#pragma once

#include "harness/plan/plan.h"

struct resident;

/* Compiles for the point's own length. It borrows the device. */
struct resident *resident_create(struct device *device, const struct point *point, struct error *error);
void resident_destroy(struct resident *resident);

/* True if the variant does its own copies, or none: it runs on the host, or streams. The buffers given to
 * resident_queue are then host memory, and the work is done when it returns. */
bool resident_is_on_host(const struct resident *resident);

bool resident_can_add(const struct resident *resident);

/* The greatest of `length`, a half of it, a quarter and so on that the variant takes; or the point's own
 * length, if that is greater. */
int64_t resident_longest(const struct resident *resident, int64_t length);

/* Queues the kernels on stream 0, with a buffer for each port. The first use of a length may compile and
 * allocate. */
bool resident_queue(struct resident *resident, int64_t length, const struct buffer *inputs,
                    const struct buffer *outputs, bool adds, struct error *error);
