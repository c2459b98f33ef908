/* VOLK, loaded at run time. It exports each kernel as a variable that points to the best version. */
#pragma once

#include "reference/dsp_block.h"

/* NULL if it is loaded; else why not. */
const char *volk_absence(void);

/* Applies an elementwise block, or returns false if VOLK has no kernel for it. */
bool volk_apply(const struct block *block, const void *a, const void *b, void *out, unsigned count);

/* The sum of products of samples and a filter's taps. Some versions need the taps aligned. */
void volk_dot(const struct block *block, const cf *samples, const void *taps, cf *sum);
