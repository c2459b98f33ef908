/* Every function that the harness asks a driver for and cuda.c lacks, as one that succeeds and does nothing.
 * One that the header of the build does not declare is an error here. */
#include "harness/device/cuda_driver.h"

static int succeed(void)
{
    return 0;
}

#define STAND_IN(name)                     \
    _Static_assert(sizeof &(name), #name); \
    int stand_in_##name(void) __asm__(LIBRARY_QUOTE(name)) __attribute__((weak, alias("succeed")));
CUDA_FUNCTIONS(STAND_IN)
