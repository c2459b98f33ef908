/* The bytes of files or pipes, one after another, seen in place: files are mapped, and pipes are buffered.
 *
 * The bytes lie in chunks. A chunk lives while the stream is in it or somebody has a claim on it, so memory
 * follows the work in progress and not the size of the file. */
#pragma once

#include <stdatomic.h>

#include "harness/base/error.h"

struct stream;

struct chunk {
    struct stream *stream;
    uint8_t *data;
    int64_t capacity_bytes;
    bool is_mapped;
    int64_t holds;     /* claims of the thread that is reading; together they are one share */
    atomic_int shares; /* claims that any thread may give up */
};

struct stream {
    const char *const *paths; /* "-" is standard input */
    int path_count, path_index;
    bool may_map;
    bool is_live;       /* see live.h */
    int64_t last_bytes; /* that may still be read after a signal; -1 before */
    int descriptor;
    int64_t file_bytes; /* or -1 for a pipe */
    int64_t offset;     /* in this file */
    int64_t passed_bytes, held_bytes;
    struct chunk *chunk;
    const uint8_t *data; /* at the offset */
    int64_t size_bytes;  /* that can be seen there */
};

/* Opens the first file. The paths are borrowed. */
bool stream_open(struct stream *stream, const char *const *paths, int path_count, bool may_map, bool is_live,
                 struct error *error);
void stream_close(struct stream *stream);

const char *stream_path(const struct stream *stream);
bool stream_has_next_file(const struct stream *stream);
bool stream_next_file(struct stream *stream, struct error *error);

bool stream_extend(struct stream *stream, int64_t wanted_bytes, struct error *error);

/* Makes stream->size_bytes at least wanted_bytes, unless the file ends first. */
static inline bool stream_peek(struct stream *stream, int64_t wanted_bytes, struct error *error)
{
    return stream->size_bytes >= wanted_bytes || stream_extend(stream, wanted_bytes, error);
}

/* False if a live source has not given that many bytes by the deadline, in the time of clock_now_ms. */
bool stream_await(struct stream *stream, int64_t wanted_bytes, double deadline_ms);

/* Moves past bytes that can be seen. */
static inline void stream_skip(struct stream *stream, int64_t size_bytes)
{
    stream->data += size_bytes;
    stream->size_bytes -= size_bytes;
    stream->offset += size_bytes;
    stream->passed_bytes += size_bytes;
}

void chunk_share(struct chunk *chunk);
void chunk_unshare(struct chunk *chunk);

/* Keeps a chunk that is held already, such as the stream's own. */
static inline struct chunk *chunk_hold(struct chunk *chunk)
{
    chunk->holds++;
    return chunk;
}

static inline void chunk_release(struct chunk *chunk)
{
    if (--chunk->holds == 0) {
        chunk->stream->held_bytes -= chunk->capacity_bytes;
        chunk_unshare(chunk);
    }
}
