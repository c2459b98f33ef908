#include "harness/library/transfer.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

enum {
    CHUNK_BYTES = 2 << 20,
    PIECE_BYTES = 64 << 10,  /* what a thread copies at a time */
    SHORT_BYTES = 256 << 10, /* less is sooner copied by one thread than shared out, or waited for */
};
enum { CHUNK_MOVED = 0, ALL_SENT = TRANSFER_CHUNKS }; /* events; the first is one for each chunk */

/* Writes past the caches, so that the link need not fetch the lines from a core. `to` is aligned. */
static void copy_for_link(uint8_t *to, const uint8_t *from, int64_t size_bytes)
{
    int64_t done = 0;
#ifdef __x86_64__
    for (; done + 16 <= size_bytes; done += 16)
        _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
    _mm_sfence();
#endif
    memcpy(to + done, from + done, (size_t)(size_bytes - done));
}

static void copy_threaded(void *to, const void *from, int64_t size_bytes)
{
    if (size_bytes < SHORT_BYTES) {
        memcpy(to, from, (size_t)size_bytes);
        return;
    }
#pragma omp parallel for
    for (int64_t at = 0; at < size_bytes; at += PIECE_BYTES)
        memcpy((char *)to + at, (const char *)from + at, (size_t)min_i64(PIECE_BYTES, size_bytes - at));
}

static bool is_host(const struct transfer *transfer)
{
    return device_describe(transfer->device)->backend == BACKEND_CPU;
}

static bool have_chunks(struct transfer *transfer, int first, int64_t count, struct error *error)
{
    for (int i = 0; i < min_i64(count, TRANSFER_CHUNKS); i++) {
        struct host_memory *chunk = &transfer->chunks[(first + i) % TRANSFER_CHUNKS];
        if (!chunk->data && !device_allocate_host(transfer->device, CHUNK_BYTES, true, chunk, error))
            return false;
    }
    return true;
}

void transfer_release(struct transfer *transfer)
{
    for (int i = 0; i < TRANSFER_CHUNKS; i++)
        device_free_host(transfer->device, &transfer->chunks[i]);
}

static void send_chunk(struct transfer *transfer)
{
    if (transfer->held_bytes == 0)
        return;
    device_upload(transfer->device, TRANSFER_STREAM, transfer->to, transfer->to_offset,
                  transfer->chunks[transfer->chunk].data, transfer->held_bytes);
    device_record(transfer->device, TRANSFER_STREAM, CHUNK_MOVED + transfer->chunk);
    transfer->chunk = (transfer->chunk + 1) % TRANSFER_CHUNKS;
    transfer->to_offset += transfer->held_bytes;
    transfer->held_bytes = 0;
    transfer->has_sent = true;
}

/* One long copy through the ring. The calling thread alone drives the device, and opens each chunk once the
 * link is done with it. Any thread takes the next piece of an open chunk, so none waits for one that has not
 * been scheduled. */
struct pass {
    struct transfer *transfer;
    const struct buffer *source; /* NULL for a copy in */
    uint8_t *host;
    int64_t size_bytes;
    int first_chunk;
    _Atomic int64_t taken_bytes, open_bytes, copied_bytes[TRANSFER_CHUNKS];
};

static int chunk_at(const struct pass *pass, int64_t offset)
{
    return (int)((pass->first_chunk + offset / CHUNK_BYTES) % TRANSFER_CHUNKS);
}

static void copy_piece(struct pass *pass)
{
    int64_t at = pass->taken_bytes;
    do {
        if (at >= pass->open_bytes) {
            sched_yield();
            return;
        }
    } while (!atomic_compare_exchange_weak(&pass->taken_bytes, &at, at + PIECE_BYTES));
    int chunk = chunk_at(pass, at);
    uint8_t *pinned = pass->transfer->chunks[chunk].data + at % CHUNK_BYTES;
    int64_t size_bytes = min_i64(PIECE_BYTES, pass->size_bytes - at);
    if (pass->source)
        memcpy(pass->host + at, pinned, (size_t)size_bytes);
    else
        copy_for_link(pinned, pass->host + at, size_bytes);
    pass->copied_bytes[chunk] += size_bytes;
}

static void fetch_chunk(const struct pass *pass, int64_t at)
{
    struct transfer *transfer = pass->transfer;
    if (at >= pass->size_bytes)
        return;
    device_download(transfer->device, 0, transfer->chunks[chunk_at(pass, at)].data, pass->source, at,
                    min_i64(CHUNK_BYTES, pass->size_bytes - at));
    device_record(transfer->device, 0, CHUNK_MOVED + chunk_at(pass, at));
}

