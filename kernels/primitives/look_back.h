/* One running sum across the tiles of a single-pass kernel. Each lane of a warp reads one status.
 * Layout:   status_t statuses[1 + tiles][SPACING], of which each row uses one word; row 0 counts tickets.
 * Requires: weight_of(value), what an element adds to the sum. */
#pragma once

#define STATUS_BITS 64
#include "kernels/primitives/status.h"

#define WARPS (BLOCK_SIZE / WARP)

struct look_back {
    uint64_t tile_start;
    uint32_t warp_sums[WARPS];
    int ticket;
};

INLINE GLOBAL status_t *place_of(GLOBAL status_t *statuses, int tile)
{
    return statuses + (int64_t)(1 + tile) * SPACING;
}

INLINE status_t await_status(GLOBAL status_t *statuses, const GLOBAL uint32_t *input, int tile)
{
    if (tile < 0)
        return status_of(RUNNING, 0);
#pragma unroll 1
    for (int poll = 0; poll < POLLS; poll++) {
        status_t status = status_read(place_of(statuses, tile));
        if (state_of(status) != ABSENT)
            return status;
    }
    uint32_t sum = 0;
#pragma unroll 1
    for (int i = 0; i < TILE; i++)
        sum += weight_of(input[(int64_t)tile * TILE + i]);
    status_replace(place_of(statuses, tile), status_of(ABSENT, 0), status_of(OWN, sum));
    return status_of(OWN, sum);
}

INLINE uint64_t sum_before(GLOBAL status_t *statuses, const GLOBAL uint32_t *input, int tile)
{
    uint64_t sum = 0;
    for (int last = tile - 1;; last -= WARP) {
        status_t status = await_status(statuses, input, last - (WARP - 1) + lane_index());
        uint32_t running = warp_ballot(state_of(status) == RUNNING);
        int nearest = 31 - count_leading_zeros(running);
        sum += warp_sum(lane_index() > nearest ? (uint32_t)status : 0);
        if (running) {
            uint64_t high = warp_read((uint32_t)(sum_of(status) >> 32), nearest);
            return sum + (high << 32 | warp_read((uint32_t)status, nearest));
        }
    }
}

/* Given each warp's sum, returns the sum of all that comes before the warp. The low 32 bits are always
 * right, and the rest if no 32 tiles sum to 2^32. The whole block calls it. */
INLINE uint64_t sum_before_warp(IN_SHARED struct look_back *memory, GLOBAL status_t *statuses,
                                const GLOBAL uint32_t *input, int tile, uint32_t own_sum)
{
    if (lane_index() == 0)
        memory->warp_sums[warp_index()] = own_sum;
    sync_block();
    if (warp_index() == 0) {
        uint32_t tile_sum = 0;
        for (int first = 0; first < WARPS; first += WARP) {
            int warp = first + lane_index();
            uint32_t sum = warp < WARPS ? memory->warp_sums[warp] : 0, through = warp_inclusive_sum(sum);
            if (warp < WARPS)
                memory->warp_sums[warp] = tile_sum + through - sum;
            tile_sum += warp_read(through, WARP - 1);
        }
        if (lane_index() == 0)
            status_publish(place_of(statuses, tile), status_of(OWN, tile_sum));
        uint64_t start = sum_before(statuses, input, tile);
        if (lane_index() == 0) {
            status_publish(place_of(statuses, tile), status_of(RUNNING, sum_of(start + tile_sum)));
            memory->tile_start = start;
        }
    }
    sync_block();
    return memory->tile_start + memory->warp_sums[warp_index()];
}
