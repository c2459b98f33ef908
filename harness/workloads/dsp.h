/* Each signal-processing block is a workload. One table gives them all. */
#pragma once

#include "harness/catalog/variant.h"
#include "reference/dsp_block.h"

/* A row is a name, its kind of shape, the block's parameters, and a summary. */
/* clang-format off */
#define DSP_WORKLOADS(ROW) \
    ROW(copy,                 plain,  "", "a copy of complex samples: the floor of every block") \
    ROW(signal_source,        plain,  "samp_rate=2400000 freq=123456", "a complex tone") \
    ROW(multiply,             plain,  "", "the product of two complex signals") \
    ROW(add,                  plain,  "", "the sum of two complex signals") \
    ROW(subtract,             plain,  "", "the difference of two complex signals") \
    ROW(multiply_const,       plain,  "re=0.75 im=-1.25", "a complex signal times a constant") \
    ROW(add_const,            plain,  "re=0.25 im=-2", "a complex signal plus a constant") \
    ROW(conjugate,            plain,  "", "the conjugate of a complex signal") \
    ROW(multiply_conjugate,   plain,  "", "a complex signal times the conjugate of another") \
    ROW(complex_to_arg,       plain,  "", "the phase of a complex signal") \
    ROW(complex_to_mag,       plain,  "", "the magnitude of a complex signal") \
    ROW(complex_to_mag_phase, plain,  "", "the magnitude and phase of a complex signal") \
    ROW(mag_phase_to_complex, plain,  "", "a complex signal from its magnitude and phase") \
    ROW(log10,                plain,  "n=10 k=-3.5", "a power in decibels") \
    ROW(snr_helper,           plain,  "n=10 k=-3.5", "the ratio of two powers in decibels") \
    ROW(quadrature_demod,     plain,  "gain=2.5", "the change of phase from sample to sample") \
    ROW(fused_chain,          plain,  "", "multiply_const, add_const, conjugate and multiply_const in a row") \
    ROW(fft_forward,          framed, "", "forward FFTs, with a window and a shift") \
    ROW(fft_reverse,          framed, "", "reverse FFTs, with a window and a shift") \
    ROW(costas,               looped, "loop_bw=0.0628", "Costas loops, which recover the carrier of phase-shift keying") \
    ROW(fir_filter,           tapped, "values=1,0", "a filter in direct form, on complex samples") \
    ROW(fft_filter,           tapped, "values=1,0", "a filter by overlap-save FFTs, on complex samples")
/* clang-format on */

#define NAME_DSP_WORKLOAD(name, ...) DSP_##name,
enum { DSP_WORKLOADS(NAME_DSP_WORKLOAD) DSP_WORKLOAD_COUNT };
enum { DSP_SERIES_MAX = 4 };

extern const struct workload dsp_workloads[DSP_WORKLOAD_COUNT];
extern const struct variant dsp_overlap_variants[DSP_WORKLOAD_COUNT];

/* The blocks of a workload at a shape. Each feeds the next. */
struct dsp_series {
    int count;
    struct block *blocks[DSP_SERIES_MAX];
};

bool dsp_series_create(struct dsp_series *series, const struct workload *workload, const struct values *shape,
                       struct error *error);
void dsp_series_release(struct dsp_series *series);

/* The right answer. */
bool dsp_series_solve(const struct dsp_series *series, void *const inputs[], void *const outputs[],
                      int64_t count, struct error *error);
