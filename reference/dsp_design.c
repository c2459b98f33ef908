#include "reference/dsp_design.h"

#include <math.h>

static const struct {
    double attenuation_db, terms[4];
} COSINE_WINDOWS[] = {
    [HAMMING] = {53, {0.54, -0.46}},
    [HANN] = {44, {0.5, -0.5}},
    [BLACKMAN] = {74, {0.42, -0.5, 0.08}},
    [BLACKMAN_HARRIS] = {92, {0.35875, -0.48829, 0.14128, -0.01168}},
    [RECTANGULAR] = {21, {1}},
    [NO_WINDOW] = {21, {1}},
};

static double bessel_i0(double x)
{
    double sum = 1, term = 1;
    for (int n = 1; term > 1e-17 * sum; n++) {
        term *= x * x / (4.0 * n * n);
        sum += term;
    }
    return sum;
}

double window_at(struct window window, int64_t index, int64_t length)
{
    double place = length > 1 ? (double)index / (double)(length - 1) : 0.5, sum = 0;
    if (window.kind == KAISER)
        return bessel_i0(window.beta * 2 * sqrt(place * (1 - place))) / bessel_i0(window.beta);
    for (int n = 0; n < 4; n++)
        sum += COSINE_WINDOWS[window.kind].terms[n] * cos(2 * M_PI * n * place);
    return sum;
}

double design_length(struct window window, double sample_rate_hz, double transition_hz)
{
    double attenuation_db =
        window.kind == KAISER ? window.beta / 0.1102 + 8.7 : COSINE_WINDOWS[window.kind].attenuation_db;
    return attenuation_db * sample_rate_hz / (22 * transition_hz);
}

static double low_pass(double cutoff, double offset)
{
    return offset == 0 ? 2 * cutoff : sin(2 * M_PI * cutoff * offset) / (M_PI * offset);
}

static double root_raised_cosine(double t, double alpha)
{
    double edge = 4 * alpha * t;
    if (t == 0)
        return 1 - alpha + 4 * alpha / M_PI;
    if (fabs(fabs(edge) - 1) < 1e-8)
        return alpha / M_SQRT2 *
               ((1 + 2 / M_PI) * sin(M_PI / (4 * alpha)) + (1 - 2 / M_PI) * cos(M_PI / (4 * alpha)));
    return (sin(M_PI * t * (1 - alpha)) + edge * cos(M_PI * t * (1 + alpha))) /
           (M_PI * t * (1 - edge * edge));
}

void design_taps(const struct design *design, int64_t count, double *taps)
{
    enum design_kind kind = design->kind;
    double unit_at = kind == HIGH_PASS ? 0.5 : kind == BAND_PASS ? (design->low + design->high) / 2 : 0;
    double response = 0;
    for (int64_t n = 0; n < count; n++) {
        double offset = (double)n - (double)(count - 1) / 2;
        double band = low_pass(design->high, offset) - low_pass(design->low, offset);
        if (kind == HIGH_PASS || kind == BAND_REJECT)
            band = (offset == 0) - band;
        taps[n] = kind == ROOT_RAISED_COSINE ? root_raised_cosine(offset * design->symbol_rate, design->alpha)
                                             : band * window_at(design->window, n, count);
        response += taps[n] * cos(2 * M_PI * unit_at * offset);
    }
    for (int64_t n = 0; n < count; n++)
        taps[n] *= design->gain / response;
}
