/* Generated points for the histogram, in a cube. */
#pragma once

#include "harness/base/common.h"

#define SDH_SIDE 23000.0

/* Ends with NULL. */
extern const char *const sdh_patterns[];

/* Uniform points from the sequence of glibc's rand(). Seed 1 gives those of the classic program. */
void sdh_classic_points(double *points, int64_t size, uint64_t seed);

/* The classic program's number of buckets. */
double sdh_classic_buckets(double width);

void sdh_generate(double *points, int64_t size, const char *pattern, uint64_t seed, double width);
