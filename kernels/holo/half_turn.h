/* Sine and cosine without a library, for the host and the kernels. The includer defines INLINE. */
#pragma once

#include "kernels/holo/wave.h"

/* Adding this rounds to a whole number, whose parity is then the mantissa's last bit. */
#define ROUNDER 6755399441055744.0

/* exp(i pi x) for |x| <= 1/2, within 3e-11: polynomials in x^2 through Chebyshev nodes. */
INLINE struct phasor half_turn(double x)
{
    double square = x * x;
    double cosine = 0.0018399894111458916;
    cosine = cosine * square - 0.025776316415286615;
    cosine = cosine * square + 0.23532543658639865;
    cosine = cosine * square - 1.3352623152616092;
    cosine = cosine * square + 4.058712107537437;
    cosine = cosine * square - 4.934802200249848;
    cosine = cosine * square + 0.9999999999992479;
    double sine = -0.007028303877255469;
    sine = sine * square + 0.08205035021600612;
    sine = sine * square - 0.599252186535201;
    sine = sine * square + 2.5501633179388508;
    sine = sine * square - 5.1677127645930225;
    sine = sine * square + 3.1415926535361325;
    struct phasor result = {cosine, sine * x};
    return result;
}
