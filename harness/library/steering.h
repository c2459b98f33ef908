/* Turns a stream's delays and losses into the F-engine's tables for a block of spectra.
 *
 * A delay's whole samples choose the voltages, and change only from one segment of the stream to the next.
 * The rest of it, and the phase, turn each spectrum by their values at the middle of its window. */
#pragma once

#include "harness/library/backlog.h"
#include "reference/fengine.h"

/* What is taken out of a stream. Time counts in samples, from sample 0. */
struct delay_model {
    double delay;      /* the stream is this many samples late */
    double delay_rate; /* samples a sample */
    double phase_rate; /* turns a sample, by which the stream's phase advances */
    double phase;      /* turns */
};

struct stream_source {
    int64_t row, member; /* of the backlog */
    struct delay_model model;
};

struct steerer {
    struct fengine_shape shape; /* its spectra and margin are not used */
    struct stream_source *streams;
    int64_t rows, *source_rows; /* those that a stream uses */
    bool is_plain;              /* stream r is row r, with no delay */
    double fastest_rate;        /* of any delay */
    int64_t spread;             /* the most that the delays, and 0, may ever lie apart */
    struct interval *offsets;   /* [row]: its least and greatest whole delay in the latest block */
};

/* `sources` and `delays` are as in struct channeliser_settings. After a failure, too, the caller releases it.
 */
bool steerer_start(struct steerer *steerer, const struct fengine_shape *shape, const int64_t *sources,
                   const struct delay_model *delays, struct error *error);
void steerer_release(struct steerer *steerer);

/* How far before and after their undelayed places the windows near a sample lie. Both are 0 or more. */
struct reach {
    int64_t behind, ahead;
};
struct reach steerer_reach(const struct steerer *steerer, int64_t sample);

/* An F-engine's shape for blocks of so many spectra, with room for every row. */
struct fengine_shape steerer_block_shape(const struct steerer *steerer, int64_t spectra);

/* A block of such a shape, from a whole segment on. Spectra that are not wanted count as lost. */
struct spectra_block {
    const struct fengine_shape *shape;
    int64_t first_spectrum;
    struct interval wanted;
};

/* lost[input][segment], and if the shape is steered, steering[stream][segment]. */
void steerer_write_tables(struct steerer *steerer, const struct backlog *backlog, struct spectra_block block,
                          uint32_t *lost, struct steering *steering);

/* Finds a row's voltages for the block of the latest tables, with their offsets among all of that block's. */
int steerer_find_voltages(const struct steerer *steerer, const struct backlog *backlog,
                          struct spectra_block block, int64_t row, struct stretch stretches[STRETCHES_MAX]);

/* Copies them all, on the host's threads. */
void steerer_gather_voltages(const struct steerer *steerer, const struct backlog *backlog,
                             struct spectra_block block, uint8_t *voltages);
