/* A stage's bare FFTs: by cuFFT on CUDA, by FFTW on the host, and by our own code elsewhere or without them.
 */
#pragma once

#include "kernels/host_fft.h"
#include "variants/cufft.h"
#include "variants/dsp/stage.h"

/* The tables and kernels of a stage that has one. */
enum { WEIGHTS, ROOTS, SPARE, FIRST_FRAMES, SECOND_FRAMES };
enum { GATHER, SCATTER, PASS_KERNEL };

bool uses_cufft(const struct stage *stage);

/* Without cuFFT, a stage on a device must have its first two kernels already. */
void transform_describe(struct stage *stage, int64_t size, int sign);
void transform_destroy(struct stage *stage);

/* Queues FFTs from one buffer of the device to another. */
bool transform_frames(struct stage *stage, const struct work *work, const struct buffer *in,
                      const struct buffer *out, int64_t frames, struct error *error);

/* On the host, each thread has two frames; transform_frame goes from the first to the second. */
cf *transform_space(const struct stage *stage, int thread, int which);
void transform_frame(const struct stage *stage, int thread);
