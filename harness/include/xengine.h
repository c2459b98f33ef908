/* libxengine: an exact, tuned cross-correlator for GPUs and CPUs, and signal-processing blocks.
 *
 * Samples:      [spectrum][input][channel]. At 4 bits a sample is one byte, the real part in the high nibble;
 *               at 8 bits it is two bytes, the real part first. Parts are two's complement.
 * Visibilities: int64_t [channel][baseline][re, im], V(i,j) = the sum over spectra of x_i conj(x_j), with the
 *               inputs * (inputs + 1) / 2 baselines in the order (0,0), (0,1), ... (1,1), ...
 * The options "layout", "order" and "sum_bits" give other forms of both.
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

/* `device` is "cuda:N", "opencl:N", "cpu", or "auto" or NULL for the best. On failure *engine is NULL.
 * `options` is NULL, or texts ended by NULL:
 *   layout=AXES   the samples' axes, slowest first: "time,input,channel", "time,channel,input",
 *                 "channel,input,time" or "input,channel,time". The last two may end in ",pol", for inputs 2k
 * and 2k + 1 interleaved. In them, the samples of each call are a whole array of their own length. order=xgpu
 * visibilities as [channel][station a][station b <= a][pol of a][pol of b][re, im] sum_bits=32   visibilities
 * of int32_t. A push that could overflow them is refused. spectra=N     the most that are correlated at a
 * time db=FILE       the log to choose the variant from variant=NAME, or PARAMETER=N for a parameter of the
 * variant */
int xengine_create(xengine **engine, int64_t inputs, int64_t channels, int bits, const char *device,
                   const char *const *options);

/* It accepts NULL. It waits for work that has begun, and drops submitted integrations that have not. */
void xengine_destroy(xengine *engine);

/* Adds any number of spectra from host memory, which is free for reuse on return. Pinned memory is fastest.
 */
int xengine_push(xengine *engine, const void *samples, int64_t spectra);

/* Lends pinned room for *spectra spectra, at least one, until the next call. */
int xengine_buffer(xengine *engine, void **samples, int64_t *spectra);

/* Pinned host memory, for samples or visibilities. It lasts as long as the handle. */
int xengine_allocate(xengine *engine, int64_t size_bytes, void **memory);

/* Like xengine_push, from memory of the handle's CUDA device, in its primary context. Work that writes the
 * samples must have finished. On "cpu" it is xengine_push; OpenCL devices refuse it. */
int xengine_push_device(xengine *engine, const void *samples, int64_t spectra);

/* Writes the sum of all spectra pushed since the last read, and starts a new sum. `count` is the number of
 * int64_t, channels * inputs * (inputs + 1). Unless it is NULL, *spectra is set to how many were summed. */
int xengine_read(xengine *engine, int64_t *visibilities, int64_t count, int64_t *spectra);

/* The same for any form of visibilities. Here and below, `size_bytes` must be xengine_visibility_bytes. */
int xengine_read_bytes(xengine *engine, void *visibilities, int64_t size_bytes, int64_t *spectra);
int64_t xengine_visibility_bytes(const xengine *engine);

/* On the caller's stream. These queue their work on `stream`, a cudaStream_t or CUstream of the handle's
 * card, and return. Memory is that card's, or pinned, and must stay as it is until the stream has passed the
 * call. A handle's calls take effect in order, whatever their streams. On "cpu" they take host memory, and
 * are done on return. */
int xengine_push_async(xengine *engine, const void *samples, int64_t spectra, void *stream);
int xengine_read_async(xengine *engine, void *visibilities, int64_t size_bytes, int64_t *spectra,
                       void *stream);

/* One whole integration, apart from the pushed sum. The kernels write straight into the visibilities, which
 * are on the card and aligned to 16 bytes. Samples that are so too are read where they lie. */
int xengine_correlate_async(xengine *engine, const void *samples, int64_t spectra, void *visibilities,
                            int64_t size_bytes, void *stream);

/* A queue of whole integrations in host memory, apart from the pushed sum. xengine_submit returns at once,
 * and the handle's own threads do the work. Both buffers are theirs until xengine_wait has given back the
 * visibilities. With "variant=hybrid" the host correlates some of the integrations while the card does the
 * others. */
int xengine_submit(xengine *engine, const void *samples, int64_t spectra, void *visibilities,
                   int64_t size_bytes);

/* Waits for the oldest integration in the queue. Unless it is NULL, *visibilities is set to that one's. */
int xengine_wait(xengine *engine, void **visibilities);

/* How many times xengine_wait would now return at once. */
int64_t xengine_ready(xengine *engine);

/* The variant and the device, as text that lasts as long as the handle. */
const char *xengine_describe(const xengine *engine);

/* The channeliser: raw voltages in, visibilities out. A polyphase filter and an FFT split each input into
 * channels, which are scaled, rounded and correlated on the same device. No result depends on how the
 * voltages are cut into pushes. docs/fengine.md has the definition. */
