/* Runs after a right correlation, and spoils the result in the way that FAULT selects. */
#include "kernels/prelude.h"

#include "tests/faulty/faults.h"

#if FAULT == FAULT_BUILD
#error this kernel does not build
#endif

KERNEL void spoil(GLOBAL uint8_t *input, GLOBAL const int64_t *right, GLOBAL int64_t *output, int64_t count,
                  int64_t far)
{
    for (int64_t i = 0; i < count - (FAULT == FAULT_UNWRITTEN); i++)
        output[i] = right[i];
    if (FAULT == FAULT_VALUE)
        output[2 * (5 * 6 + 4) + 1] += 1;
    if (FAULT == FAULT_OVERRUN)
        output[count] = 0;
    if (FAULT == FAULT_UNDERRUN)
        output[-1] = 0;
    if (FAULT == FAULT_INPUT)
        input[17] ^= 1;
    if (FAULT == FAULT_WILD)
        output[far] = 0;
}
