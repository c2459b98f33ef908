/* The X-engine's data, as kernels see it. ANTENNAS and CHANNELS are compiled in; the length is not. */
#pragma once

#include "kernels/prelude.h"

#define BASELINES ((int64_t)ANTENNAS * (ANTENNAS + 1) / 2)

/* Baselines run (0,0), (0,1), ... (1,1), ... and i <= j. */
INLINE int64_t baseline_index(int i, int j)
{
    return (int64_t)i * (2 * ANTENNAS - i - 1) / 2 + j;
}

/* The inverse, for a triangle of any side: pair `index` is (*i, *j). */
INLINE void triangle_pair(int64_t index, int side, int *i, int *j)
{
    for (*i = 0; index >= side - *i; ++*i)
        index -= side - *i;
    *j = *i + (int)index;
}
