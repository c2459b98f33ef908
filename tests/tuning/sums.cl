/* A sum in two passes, as CUDA, OpenCL or C, and kernels that check it or go wrong. */
#include "faults.h"

#ifdef IS_C
#define OWN_PARTS PARTS
#else
#define OWN_PARTS 1
#endif

KERNEL void add_parts(GLOBAL int *parts, GLOBAL const int *x, int n)
{
    for (int part = INDEX; part < INDEX + OWN_PARTS; part++) {
        parts[part] = 0;
        for (int i = part; i < n - (FAULT == IS_WRONG); i += PARTS)
            parts[part] += x[i];
    }
}

KERNEL void add_up(GLOBAL int *total, GLOBAL const int *parts)
{
    int sum = 0;
    for (int i = 0; i < PARTS; i++)
        sum += parts[i];
    if (FAULT != WRITES_HALF)
        *total = sum;
}

KERNEL void check_parts(GLOBAL const int *parts, GLOBAL const int *x, int n, GLOBAL int *faults)
{
    for (int part = 0; INDEX == 0 && part < PARTS; part++) {
        int sum = 0;
        for (int i = part; i < n; i += PARTS)
            sum += x[i];
        *faults += sum != parts[part];
    }
}
