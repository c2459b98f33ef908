/* Windows and filter taps, by the rules of GNU Radio's firdes. Frequencies are in cycles a sample. */
#pragma once

#include <stdint.h>

enum window_kind { HAMMING, HANN, BLACKMAN, BLACKMAN_HARRIS, KAISER, RECTANGULAR, NO_WINDOW };
enum design_kind { LOW_PASS, HIGH_PASS, BAND_PASS, BAND_REJECT, ROOT_RAISED_COSINE };

struct window {
    enum window_kind kind;
    double beta;
};

struct design {
    enum design_kind kind;
    struct window window;
    double gain;
    double low, high;          /* a low or high pass has its cut-off in `high` */
    double symbol_rate, alpha; /* of a root-raised cosine */
};

double window_at(struct window window, int64_t index, int64_t length);

/* The taps that a transition of this width needs, before that is cut to a whole and made odd. */
double design_length(struct window window, double sample_rate_hz, double transition_hz);

/* Fills an odd number of taps. */
void design_taps(const struct design *design, int64_t count, double *taps);
