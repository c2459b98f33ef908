/* Sums the visibilities of a stream of spectra with one variant. The sums stay on the device until they are
 * read.
 *
 * Samples that the kernels can reach are correlated where they lie. Others, and runs too short to be worth a
 * launch, collect in one of two blocks on the device, so that one is filled while the other is correlated. In
 * a layout whose slowest axis is not time, the samples of each call are a whole array of their own length.
 *
 * It uses streams 0 and 1 and the events below ACCUMULATOR_EVENTS. After a failure it can only be destroyed.
 */
#pragma once

#include "harness/device/device.h"
#include "harness/library/choose.h"

enum { ACCUMULATOR_EVENTS = 32, ACCUMULATOR_ALIGNMENT = 16 };

/* A caller's memory. */
struct span {
    void *data;
    enum span_kind {
        SPAN_PAGEABLE,
        SPAN_PINNED,
        SPAN_DEVICE, /* of the accumulator's CUDA device */
        SPAN_REMOTE, /* any other that CUDA can copy in the order of a stream */
    } kind;
};

struct accumulator;

/* With `is_cut`, the length of the choice's shape is the most spectra that are correlated at a time. */
struct accumulator *accumulator_create(const struct choice *choice, bool is_cut, struct error *error);
void accumulator_destroy(struct accumulator *accumulator);

/* The device that holds the sums, and on which a stage in front of the X-engine keeps its buffers. It is the
 * host for a variant that does its own copies. */
struct device *accumulator_device(const struct accumulator *accumulator);

/* Since the latest read. */
int64_t accumulator_spectra(const struct accumulator *accumulator);

/* Host memory that the variant's device copies directly. It lasts as long as the accumulator. */
void *accumulator_allocate(struct accumulator *accumulator, int64_t size_bytes, struct error *error);

/* The bytes from `data` to the end of such an allocation; 0 if it is in none. */
int64_t accumulator_room(const struct accumulator *accumulator, const void *data);

/* Takes the sums and the allocations of an accumulator on the host, and destroys it. */
bool accumulator_take_over(struct accumulator *accumulator, struct accumulator *host, struct error *error);

/* Adds the spectra at the start of a buffer of accumulator_device, in place, on stream 0 and without waiting.
 */
bool accumulator_add_buffer(struct accumulator *accumulator, const struct buffer *samples, int64_t spectra,
                            struct error *error);

/* With a NULL `stream` these wait until the caller's memory is done with. Otherwise it is the address of a
 * CUstream, no span is host memory, and they only queue their work there. */
bool accumulator_add(struct accumulator *accumulator, struct span samples, int64_t spectra,
                     void *const *stream, struct error *error);
bool accumulator_read(struct accumulator *accumulator, struct span output, void *const *stream,
                      struct error *error);

/* One integration, apart from the sums so far, straight into an output that the kernels can reach. */
bool accumulator_correlate(struct accumulator *accumulator, struct span samples, int64_t spectra,
                           void *output, void *const *stream, struct error *error);
