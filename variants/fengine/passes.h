/* The F-engine as three stages that each pass over device memory, for any number of channels. */
#pragma once

#include "variants/fengine/ports.h"

enum { PASSES_BLOCK_SIZE = 256 };

/* Describes FFTs of the `frames` frames in buffers[0], with buffers[1] to spare. It gives the buffer of the
 * result. */
typedef int transform_function(struct plan *plan, const int buffers[2], int64_t frames, bool is_first);

/* The frames of every transform are the same power of two, so that each is computed alike wherever it is. */
void passes_describe(struct plan *plan, transform_function *transform);
