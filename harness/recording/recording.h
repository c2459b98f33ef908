/* A recording: one or more files as one run of spectra, numbered from 0, with holes where data was lost. */
#pragma once

#include "harness/recording/reader.h"

struct recording;

/* The paths and options are borrowed. Files that follow each other are put in the order of their stamps. */
struct recording *recording_open(const char *const *paths, int path_count, const struct read_options *options,
                                 struct error *error);
void recording_close(struct recording *recording);

const struct description *recording_description(const struct recording *recording);

/* From the sizes of the files, headers included; 0 if one is a pipe. */
int64_t recording_estimate_spectra(const struct recording *recording);

/* So far; at the end, of the whole. The spectra include those that were lost. */
struct recording_tally {
    int64_t spectra, size_bytes;
    int64_t file_bytes; /* of the whole, from the start; 0 if there is a pipe */
};
struct recording_tally recording_tally(const struct recording *recording);
struct faults recording_faults(const struct recording *recording);

/* The pieces of a span of time, cut to fit it. Any thread may decode a batch and then release it. */
struct batch {
    int64_t first_spectrum, spectra;
    struct piece *pieces; /* their spectra count from the batch's first */
    size_t piece_count, piece_capacity;
    struct chunk **chunks;
    size_t chunk_count;
};

enum { RECORDING_END = -1 };

/* Finds the number of the first spectrum that has data and is not yet taken, or RECORDING_END. */
bool recording_peek(struct recording *recording, int64_t *spectrum, struct error *error);

/* Takes the data from that spectrum up to `end_spectrum`, into an empty batch; NULL throws it away. It does
 * not wait for data after the end. */
bool recording_take(struct recording *recording, int64_t end_spectrum, struct batch *batch,
                    struct error *error);

/* Empties a batch for its next use. */
void batch_release(struct batch *batch);
void batch_destroy(struct batch *batch);
