/* The table of elementwise operations, from which every back end makes its code.
 * A row is a name, the types of a, b and the result, and the result. A float travels in a pair's x.
 * PREVIOUS is the sample of a before this one; SPLIT sends x and y to two float outputs. */
#pragma once

#include "kernels/dsp/numbers.h"

struct constants {
    cf k;
    uint64_t first_phase, phase_step; /* in 2^-64 turns, so that a source's phase wraps and never drifts */
};

INLINE cf tone(struct constants c, int64_t index)
{
    int32_t phase = (int32_t)((c.first_phase + c.phase_step * (uint64_t)index) >> 32);
    return polar(c.k.x, (real)phase / (real)4294967296.0);
}

INLINE real turns_of(float radians)
{
    real turns = radians * (1 / TURN);
    return turns - rint(turns);
}

INLINE float angle_between(cf a, cf b)
{
    return angle_of((real)a.x * b.x + (real)a.y * b.y, (real)a.y * b.x - (real)a.x * b.y);
}

/* clang-format off */
#define OPERATIONS(ROW) \
    ROW(copy_complex,           COMPLEX, NONE,     COMPLEX, a) \
    ROW(copy_float,             FLOAT,   NONE,     FLOAT,   a) \
    ROW(source_complex,         NONE,    NONE,     COMPLEX, tone(c, index)) \
    ROW(source_float,           NONE,    NONE,     FLOAT,   tone(c, index)) \
    ROW(multiply_complex,       COMPLEX, COMPLEX,  COMPLEX, product(a, b)) \
    ROW(multiply_float,         FLOAT,   FLOAT,    FLOAT,   pair(a.x * b.x, 0)) \
    ROW(add_complex,            COMPLEX, COMPLEX,  COMPLEX, pair(a.x + b.x, a.y + b.y)) \
    ROW(add_float,              FLOAT,   FLOAT,    FLOAT,   pair(a.x + b.x, 0)) \
    ROW(subtract_complex,       COMPLEX, COMPLEX,  COMPLEX, pair(a.x - b.x, a.y - b.y)) \
    ROW(subtract_float,         FLOAT,   FLOAT,    FLOAT,   pair(a.x - b.x, 0)) \
    ROW(multiply_const_complex, COMPLEX, NONE,     COMPLEX, product(a, c.k)) \
    ROW(multiply_const_float,   FLOAT,   NONE,     FLOAT,   pair(a.x * c.k.x, 0)) \
    ROW(add_const_complex,      COMPLEX, NONE,     COMPLEX, pair(a.x + c.k.x, a.y + c.k.y)) \
    ROW(add_const_float,        FLOAT,   NONE,     FLOAT,   pair(a.x + c.k.x, 0)) \
    ROW(conjugate,              COMPLEX, NONE,     COMPLEX, conjugated(a)) \
    ROW(multiply_conjugate,     COMPLEX, COMPLEX,  COMPLEX, product(a, conjugated(b))) \
    ROW(to_arg,                 COMPLEX, NONE,     FLOAT,   pair(angle_of(a.x, a.y), 0)) \
    ROW(to_mag,                 COMPLEX, NONE,     FLOAT,   pair(modulus(a), 0)) \
    ROW(to_mag_phase,           COMPLEX, NONE,     SPLIT,   pair(modulus(a), angle_of(a.x, a.y))) \
    ROW(to_real,                COMPLEX, NONE,     FLOAT,   a) \
    ROW(from_mag_phase,         FLOAT,   FLOAT,    COMPLEX, polar(a.x, turns_of(b.x))) \
    ROW(logarithm,              FLOAT,   NONE,     FLOAT,   pair(c.k.x * decades_of(a.x) + c.k.y, 0)) \
    ROW(snr,                    FLOAT,   FLOAT,    FLOAT,   pair(fabsf(c.k.x * decades_of(a.x / b.x) + c.k.y), 0)) \
    ROW(demodulate,             COMPLEX, PREVIOUS, FLOAT,   pair(c.k.x * angle_between(a, b), 0)) \
    ROW(slice,                  FLOAT,   NONE,     BYTE,    pair(a.x >= 0 ? 1.0f : 0.0f, 0))

#define DEFINE_OPERATION(name, a_type, b_type, result_type, result) \
    INLINE cf apply_##name(cf a, cf b, struct constants c, int64_t index) \
    { \
        (void)a, (void)b, (void)c, (void)index; \
        return result; \
    }
OPERATIONS(DEFINE_OPERATION)
/* clang-format on */
