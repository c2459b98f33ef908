/* Nothing: its time is the cost of a launch. */
#include "kernels/prelude.h"

KERNEL void empty()
{
}
