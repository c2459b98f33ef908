/* A block is a pipeline of warpgroups, which goes on from one job to the next without draining:
 *
 *   COPIERS warpgroups  fill a ring of RING packed stages;
 *   one unpacks         each stage's columns into one of SLOTS slots, as wgmma's right operand;
 *   MULTIPLIERS         each take 64 rows into registers, multiply them, and write the results.
 *
 * Shared memory holds the slots, the copiers' own buffers, the ring, and then struct tables. In a slot, each
 * 64 spectra are a plane of swizzled rows of 64 real and 64 imaginary parts. */
#pragma once

#include "kernels/signals.h"
#include "kernels/xengine/native/stage.h"

constexpr int BANDS = (TILE + 63) / 64, MULTIPLIERS = SQUARES * BANDS, WARPGROUPS = COPIERS + 1 + MULTIPLIERS;
constexpr int PLANE_BYTES = SQUARES * TILE * 128, SLOT_BYTES = STEPS / 2 * PLANE_BYTES;
constexpr int RING_MAX = HAS_CHANNELS_INNERMOST ? 4 : 8, SLOTS_MAX = 3;

struct tables {
    /* Signals: a stage has arrived in the ring, or is no longer needed there; and the same for a slot. */
    uint64_t copied[RING_MAX], read[RING_MAX], unpacked[SLOTS_MAX], multiplied[SLOTS_MAX];
    uint64_t drawn[2 * RING_MAX]; /* the job in this place of `tickets` is known */
    uint32_t tickets[2 * RING_MAX];
    int32_t column_sums[SLOTS_MAX + 1][SQUARES * TILE]; /* of as many jobs as can be under way */
    int32_t lower[SQUARES][TILE * (TILE + 1) / 2];      /* the lower triangle of a tile on the diagonal */
};

constexpr int FREE_BYTES = SHARED_BYTES - COPIER_BYTES - (int)sizeof(struct tables);
constexpr int SLOTS = FREE_BYTES >= SLOTS_MAX * (SLOT_BYTES + PACKED_BYTES) ? SLOTS_MAX : 2;
constexpr int RING_ROOM = (FREE_BYTES - SLOTS * SLOT_BYTES) / PACKED_BYTES,
              RING = RING_ROOM < RING_MAX ? RING_ROOM : RING_MAX;
constexpr int COPIER_START = SLOTS * SLOT_BYTES, RING_START = COPIER_START + COPIER_BYTES;
static_assert(RING >= 2, "shared memory holds two packed stages");

extern __shared__ __align__(1024) uint8_t shared_bytes[];

INLINE struct tables &tables()
{
    return *(struct tables *)(shared_bytes + RING_START + RING * PACKED_BYTES);
}

INLINE uint32_t address_of(const void *shared)
{
    return __cvta_generic_to_shared(shared);
}

/* A place in a ring, and the parity of the lap. */
template <int PLACES> struct cursor {
    uint32_t place = 0, lap = 0;

    __device__ void advance()
    {
        if (++place == PLACES)
            place = 0, lap ^= 1;
    }
    __device__ uint32_t signal(const uint64_t *signals) const
    {
        return address_of(signals) + 8 * place;
    }
    __device__ void await_full(const uint64_t *signals) const
    {
        signal_wait(signal(signals), lap);
    }
    __device__ void await_empty(const uint64_t *signals) const
    {
        signal_wait(signal(signals), lap ^ 1);
    }
};

/* How far one warpgroup has come. */
struct progress {
    cursor<RING> ring;
    cursor<SLOTS> slot;
    uint32_t jobs = 0;

    __device__ uint32_t packed() const
    {
        return address_of(shared_bytes) + RING_START + ring.place * PACKED_BYTES;
    }
    __device__ uint32_t unpacked() const
    {
        return address_of(shared_bytes) + slot.place * SLOT_BYTES;
    }
    __device__ int32_t *column_sums() const
    {
        return tables().column_sums[jobs % (SLOTS_MAX + 1)];
    }
};

/* Through a shuffle, so that the compiler knows it to be the same in every lane. */
INLINE uint32_t warp_index()
{
    return __shfl_sync(~0u, thread_index() / 32, 0);
}

/* A 4-bit tile on the diagonal is folded, and needs no complement (kernels/xengine/tensor.h). */
template <kind KIND> constexpr bool IS_FOLDED = BITS == 4 && KIND != ABOVE_DIAGONAL;
template <kind KIND> constexpr int JOB_TILES = KIND == TWO_ON_DIAGONAL ? 2 : 1;

/* Sum n of a thread is in its row n / 2 % 2, and in column fixed_column + lane_column. The 4 lanes of a row
 * have neighbouring columns, and so write whole sectors. */
INLINE int fixed_column(int n)
{
    return n / 4 * 8 + n % 2 * 4;
}

INLINE int lane_column(int lane, int n)
{
    return (lane & 3) ^ n / 4 % 2;
}

/* The row of a slot that brings that about, for one of 16 columns. */
INLINE uint32_t column_place(uint32_t column)
{
    return (column & 8) + (column % 4 ^ column / 8) * 2 + column / 4 % 2;
}
