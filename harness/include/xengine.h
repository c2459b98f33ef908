/* libxengine: an exact, tuned cross-correlator for GPUs and CPUs.
 *
 * Samples:      [spectrum][input][channel]. At 4 bits a sample is one byte, the real part in the high nibble;
 *               at 8 bits it is two bytes, the real part first. Parts are two's complement.
 * Visibilities: int64_t [channel][baseline][re, im], V(i,j) = the sum over spectra of x_i conj(x_j), with the
 *               inputs * (inputs + 1) / 2 baselines in the order (0,0), (0,1), ... (1,1), ...
 *
 * No function prints or exits. One thread at a time may use a handle; separate handles are independent. */
#ifndef XENGINE_H
#define XENGINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* What the functions return. After XENGINE_SYSTEM from a push or a read, a handle can only be destroyed. */
enum { XENGINE_OK = 0, XENGINE_BAD_ARGUMENT = 2, XENGINE_SYSTEM = 3 };

typedef struct xengine xengine;

/* `device` is "cuda:N", "opencl:N", "cpu", or "auto" or NULL for the best. `options` is NULL, or texts ended
 * by NULL: "variant=NAME", "db=FILE" (the log to choose from), "spectra=N" (how many are correlated at a
 * time), or "PARAMETER=N" for a parameter of the variant. On failure *engine is NULL. */
int xengine_create(xengine **engine, int64_t inputs, int64_t channels, int bits, const char *device,
                   const char *const *options);

/* It accepts NULL. */
void xengine_destroy(xengine *engine);

/* Adds any number of spectra from host memory, which is free for reuse on return. */
int xengine_push(xengine *engine, const void *samples, int64_t spectra);

/* Lends room for *spectra spectra, at least one, until the next call. Pushing from *samples copies nothing.
 */
int xengine_buffer(xengine *engine, void **samples, int64_t *spectra);

/* Like xengine_push, from memory of the handle's CUDA device, in its primary context. Work that writes the
 * samples must have finished. On "cpu" it is xengine_push; OpenCL devices refuse it. */
int xengine_push_device(xengine *engine, const void *samples, int64_t spectra);

/* Writes the sum of all spectra pushed since the last read, and starts a new sum. `count` is the number of
 * int64_t, channels * inputs * (inputs + 1). Unless it is NULL, *spectra is set to how many were summed. */
int xengine_read(xengine *engine, int64_t *visibilities, int64_t count, int64_t *spectra);

/* The variant and the device, as text that lasts as long as the handle. */
const char *xengine_describe(const xengine *engine);

/* Why this thread's latest failed call failed. */
const char *xengine_error(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
