/* The device's side of the hybrid: pieces of the input are queued while it runs, through a ring of buffers.
 */
#pragma once

#include "harness/plan/runner.h"
#include "harness/workloads/xengine.h"

enum { FEEDER_SLOTS = 3 };

/* Pieces are numbered through the whole stream. The last of each integration may be short. */
struct cut {
    struct xengine_shape shape;
    int64_t piece_spectra, integration_pieces;
};

/* The number, in the whole stream, of a piece's first spectrum. */
static inline int64_t cut_first_spectrum(const struct cut *cut, int64_t piece)
{
    return piece / cut->integration_pieces * cut->shape.spectra +
           piece % cut->integration_pieces * cut->piece_spectra;
}

struct feeder {
    struct cut cut;
    int inputs[FEEDER_SLOTS], output;      /* buffers */
    struct step launches[FEEDER_SLOTS][2]; /* for a full piece and for an integration's last */
};

/* Adds the buffers and kernels to the plan, and no steps. */
void feeder_describe(struct feeder *feeder, struct plan *plan, const struct cut *cut);
void feeder_release(struct feeder *feeder);

/* Pieces are queued in order from 0. One may be queued once the piece FEEDER_SLOTS before it is done. */
void feeder_queue(const struct feeder *feeder, struct runner *runner, int64_t piece);
void feeder_wait(struct runner *runner, int64_t piece);

/* Delivers the sums of the integration in which the first `pieces` stop short, if they do. */
void feeder_end(const struct feeder *feeder, struct runner *runner, int64_t pieces);
