/* A sum in two passes, as CUDA or OpenCL, and kernels that check it or go wrong. */
#include "faults.h"

KERNEL void add_parts(GLOBAL int *parts, GLOBAL const int *x, int n)
{
    int sum = 0;
    for (int i = INDEX; i < n - (FAULT == IS_WRONG); i += PARTS)
        sum += x[i];
    parts[INDEX] = sum;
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
