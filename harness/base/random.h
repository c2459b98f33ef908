/* Counter-based random numbers (SplitMix64): element n depends on the key and n alone, so any number
 * of threads produce the same data. */
#pragma once

#include <stdint.h>

static inline uint64_t random_at(uint64_t key, uint64_t index)
{
    uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

/* A sequence of them. Start it as {.key = seed}. */
struct random {
    uint64_t key, index;
};

/* The next number, from 0 to bound - 1. */
static inline int64_t random_below(struct random *random, int64_t bound)
{
    return (int64_t)(random_at(random->key, random->index++) % (uint64_t)bound);
}
