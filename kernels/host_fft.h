/* FFTs of any size on the host: by FFTW if it is installed, and else by the reference's, in double. */
#pragma once

#include "harness/base/error.h"
#include "kernels/complex.h"

enum { HOST_FFT_ALIGNMENT = 64 /* bytes */ };

/* NULL if FFTW is loaded; else why not. */
const char *fftw_absence(void);

struct host_fft_settings {
    int64_t size;
    int sign, threads;
    bool is_measured; /* FFTW times its ways, as GNU Radio has it do; then it may round differently from run
                         to run */
    bool is_real;     /* forward from `size` floats to size / 2 + 1 points; it needs FFTW */
};

struct host_fft;
struct host_fft *host_fft_create(struct host_fft_settings settings, struct error *error);
void host_fft_destroy(struct host_fft *fft);

/* Each thread has two frames. */
cf *host_fft_frame(const struct host_fft *fft, int thread, int which);

/* From one frame to another, each on a multiple of HOST_FFT_ALIGNMENT. */
void host_fft_run(const struct host_fft *fft, int thread, cf *in, cf *out);
