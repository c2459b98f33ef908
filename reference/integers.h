/* Arrays of 32-bit integers to test on. docs/primitives.md describes the patterns. */
#pragma once

#include <stdint.h>

/* Besides these there is "holes": noise with a quarter of its values zero. */
#define INTEGERS_PATTERNS "noise", "sorted", "reversed", "constant", "zero", "extreme", "small", "sparse"

void integers_generate(const char *pattern, uint64_t seed, int32_t *values, int64_t length);
