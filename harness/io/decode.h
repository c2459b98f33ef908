/* Turns a batch of pieces into the X-engine's input, and counts what is missing from it. */
#pragma once

#include "harness/io/recording.h"
#include "harness/io/selection.h"
#include "harness/io/shuffle.h"
#include "reference/xengine.h"

/* It does not change after decoder_create, so threads may share it. */
struct decoder {
    struct xengine_shape shape; /* of the selection; spectra is 0 */
    struct selection channels;
    struct recoding recoding;
    int64_t all_inputs, all_channels;
    int32_t place_of_input[]; /* or -1 */
};

/* The caller frees it. */
struct decoder *decoder_create(const struct description *description, const struct selection *inputs,
                               const struct selection *channels, struct error *error);

/* Writes batch->spectra spectra, on the caller's OpenMP threads. What the batch lacks is zero. */
void decode_samples(const struct decoder *decoder, const struct batch *batch, uint8_t *samples);

/* For each baseline, the spectra in which both inputs had data, as whole + partial[baseline]. */
struct valid_counts {
    int64_t whole;
    int64_t *partial; /* NULL until something is missing; the caller frees it */
};

bool decode_count_valid(const struct decoder *decoder, const struct batch *batch, struct valid_counts *counts,
                        struct error *error);
