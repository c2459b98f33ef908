/* Copying the X-engine's samples from one layout to another, on the host. */
#pragma once

#include "reference/xengine.h"

/* Copies a block of samples on this thread. `size` gives its counts and bits. Where either side interleaves
 * polarisations, it is whole stations. */
void xengine_copy_block(const struct xengine_shape *size, const uint8_t *from,
                        struct xengine_strides from_strides, uint8_t *to, struct xengine_strides to_strides);

/* Copies all the samples of `shape` into another layout, on every thread. */
void xengine_relayout(const struct xengine_shape *shape, const uint8_t *input, enum xengine_layout layout,
                      uint8_t *output);
