/* The fused kernel rounds two channels at a time, for each point k of the FFT's lower half. */
#pragma once

#include "kernels/fengine/rounding.h"

#define SHORT_ONE 32767 /* a weight of 1, in 16 bits */

/* Real input's bin 0 has no mirror, and goes with the middle one, which is its own. */
#define first_channel(k) (COMPLEX ? (k) + CHANNELS / 2 : (k))
#define second_channel(k) (COMPLEX ? (k) : (k) == 0 ? CHANNELS / 2 : CHANNELS - (k))
