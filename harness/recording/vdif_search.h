/* Finds VDIF's frames, which have no mark of their own, in a stream that may be damaged anywhere. */
#pragma once

#include "harness/recording/reader.h"
#include "harness/recording/vdif_frame.h"

struct vdif_search {
    struct vdif_header model; /* of the frames that count; others are damage */
    int64_t prefix_bytes;     /* before each frame */
    int64_t sample_rate_hz;   /* that the model states, or 0 */
    bool is_adrift;           /* the latest bytes were damage, so the next need not be a header */
    bool is_at_end;
};

/* Takes the first header that others confirm as the model. */
bool vdif_search_open(struct vdif_search *search, struct reader *reader, struct error *error);

/* A prefix, a header and a payload. */
static inline int64_t vdif_search_stride(const struct vdif_search *search)
{
    return search->prefix_bytes + search->model.header_bytes + search->model.payload_bytes;
}

/* True if the stream shows a header of the model's shape after `offset` bytes and a prefix. */
bool vdif_search_sees_header(const struct vdif_search *search, const struct stream *stream, int64_t offset);

/* Moves past one frame, or about as much damage, which it counts. *payload is NULL unless that was a whole
 * and valid frame; it lies in the stream's chunk. */
bool vdif_search_next(struct vdif_search *search, struct reader *reader, struct vdif_header *header,
                      const uint8_t **payload, struct error *error);
