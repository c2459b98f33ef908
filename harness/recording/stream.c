#include "harness/recording/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/recording/live.h"

enum { MAPPED_BYTES = 32 << 20, BUFFERED_BYTES = 4 << 20, PIPE_BYTES = 1 << 20 };

/* A multiple of every page size, and of the largest folio of the page cache. */
enum { MAP_ALIGNMENT = 2 << 20 };

void chunk_share(struct chunk *chunk)
{
    atomic_fetch_add(&chunk->shares, 1);
}

void chunk_unshare(struct chunk *chunk)
{
    if (atomic_fetch_sub(&chunk->shares, 1) != 1)
        return;
    if (chunk->is_mapped) {
        /* Dropping the pages first is the slow part, and does not hold up other threads as munmap does. */
        madvise(chunk->data, (size_t)chunk->capacity_bytes, MADV_DONTNEED);
        munmap(chunk->data, (size_t)chunk->capacity_bytes);
    } else {
        free(chunk->data);
    }
    free(chunk);
}

static void leave_chunk(struct stream *stream)
{
    if (stream->chunk)
        chunk_release(stream->chunk);
    stream->chunk = NULL;
}

static void enter_chunk(struct stream *stream, struct chunk *chunk, uint8_t *data, int64_t capacity_bytes)
{
    leave_chunk(stream);
    chunk->stream = stream;
    chunk->data = data;
    chunk->capacity_bytes = capacity_bytes;
    chunk->holds = 1;
    atomic_init(&chunk->shares, 1);
    stream->chunk = chunk;
    stream->held_bytes += capacity_bytes;
}

const char *stream_path(const struct stream *stream)
{
    return stream->paths[stream->path_index];
}

