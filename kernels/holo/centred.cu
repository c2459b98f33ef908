/* Mixed precision in each tile's own frame, with eight operations in double for a pair instead of eleven.
 *
 * Points are measured from the tile's first source. Then |t - s|^2 = |t|^2 + |s|^2 - 2 t.s takes four
 * operations. It loses at most a factor of nine to cancellation if |t| >= 2 |s|. A target for which that
 * fails with any source of the tile takes differences instead.
 *
 * With r a rough reciprocal root and q = d^2 r^2, d is d^2 r (3/8) ((q - 5/3)^2 + 20/9) to third order. The
 * unit of length absorbs the 3/8 and the wavelength, so that takes four more.
 *
 * Layout:   sources[], targets[] -> field[target].
 * Mapping:  as registers.h. A target's field does not depend on which others share its thread.
 * Requires: see fraction.h. */
#include "kernels/holo/fraction.h"

#define UNITS_PER_METRE (0.375 / HOLO_WAVELENGTH)

struct local_point {
    double x, y, z, square;
};

struct __attribute__((aligned(16))) staged {
    struct local_point at; /* x, y and z are times -2 */
    double turns;
    float amplitude;
};

INLINE struct local_point localise(struct position at, struct position origin, double factor)
{
    double scale = factor * UNITS_PER_METRE;
    double x = (at.x - origin.x) * scale, y = (at.y - origin.y) * scale, z = (at.z - origin.z) * scale;
    struct local_point point = {x, y, z, fma(x, x, fma(y, y, z * z)) / (factor * factor)};
    return point;
}

INLINE double square_by_differences(struct local_point source, struct local_point target)
{
    double x = fma(0.5, source.x, target.x), y = fma(0.5, source.y, target.y),
           z = fma(0.5, source.z, target.z);
    return fma(x, x, fma(y, y, fma(z, z, 0x1p-120))); /* in the range of a float, however near */
}

INLINE void add_term(struct staged source, struct local_point target, bool is_far, float *re, float *im)
{
    double part = fma(source.at.y, target.y, fma(source.at.z, target.z, source.at.square + target.square));
    double square = is_far ? fma(source.at.x, target.x, part) : square_by_differences(source.at, target);
#if FLOAT_ROOT
    float narrow = quick_rsqrt(rough_to_float(square));
    uint32_t high = (bits_of_float(narrow) >> 3) + EXPONENT_GAP;
#else
    uint32_t high = high_word(rough_rsqrt(square));
    float narrow = rough_to_float(double_of_words(high, 0));
#endif
    /* Any low word will do, and one that is finished with saves clearing a register. */
    double reciprocal = double_of_words(high, low_word(part));
    double rough = square * reciprocal, shifted = fma(rough, reciprocal, -5.0 / 3);
    add_wave(fma(rough, fma(shifted, shifted, 20.0 / 9), source.turns), source.amplitude * narrow, re, im);
}

/* The high words of squares order them, to within a part in a million. */
INLINE bool is_beyond(struct local_point target, uint32_t widest)
{
    return high_word(target.square) > widest + (2 << 20);
}

INLINE void add_tile(IN_SHARED const struct staged *tile, int count, const struct local_point *targets,
                     uint32_t widest, bool are_far, struct phasor *sums)
{
    float re[TARGETS_PER_THREAD] = {0}, im[TARGETS_PER_THREAD] = {0};
    UNROLL_BY_4
    for (int k = 0; k < count; k++) {
        struct staged source = tile[k];
#pragma unroll
        for (int t = 0; t < TARGETS_PER_THREAD; t++)
            add_term(source, targets[t], are_far || is_beyond(targets[t], widest), &re[t], &im[t]);
    }
#pragma unroll
    for (int t = 0; t < TARGETS_PER_THREAD; t++) {
        sums[t].re += re[t];
        sums[t].im += im[t];
    }
}

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    sum_centred(GLOBAL const struct source *RESTRICT sources, GLOBAL const struct position *RESTRICT targets,
                GLOBAL struct phasor *RESTRICT field, int source_count, int target_count)
{
    SHARED struct staged tile[BLOCK_SIZE];
    SHARED uint32_t widest;
    int first_own = (int)block_index() * BLOCK_SIZE * TARGETS_PER_THREAD + thread_index();
    struct phasor sums[TARGETS_PER_THREAD] = {{0, 0}};
    for (int first = 0; first < source_count; first += BLOCK_SIZE) {
        struct position origin = sources[first].at;
        struct source source = sources[min(first + thread_index(), source_count - 1)];
        struct staged staged = {localise(source.at, origin, -2), offset_turns(source.phase),
                                (float)(source.amplitude * UNITS_PER_METRE)};
        struct local_point own[TARGETS_PER_THREAD];
#pragma unroll
        for (int t = 0; t < TARGETS_PER_THREAD; t++)
            own[t] = localise(targets[min(first_own + t * BLOCK_SIZE, target_count - 1)], origin, 1);
        sync_block();
        tile[thread_index()] = staged;
        if (thread_index() == 0)
            widest = 0;
        sync_block();
        atomic_max_shared(&widest, high_word(staged.at.square));
        sync_block();
        bool are_far = true;
#pragma unroll
        for (int t = 0; t < TARGETS_PER_THREAD; t++)
            are_far &= is_beyond(own[t], widest);
        if (are_far)
            add_tile(tile, min(BLOCK_SIZE, source_count - first), own, widest, true, sums);
        else
            add_tile(tile, min(BLOCK_SIZE, source_count - first), own, widest, false, sums);
    }
#pragma unroll
    for (int t = 0; t < TARGETS_PER_THREAD; t++)
        if (first_own + t * BLOCK_SIZE < target_count)
            field[first_own + t * BLOCK_SIZE] = sums[t];
}
