/* libxengine: an exact, tuned cross-correlator for GPUs and CPUs, and signal-processing blocks.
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

/* Signal-processing blocks. A handle carries one stream, and its result does not depend on how the stream is
 * cut into buffers. */
typedef struct xengine_block xengine_block;

/* A sample is a float, two floats with the real part first, an int32_t or a uint8_t. */
enum { XENGINE_NO_PORT = 0, XENGINE_FLOAT = 1, XENGINE_COMPLEX = 2, XENGINE_INT = 3, XENGINE_BYTE = 4 };

/* `name` is a block of `harness dsp`, or a chain's file, which ends in ".json". `params` is NULL, or texts
 * "KEY=VALUE" ended by NULL. `device` is as for xengine_create. On failure *block is NULL. */
int xengine_block_create(xengine_block **block, const char *name, const char *const *params,
                         const char *device);

/* It accepts NULL. */
void xengine_block_destroy(xengine_block *block);

/* Ports count from 0. Past the last, these give XENGINE_NO_PORT. */
int xengine_block_input_type(const xengine_block *block, int port);
int xengine_block_output_type(const xengine_block *block, int port);

/* FFTs hold samples back until a frame is full, so a call may write this many more than it takes. */
int64_t xengine_block_slack(const xengine_block *block);

/* Takes `count` samples from each input; a source makes that many, or up to its n. Each output has `room`
 * samples, at least count + slack, and overlaps no other buffer. written[port] is set to what each was given.
 */
int xengine_block_process(xengine_block *block, const void *const *inputs, int64_t count,
                          void *const *outputs, int64_t room, int64_t *written);

/* Ends the stream, writes what was held back, and begins a new stream. A partial frame is an error. */
int xengine_block_finish(xengine_block *block, void *const *outputs, int64_t room, int64_t *written);

/* Host memory that the device copies at the link's full speed. It lasts as long as the handle. */
int xengine_block_allocate(xengine_block *block, int64_t size_bytes, void **memory);

/* The blocks and their devices; and "" or what lowers their accuracy. Both last as long as the handle. */
const char *xengine_block_describe(const xengine_block *block);
const char *xengine_block_warning(const xengine_block *block);

/* Why this thread's latest failed call failed. */
const char *xengine_error(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
