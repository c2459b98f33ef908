/* Shares a stream of equal pieces between a device and the host, by the rates that they show.
 *
 * The device takes pieces one by one from the front. The host takes runs from the back, so each side's pieces
 * are contiguous. The caller holds a lock round every call. */
#pragma once

#include "harness/base/common.h"

struct balance {
    int64_t front, back; /* the pieces from front to back - 1 are free */
    int64_t device_done;
    double device_rate, host_rate; /* pieces a millisecond; 0 until measured */
};

/* Starts a stream, and keeps the rates of the last one. */
void balance_start(struct balance *balance, int64_t pieces);

/* Each moves its end inwards, and returns how many pieces it took. None means that this side has finished. */
int64_t balance_take_for_device(struct balance *balance);
int64_t balance_take_for_host(struct balance *balance);

/* The device has finished one more piece, this long after it began the first. */
void balance_note_device(struct balance *balance, double elapsed_ms);

/* The host's latest run took this long. */
void balance_note_host(struct balance *balance, int64_t pieces, double elapsed_ms);
