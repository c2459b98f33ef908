/* What the sorts that order a tile by a digit share (kernels/sort/tile.h). */
#pragma once

#include "variants/primitives/tiles.h"

extern const struct parameter digits_block_size, digits_items, digits_padding;

/* A block a tile, with its shared memory. The plan must have radix_bits. Call it before plan_kernel. */
struct geometry digits_grid(struct plan *plan, int64_t index_bytes);
