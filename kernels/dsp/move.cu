/* Copies words between two buffers of one device. */
#include "kernels/prelude.h"

KERNEL void move_words(GLOBAL uint32_t *to, int64_t to_word, GLOBAL const uint32_t *from, int64_t from_word,
                       int64_t words)
{
    int64_t at = block_index() * BLOCK_SIZE + thread_index();
    if (at < words)
        to[to_word + at] = from[from_word + at];
}
