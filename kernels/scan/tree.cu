/* Blelloch's work-efficient scan, in place, with a launch for each level of a tree: sums go up, then
 * prefixes come down.
 * Layout:   uint32 values[length]. A node covers 2 * child_width elements and lives in its last one that
 *           exists, so the length need not be padded to a power of two.
 * Mapping:  a thread a node if ONLY_WORKERS; else a thread an element, of which most have nothing to do. */
#include "kernels/primitives/warp.h"

/* Where the left child of this thread's node lives, or `length` if it has no node. */
INLINE int64_t left_child(int64_t length, int64_t child_width)
{
    int64_t first = ONLY_WORKERS ? grid_index() * 2 * child_width : grid_index();
    return first & (2 * child_width - 1) ? length : first + child_width - 1;
}

KERNEL void sweep_up(GLOBAL uint32_t *values, int64_t length, int64_t child_width)
{
    int64_t left = left_child(length, child_width), right = min(left + child_width, length - 1);
    if (left < right)
        values[right] += values[left];
}

KERNEL void sweep_down(GLOBAL uint32_t *values, int64_t length, int64_t child_width)
{
    int64_t left = left_child(length, child_width), right = min(left + child_width, length - 1);
    if (left >= right)
        return;
    bool is_root = 2 * child_width >= length;
    uint32_t before = is_root ? 0 : values[right];
    values[right] = before + values[left];
    values[left] = before;
}
