/* A plain FFT of any size, in double. */
#pragma once

#include <complex.h>

#include "harness/base/error.h"

/* exp(sign 2 pi i k / size) for each k, which the caller frees; NULL without memory. */
double complex *dft_roots(int64_t size, int sign);

/* The result is left in both. */
void dft(const double complex *roots, int64_t size, double complex *in, double complex *out);

/* The radix of a pass: 4, or else the least prime factor. */
int64_t dft_radix(int64_t remaining);

/* A pass takes the square of its radix, so this refuses a size with a large prime factor. */
bool dft_check_size(int64_t size, struct error *error);
