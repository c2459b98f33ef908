/* out = in + 1 and total += 1, as CUDA or OpenCL, with the fault that FAULT numbers. */
#include "faults.h"

KERNEL void advance(GLOBAL float *out, GLOBAL float *in, GLOBAL int *total, int n, SIZE null)
{
    const int i = INDEX;
#if FAULT == DOES_NOT_BUILD
#error this point does not build
#endif
    if (i >= (FAULT == WRITES_HALF ? n / 2 : n))
        return;
    out[i] = FAULT == IS_WRONG && i == 77 ? 0 : in[i] + 1;
    total[i] += 1;
    if (FAULT == WRITES_TO_NULL)
        *(volatile GLOBAL float *)null = 1;
    if (FAULT == OVERRUNS)
        out[n] = 1;
    if (FAULT == CHANGES_INPUT && i == 3)
        in[i] = -1;
    while (FAULT == NEVER_ENDS && *(volatile GLOBAL int *)total)
        continue;
    for (int k = 0; FAULT == IS_SLOW && k < 100000; k++)
        *(volatile GLOBAL float *)&out[i] = in[i] + 1;
}
