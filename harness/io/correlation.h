/* Correlates a whole recording, a block of spectra at a time. */
#pragma once

#include "harness/io/vdif.h"
#include "harness/tune/choose.h"

/* The recording's shape with the length of one block. */
struct xengine_shape correlation_block_shape(const struct vdif_reader *reader);

/* The visibilities, which the caller frees. `choice` is for the block's shape. */
int64_t *correlation_run(struct vdif_reader *reader, const struct choice *choice, int64_t *spectra,
                         struct error *error);