static bool open_file(struct stream *stream, struct error *error)
{
    const char *path = stream_path(stream);
    struct stat status;
    stream->descriptor =
        text_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0)
        return FAIL(error, ERROR_INPUT, "cannot read it: %s; check the path", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return FAIL(error, ERROR_INPUT, "it is a directory; name a file");
    bool is_whole_file = S_ISREG(status.st_mode) && lseek(stream->descriptor, 0, SEEK_CUR) == 0;
    stream->file_bytes = is_whole_file ? status.st_size : -1;
    if (S_ISFIFO(status.st_mode))
        fcntl(stream->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

bool stream_open(struct stream *stream, const char *const *paths, int path_count, bool may_map, bool is_live,
                 struct error *error)
{
    *stream = (struct stream){
        .paths = paths, .path_count = path_count, .may_map = may_map, .is_live = is_live, .last_bytes = -1};
    return open_file(stream, error);
}

void stream_close(struct stream *stream)
{
    leave_chunk(stream);
    if (stream->paths && stream->descriptor >= 0)
        close(stream->descriptor);
    stream->descriptor = -1;
    stream->data = NULL;
    stream->offset = stream->size_bytes = 0;
}

bool stream_has_next_file(const struct stream *stream)
{
    return stream->path_index + 1 < stream->path_count;
}

bool stream_next_file(struct stream *stream, struct error *error)
{
    stream->passed_bytes += stream->size_bytes;
    stream_close(stream);
    stream->path_index++;
    return open_file(stream, error);
}

static bool map_more(struct stream *stream, int64_t wanted_bytes)
{
    int64_t start = stream->offset / MAP_ALIGNMENT * MAP_ALIGNMENT;
    int64_t end = min_i64(stream->file_bytes,
                          round_up(stream->offset + max_i64(wanted_bytes, MAPPED_BYTES), MAP_ALIGNMENT));
    struct chunk *chunk = calloc(1, sizeof *chunk);
    uint8_t *data = chunk
                        ? mmap(NULL, (size_t)(end - start), PROT_READ, MAP_SHARED, stream->descriptor, start)
                        : MAP_FAILED;
    if (data == MAP_FAILED) {
        free(chunk);
        return false;
    }
    madvise(data, (size_t)(end - start), MADV_SEQUENTIAL);
    chunk->is_mapped = true;
    enter_chunk(stream, chunk, data, end - start);
    stream->data = data + (stream->offset - start);
    stream->size_bytes = end - stream->offset;
    return true;
}

static int64_t room_bytes(const struct stream *stream)
{
    const struct chunk *chunk = stream->chunk;
    return chunk && !chunk->is_mapped
               ? chunk->capacity_bytes - (stream->data - chunk->data) - stream->size_bytes
               : 0;
}

/* A header may ask for much, so a buffer is never over twice the bytes that have really come. */
static bool make_room(struct stream *stream, int64_t wanted_bytes, struct error *error)
{
    int64_t capacity_bytes =
        max_i64(BUFFERED_BYTES, min_i64(wanted_bytes, 2 * (stream->passed_bytes + stream->size_bytes)));
    if (stream->file_bytes >= 0)
        capacity_bytes = min_i64(capacity_bytes, stream->file_bytes - stream->offset);
    struct chunk *chunk = calloc(1, sizeof *chunk);
    uint8_t *data = chunk ? malloc((size_t)capacity_bytes) : NULL;
    if (!data) {
        free(chunk);
        return FAIL_MEMORY(error);
    }
    if (stream->size_bytes)
        memcpy(data, stream->data, (size_t)stream->size_bytes);
    enter_chunk(stream, chunk, data, capacity_bytes);
    stream->data = data;
    return true;
}

/* After a signal, a live stream ends with what its pipe held. */
static int64_t readable_bytes(struct stream *stream)
{
    int held = 0;
    if (!stream->is_live || (live_await(stream->descriptor, INFINITY) && !live_is_stopped()))
        return INT64_MAX;
    if (stream->last_bytes < 0)
        stream->last_bytes =
            stream->file_bytes < 0 && ioctl(stream->descriptor, FIONREAD, &held) == 0 ? held : 0;
    return stream->last_bytes;
}

/* One read, of which *count is 0 at the end. */
static bool read_more(struct stream *stream, int64_t wanted_bytes, ssize_t *count, struct error *error)
{
    if (room_bytes(stream) == 0 && !make_room(stream, wanted_bytes, error))
        return false;
    uint8_t *end = stream->chunk->data + (stream->data - stream->chunk->data) + stream->size_bytes;
    size_t room = (size_t)min_i64(room_bytes(stream), readable_bytes(stream));
    *count = TEMP_FAILURE_RETRY(
        stream->file_bytes >= 0 ? pread(stream->descriptor, end, room, stream->offset + stream->size_bytes)
                                : read(stream->descriptor, end, room));
    if (*count < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot read it: %s", strerror(errno));
    stream->size_bytes += *count;
    stream->last_bytes -= stream->last_bytes > 0 ? *count : 0;
    return true;
}

bool stream_extend(struct stream *stream, int64_t wanted_bytes, struct error *error)
{
    bool is_file = stream->file_bytes >= 0;
    if (is_file)
        wanted_bytes = min_i64(wanted_bytes, stream->file_bytes - stream->offset);
    if (stream->size_bytes < wanted_bytes && is_file && stream->may_map && readable_bytes(stream) > 0)
        stream->may_map = map_more(stream, wanted_bytes); /* some file systems cannot */
    for (ssize_t count = 1; count > 0 && stream->size_bytes < wanted_bytes;)
        if (!read_more(stream, wanted_bytes, &count, error))
            return false;
    if (is_file && stream->size_bytes < wanted_bytes && stream->last_bytes < 0)
        return FAIL(error, ERROR_SYSTEM, "it shrank while it was read; check it and try again");
    return true;
}

bool stream_await(struct stream *stream, int64_t wanted_bytes, double deadline_ms)
{
    struct error repeated; /* by the next stream_peek */
    ssize_t count = stream->is_live && stream->file_bytes < 0;
    while (count > 0 && stream->size_bytes < wanted_bytes) {
        if (!live_await(stream->descriptor, deadline_ms))
            return false;
        if (!read_more(stream, wanted_bytes, &count, &repeated))
            break;
    }
    return true;
}
