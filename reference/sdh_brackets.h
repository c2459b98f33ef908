/* The reference's counts, several times sooner. Every pair's squared distance is computed in double and held
 * against the squared edges of a guessed bucket; the reference settles any that is not clearly between them.
 * Nothing rests on the accuracy of the guess. */
#pragma once

#include "reference/sdh.h"

/* False if memory runs out. */
bool sdh_count_by_brackets(const struct sdh_input *input, int64_t *counts);
