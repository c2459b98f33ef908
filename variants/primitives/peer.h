/* Variants that call another library, which nvcc builds when they first run. */
#pragma once

#include "variants/primitives/arrays.h"

/* `path` is a file that exports peer_run. Its temporary storage is allocated with the other buffers: room for
 * `spare_arrays` more arrays, and a byte an element for the library's own books. */
void peer_describe(struct plan *plan, const char *stage, const char *path, int spare_arrays);
