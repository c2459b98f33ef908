/* One step of a Costas loop. */
#pragma once

#include "kernels/dsp/numbers.h"

struct loop {
    real turns, frequency; /* the latter in radians a sample */
};

struct loop_gains {
    real phase, frequency;
};

INLINE struct loop_gains loop_gains_of(real bandwidth)
{
    real damped = (real)1.4142135623730951 * bandwidth, scale = 1 + damped + bandwidth * bandwidth;
    struct loop_gains gains = {2 * damped / scale, 4 * bandwidth * bandwidth / scale};
    return gains;
}

INLINE real clipped(real value)
{
    return value > 1 ? 1 : value < -1 ? -1 : value;
}

INLINE cf loop_step(struct loop *loop, struct loop_gains gains, int order, cf sample)
{
    struct phasor unit = phasor_of(loop->turns);
    real re = sample.x * unit.re + sample.y * unit.im, im = sample.y * unit.re - sample.x * unit.im;
    real error = clipped(order == 2 ? re * im : (re > 0 ? im : -im) - (im > 0 ? re : -re));
    real frequency = loop->frequency + gains.frequency * error;
    real turns = loop->turns + (frequency + gains.phase * error) * (1 / TURN);
    loop->turns = turns - rint(turns);
    loop->frequency = clipped(frequency);
    return pair((float)re, (float)im);
}
