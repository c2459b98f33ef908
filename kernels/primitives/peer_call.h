/* The call from the harness into a peer library. The pointers are device addresses. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct peer_call {
    const int32_t *input;
    int32_t *output;
    int64_t *count; /* compaction only */
    int64_t length;
    void *scratch;
    size_t scratch_bytes;
    struct CUstream_st *stream;
};

/* A peer exports one of these as peer_run. It queues the work and returns NULL, or says why it failed. */
typedef const char *peer_function(const struct peer_call *call);