static void drive(struct pass *pass)
{
    enum { OPEN_CHUNKS = 3 };
    struct transfer *transfer = pass->transfer;
    for (int64_t n = 0; pass->source && n < TRANSFER_CHUNKS; n++)
        fetch_chunk(pass, n * CHUNK_BYTES);
    for (int64_t at = 0; at < pass->size_bytes; at += CHUNK_BYTES) {
        while (pass->open_bytes < min_i64(pass->size_bytes, at + OPEN_CHUNKS * CHUNK_BYTES)) {
            device_host_wait(transfer->device, CHUNK_MOVED + chunk_at(pass, pass->open_bytes));
            pass->open_bytes = min_i64(pass->size_bytes, pass->open_bytes + CHUNK_BYTES);
        }
        int64_t size_bytes = min_i64(CHUNK_BYTES, pass->size_bytes - at);
        while (pass->copied_bytes[chunk_at(pass, at)] < size_bytes)
            copy_piece(pass);
        pass->copied_bytes[chunk_at(pass, at)] = 0;
        if (pass->source) {
            fetch_chunk(pass, at + TRANSFER_CHUNKS * CHUNK_BYTES);
        } else {
            transfer->held_bytes = size_bytes;
            send_chunk(transfer);
        }
    }
}

static bool run_pass(struct pass *pass, struct error *error)
{
    if (!have_chunks(pass->transfer, pass->first_chunk, divide_up(pass->size_bytes, CHUNK_BYTES), error))
        return false;
#pragma omp parallel if (pass->size_bytes >= SHORT_BYTES)
    if (omp_get_thread_num() == 0)
        drive(pass);
    else
        while (pass->taken_bytes < pass->size_bytes)
            copy_piece(pass);
    return true;
}

static bool hold(struct transfer *transfer, const void *from, int64_t size_bytes, struct error *error)
{
    if (!have_chunks(transfer, transfer->chunk, 1, error))
        return false;
    if (transfer->held_bytes == 0)
        device_host_wait(transfer->device, CHUNK_MOVED + transfer->chunk);
    memcpy(transfer->chunks[transfer->chunk].data + transfer->held_bytes, from, (size_t)size_bytes);
    transfer->held_bytes += size_bytes;
    return true;
}

bool transfer_in(struct transfer *transfer, const struct buffer *to, int64_t offset, const void *from,
                 int64_t size_bytes, bool is_pinned, struct error *error)
{
    if (is_host(transfer)) {
        copy_threaded((char *)to->inner + offset, from, size_bytes);
        return true;
    }
    if (size_bytes >= SHORT_BYTES || offset != transfer->to_offset + transfer->held_bytes ||
        transfer->held_bytes + size_bytes > CHUNK_BYTES)
        send_chunk(transfer);
    transfer->to = to;
    transfer->to_offset = offset - transfer->held_bytes;
    if (size_bytes < SHORT_BYTES)
        return hold(transfer, from, size_bytes, error);
    if (!is_pinned)
        return run_pass(&(struct pass){.transfer = transfer,
                                       .host = (uint8_t *)from,
                                       .size_bytes = size_bytes,
                                       .first_chunk = transfer->chunk},
                        error);
    device_upload(transfer->device, TRANSFER_STREAM, to, offset, from, size_bytes);
    transfer->has_sent = transfer->reads_source = true;
    return true;
}

static void mark_sent(struct transfer *transfer)
{
    if (transfer->has_sent)
        device_record(transfer->device, TRANSFER_STREAM, ALL_SENT);
    transfer->has_sent = false;
}

void transfer_join(struct transfer *transfer)
{
    send_chunk(transfer);
    mark_sent(transfer);
    device_stream_wait(transfer->device, 0, ALL_SENT);
}

void transfer_free_source(struct transfer *transfer)
{
    if (!transfer->reads_source)
        return;
    mark_sent(transfer);
    device_host_wait(transfer->device, ALL_SENT);
    transfer->reads_source = false;
}

bool transfer_out(struct transfer *transfer, void *to, const struct buffer *from, int64_t size_bytes,
                  bool is_pinned, struct error *error)
{
    if (is_host(transfer)) {
        copy_threaded(to, from->inner, size_bytes);
        return true;
    }
    if (!is_pinned)
        return run_pass(
            &(struct pass){.transfer = transfer, .source = from, .host = to, .size_bytes = size_bytes},
            error);
    device_download(transfer->device, 0, to, from, 0, size_bytes);
    device_record(transfer->device, 0, CHUNK_MOVED);
    device_host_wait(transfer->device, CHUNK_MOVED);
    return true;
}
