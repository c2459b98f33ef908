/* The processes of one MPI job. A plain start is a job of one rank, and never touches MPI.
 *
 * Only the thread that called ranks_start may send and receive. */
#pragma once

#include "harness/base/error.h"

struct ranks {
    int rank, count;
    int local_rank, local_count; /* among the ranks on this machine */
};

/* A command that can share its work calls this first. It loads and starts MPI only if mpirun or srun started
 * several processes, and $HARNESS_MPI is not 0. Calling it again does nothing. */
bool ranks_start(struct error *error);

/* Rank 0 of 1 until ranks_start says otherwise. */
struct ranks ranks_self(void);

/* True under a launcher, also of one process. */
bool ranks_are_launched(void);

/* main calls this last. With status 0 it waits for the other ranks; any other ends the whole job with it. */
void ranks_stop(int exit_status);

enum { RANKS_ANY = -1, RANKS_MESSAGE_MAX_BYTES = 1 << 30 };

/* Messages from one rank with one tag (0 to 32,767) arrive in order. A send may wait for its receive. */
bool ranks_send(int to_rank, int tag, const void *data, size_t size_bytes, struct error *error);

struct message {
    int rank, tag;
    size_t size_bytes;
    char *data; /* followed by a zero byte; the caller frees it */
};

/* Waits, asleep, for a message. The rank and the tag may each be RANKS_ANY. */
bool ranks_receive(int from_rank, int tag, struct message *message, struct error *error);

/* Waits for a message of exactly this size, into the caller's memory. */
bool ranks_receive_into(int from_rank, int tag, void *data, size_t size_bytes, struct error *error);

/* True if ranks_receive would not have to wait. */
bool ranks_has_message(int from_rank, int tag);
