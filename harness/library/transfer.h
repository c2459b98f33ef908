/* Moves a caller's host memory to and from a device at the link's speed.
 *
 * Pinned memory is copied directly. Pageable memory goes through a ring of pinned chunks, which the host's
 * threads fill or empty while the link moves the others. Short writes that follow each other share a chunk.
 * It uses stream 1, and the events below TRANSFER_EVENTS. */
#pragma once

#include "harness/device/device.h"

/* The ring is larger than the cores' own caches, because the link is half as fast on memory that they hold.
 */
enum { TRANSFER_STREAM = 1, TRANSFER_CHUNKS = 16, TRANSFER_EVENTS = TRANSFER_CHUNKS + 1 };

/* To begin, set the device and zero the rest. */
struct transfer {
    struct device *device;
    struct host_memory chunks[TRANSFER_CHUNKS]; /* each is allocated at its first use */
    int chunk;                                  /* the one being filled */
    int64_t held_bytes;                         /* in it */
    const struct buffer *to;                    /* and where they go */
    int64_t to_offset;
    bool has_sent;     /* since the latest transfer_join */
    bool reads_source; /* a copy from the caller's own memory may be under way */
};

void transfer_release(struct transfer *transfer);

/* Queues a copy. Until transfer_join, all go to one buffer. */
bool transfer_in(struct transfer *transfer, const struct buffer *to, int64_t offset, const void *from,
                 int64_t size_bytes, bool is_pinned, struct error *error);

/* Makes stream 0 wait for all of those copies. */
void transfer_join(struct transfer *transfer);

/* Waits until the memory that they came from is free for reuse. */
void transfer_free_source(struct transfer *transfer);

/* Copies from the start of a buffer, after the work on stream 0, and waits. Copies in must have been joined.
 */
bool transfer_out(struct transfer *transfer, void *to, const struct buffer *from, int64_t size_bytes,
                  bool is_pinned, struct error *error);
