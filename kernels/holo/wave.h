/* The projector's data, as the host and the kernels both read it. Lengths are in metres.
 * A target's field is the sum over sources of (amplitude / d) exp(i (phase + 2 pi d / wavelength)). */
#pragma once

#define HOLO_WAVELENGTH 0.65e-6
#define HOLO_PI 3.14159265358979323846

struct position {
    double x, y, z;
};

struct source {
    struct position at;
    double amplitude, phase; /* radians, from -pi to pi */
};

struct phasor {
    double re, im;
};
