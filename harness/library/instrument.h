/* The F-engine and the X-engine back to back on one device. Blocks take turns in two slots, so that one
 * crosses the link while the other is worked on. */
#pragma once

#include "harness/library/accumulator.h"
#include "harness/library/gains.h"
#include "harness/plan/resident.h"
#include "harness/workloads/fengine.h"

enum { INSTRUMENT_SLOTS = 2 };

struct instrument_slot {
    struct buffer inputs[FENGINE_INPUTS]; /* but for the weights and the gains, which the first slot has */
    uint32_t *lost, *clipped;             /* pinned */
    struct steering *steering;
    int64_t first_sample; /* the earliest that its copies may still be reading */
    bool has_counts;      /* that are not yet in `clipping` */
};

struct instrument {
    struct fengine_shape shape; /* of a block */
    struct footprint footprint;
    struct accumulator *accumulator;
    struct device *device;
    struct resident *fengine;
    struct instrument_slot slots[INSTRUMENT_SLOTS], *slot; /* the latest that was filled */
    struct buffer outputs[FENGINE_OUTPUTS];
    struct clipping *clipping; /* [input] */
    struct choice choice;      /* of the F-engine */
    char description[1024];
};

/* Chooses the device, the variants and a block's length. A block holds an integration, or an even share of
 * one, unless `integration_spectra` is 0. After a failure, too, the caller releases it. */
bool instrument_start(struct instrument *instrument, const struct steerer *steerer, const char *device_id,
                      const char *db_path, int64_t integration_spectra, struct error *error);
void instrument_release(struct instrument *instrument);

/* For the blocks that are filled from now on. */
bool instrument_set_gains(struct instrument *instrument, const float *gains, struct error *error);

/* Begins to copy some spectra's voltages into the next slot. They lie within a block from their first segment
 * on. */
void instrument_fill(struct instrument *instrument, struct steerer *steerer, const struct backlog *backlog,
                     struct interval spectra);

/* Queues the work on that slot. */
bool instrument_run(struct instrument *instrument, struct error *error);

/* Waits until no copy reads samples before this one. */
void instrument_free_samples(struct instrument *instrument, int64_t end_sample);

/* Waits for the sums of the slots that were run, into pinned memory, and starts new ones. */
bool instrument_read(struct instrument *instrument, int64_t *sums, struct error *error);
