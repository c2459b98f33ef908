#include "reference/dft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double complex *dft_roots(int64_t size, int sign)
{
    double complex *roots = malloc((size_t)size * sizeof *roots);
    for (int64_t k = 0; roots && k < size; k++)
        roots[k] = cexp(I * (sign * 2 * M_PI * (double)k / (double)size));
    return roots;
}

int64_t dft_radix(int64_t remaining)
{
    int64_t radix = remaining % 4 == 0 ? 4 : 2;
    while (remaining % radix != 0)
        radix++;
    return radix;
}

bool dft_check_size(int64_t size, struct error *error)
{
    enum { RADIX_MAX = 1 << 16 };
    for (int64_t rest = size; rest > 1; rest /= dft_radix(rest))
        if (dft_radix(rest) > RADIX_MAX)
            return FAIL(error, ERROR_INPUT,
                        "an FFT with a prime factor above %d needs cuFFT or FFTW; use another size or device",
                        RADIX_MAX);
    return true;
}

void dft(const double complex *roots, int64_t size, double complex *in, double complex *out)
{
    out[0] = in[0]; /* a single point has no pass */
    /* in[k][apart] holds bin k of each of `apart` interleaved transforms. */
    for (int64_t apart = size, done = 1; apart > 1;) {
        int64_t radix = dft_radix(apart);
        apart /= radix;
        memset(out, 0, (size_t)size * sizeof *out);
        for (int64_t k = 0; k < done * radix; k++)
            for (int64_t r = 0; r < radix; r++) {
                double complex root = roots[k * r * apart % size];
                const double complex *from = in + (k % done * radix + r) * apart;
                for (int64_t n = 0; n < apart; n++)
                    out[k * apart + n] += root * from[n];
            }
        done *= radix;
        memcpy(in, out, (size_t)size * sizeof *in);
    }
}
