/* The X-engine on the host's threads. */
#pragma once

#include "harness/base/error.h"
#include "kernels/xengine/host/layout.h"

/* It allocates at its first use, so making one is free. */
struct host_correlator {
    struct xengine_shape shape;
    struct host_layout layout; /* for int64 in ORDER_UPPER, from which other outputs are made */
    int threads;
    struct host_room {
        void *data;
        int64_t size_bytes;
    } scratch, partial_results, plain_results;
};

/* Back-to-back integrations of `spectra` each, which need not be the shape's. */
struct host_batch {
    const uint8_t *input;
    int64_t spectra, integrations;
    void *output;
    bool adds; /* to what the output holds */
};

struct host_correlator host_correlator_of(const struct xengine_shape *shape,
                                          const struct host_settings *settings);
void host_correlator_release(struct host_correlator *correlator);

bool host_correlate(struct host_correlator *correlator, const struct host_batch *batch, struct error *error);