typedef struct xengine_channeliser xengine_channeliser;

/* Its arrays last until the receiver returns. Channel c of band b is channel b * channels + c. */
typedef struct {
    int64_t first_spectrum, spectra;
    const double *visibilities; /* [channel][baseline][re, im], with the gains divided out */
    const int64_t *sums;        /* the same, exact, with the gains in */
    const int64_t *valid;       /* [baseline]: the spectra in which neither input touched lost data */
    const float *gains;         /* [input][channel]; 0 for an input that has had no signal yet */
    const int64_t *clipped;     /* [input]: the complex values that clipped, in all integrations so far */
} xengine_integration;

/* Takes each integration in which any spectrum is valid, within the call that completes it. It must not use
 * the handle. */
typedef void xengine_receiver(void *context, const xengine_integration *integration);

/* `options` is NULL, or texts ended by NULL. These are the defaults: "taps=4", "sample_bits=8" (1, 2, 4, 8,
 * 16, or 32 for floats), "complex=0", "coding=signed" (or offset, centred), "high_first=0", "bands=1",
 * "interleave=1", "bits=8" (after rounding: 4 or 8), and "integration=0" (its spectra; 0 for up to each
 * flush). "db=FILE" is the log to choose from. `delays` is NULL, or [input][band][4]: the samples by which it
 * is late, and their rate in samples a sample; its phase's rate in turns a sample, and its phase in turns.
 * They are taken out. `gains` is [input][channel], or NULL to set them from the data. On failure *channeliser
 * is NULL. */
int xengine_channeliser_create(xengine_channeliser **channeliser, int64_t inputs, int64_t channels,
                               const char *device, const char *const *options, const double *delays,
                               const float *gains, xengine_receiver *receiver, void *context);

/* It accepts NULL. */
void xengine_channeliser_destroy(xengine_channeliser *channeliser);

/* Adds `count` samples of every stream, in the order [input][band]. A row holds `interleave` streams, as
 * [sample][stream][re, im], packed; and row r begins r * row_stride_bytes after `voltages`. Only the last
 * push of a stream may end within a byte. NULL voltages are lost, and so are floats that are not finite. */
int xengine_channeliser_push(xengine_channeliser *channeliser, const void *voltages, int64_t row_stride_bytes,
                             int64_t count);

/* Ends an integration after the last spectrum that the samples so far make. */
int xengine_channeliser_flush(xengine_channeliser *channeliser);

/* Ends the stream and its last integration, and begins a new stream with the same gains. */
int xengine_channeliser_finish(xengine_channeliser *channeliser);

/* Host memory that the device copies at the link's full speed. It lasts as long as the handle. */
int xengine_channeliser_allocate(xengine_channeliser *channeliser, int64_t size_bytes, void **memory);

/* The variants and the device; and "" or which input clips too much. Both last until the handle's next call.
 */
const char *xengine_channeliser_describe(const xengine_channeliser *channeliser);
const char *xengine_channeliser_warning(xengine_channeliser *channeliser);

/* Signal-processing blocks. A handle carries one stream, and its result does not depend on how the stream is
 * cut into buffers. */
typedef struct xengine_block xengine_block;

/* A sample is a float, two floats with the real part first, an int32_t or a uint8_t. */
enum { XENGINE_NO_PORT = 0, XENGINE_FLOAT = 1, XENGINE_COMPLEX = 2, XENGINE_INT = 3, XENGINE_BYTE = 4 };

/* `name` is a block of `harness dsp`, or a chain's file, which ends in ".json". `params` is NULL, or texts
 * "KEY=VALUE" ended by NULL. `device` is as for xengine_create. On failure *block is NULL.
 *
 * Two more keys suit a flowgraph, also with a chain's file. threads=N is the most host threads that it uses.
 * With prompt=1, an FFT filter of up to 4,096 taps holds nothing back, and a longer one what GNU Radio's
 * does; its rounding then depends on how the stream is cut. */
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

/* Gives a block all its parameters anew, between two calls. The stream goes on: a source and a Costas loop
 * keep their phase, and a filter its past samples. Types, decimation, size, streams and n cannot change, nor
 * can a chain or a kernel. The slack may grow. */
int xengine_block_set(xengine_block *block, const char *const *params);

/* Sets the phase of each Costas loop, for the next sample that reaches it. Other blocks ignore it. */
int xengine_block_set_phase(xengine_block *block, double radians);

/* The sample of an output that stands for sample `index` of an input, for a tag; or -1 if none does. */
int64_t xengine_block_locate(const xengine_block *block, int input, int output, int64_t index);

/* The samples that its sources have yet to make; INT64_MAX if one has no n. */
int64_t xengine_block_remaining(const xengine_block *block);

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
