/* Whether bytes that are read as offset binary look like it. No header says. */
#pragma once

#include "harness/base/common.h"

/* Of the first bytes of a recording. */
struct levels {
    int64_t count, extremes, sum, squares;
};

void levels_sample(struct levels *levels, const uint8_t *codes, int64_t count);

/* They crowd the ends of their range, as two's complement would. */
bool levels_look_signed(const struct levels *levels);

/* If their zero is at 127.5 and they are weak enough for that to matter, the false coherence that a zero at
 * 128 gives. Else 0. */
double levels_false_coherence(const struct levels *levels);
