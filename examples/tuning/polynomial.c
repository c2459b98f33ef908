/* y = 1 + x + ... + x^DEGREE by Horner's rule, on the host. A thread takes WIDTH values at a time, so that
 * their chains of products overlap. n is a multiple of WIDTH. */
#ifndef kernel_tuner /* outside the harness */
#define DEGREE 127
#define WIDTH 16
#endif

void polynomial(float *restrict y, const float *restrict x, int n)
{
#pragma omp parallel for
    for (int first = 0; first < n; first += WIDTH) {
        float sums[WIDTH] = {0};
        for (int power = 0; power <= DEGREE; power++)
            for (int i = 0; i < WIDTH; i++)
                sums[i] = sums[i] * x[first + i] + 1;
        for (int i = 0; i < WIDTH; i++)
            y[first + i] = sums[i];
    }
}
