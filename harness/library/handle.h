/* A correlator's handle. engine.c makes it, and "harness/library/samples.c" has the calls that move data. */
#pragma once

#include "harness/library/engine.h"
#include "harness/library/queue.h"

struct xengine {
    struct choice choice;
    struct xengine_shape shape; /* its length is that of the lent buffer */
    struct accumulator *accumulator;
    struct queue *queue; /* from the first xengine_submit */
    void *lent;

    /* To choose again. */
    struct choice_request request;
    char *variant, *db_path;
    bool is_cut;       /* the caller gave the length */
    bool may_move;     /* the caller left the device open, and it is the host so far */
    bool is_unweighed; /* the host was taken for its narrow shape, with no look at the cards */

    struct error failure;
    char description[1024];
};

/* These fail into `latest`. */

/* Chooses again on a device, or "auto", and takes the sums there unless that is the host again. */
bool engine_move(xengine *engine, const char *device_id);

bool engine_start_queue(xengine *engine);
