/* One VDIF frame: its header and its samples (VLBI Data Interchange Format, release 1.1.1). */
#pragma once

#include "harness/base/error.h"

enum { VDIF_SHORT_HEADER_BYTES = 16, VDIF_THREADS = 1024 };

struct vdif_header {
    bool is_invalid; /* then only the two sizes mean anything */
    int64_t header_bytes, payload_bytes;
    int64_t time; /* the second, then the frame's number within it */
    int thread, bits;
    bool is_complex;
    int64_t channels;
};

/* Reads the fields, and refuses a frame that cannot be correlated. */
bool vdif_parse_header(const uint8_t bytes[VDIF_SHORT_HEADER_BYTES], struct vdif_header *header,
                       struct error *error);

/* Turns offset-binary samples, real part first in the low bits, into the X-engine's. */
void vdif_decode(const uint8_t *payload, int64_t size_bytes, int bits, uint8_t *samples);
