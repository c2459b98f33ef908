/* Turns a batch of pieces into the X-engine's input, and counts what is missing from it. */
#pragma once

#include "harness/recording/recording.h"
#include "harness/recording/selection.h"
#include "harness/recording/shuffle.h"
#include "reference/xengine.h"

/* Decoding does not change it, so threads may share it. */
struct decoder {
    struct xengine_shape shape; /* of the selection, in the layout that is written; spectra is 0 */
    struct selection channels;
    struct recoding recoding;
    int64_t all_inputs, all_channels;
    int64_t fold; /* consecutive spectra that lie side by side in the output, as if they were more channels */
    int32_t place_of_input[]; /* or -1 */
};

/* True of complex integers of 4 or 8 bits. Other samples need the channeliser. */
bool decoder_takes(const struct description *description);

/* The caller frees it. */
struct decoder *decoder_create(const struct description *description, const struct selection *inputs,
                               const struct selection *channels, struct error *error);

/* Spectra of a few channels fill no vector, so this folds them, if sums of `span` spectra (0: unknown) are
 * long enough to repay the larger result. */
void decoder_fold(struct decoder *decoder, int64_t span);

/* After decoder_fold: writes the recording's own layout, which is only copied, where the X-engine's device
 * turns it faster than the decoder would. Returns whether that is another than the default. */
bool decoder_keep_layout(struct decoder *decoder, const struct description *description, bool is_on_host);

/* What the X-engine sees of that many spectra. Folding makes [spectrum / fold] its time, and [spectrum %
 * fold][channel] its channel. */
struct xengine_shape decoder_folded_shape(const struct decoder *decoder, int64_t spectra);

/* Adds the visibilities of the folded shape to those of the selection. */
void decoder_add_unfolded(const struct decoder *decoder, const int64_t *folded, int64_t *sums);

/* Writes the batch in the folded shape, on the caller's OpenMP threads. What the batch lacks is zero. */
void decode_samples(const struct decoder *decoder, const struct batch *batch, uint8_t *samples);

/* The batch where it lies, if that is what decode_samples would write; else NULL. */
const uint8_t *decode_in_place(const struct decoder *decoder, const struct batch *batch);

/* For each baseline, the spectra in which both inputs had data, as whole + partial[baseline]. */
struct valid_counts {
    int64_t whole;
    int64_t *partial; /* NULL until something is missing; the caller frees it */
};

bool decode_count_valid(const struct decoder *decoder, const struct batch *batch, struct valid_counts *counts,
                        struct error *error);
