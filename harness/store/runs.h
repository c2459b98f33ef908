/* A run is one invocation that measures. An unfinished one can be taken up again. */
#pragma once

#include "harness/base/digest.h"
#include "harness/store/store.h"

struct run {
    struct store *store;
    struct digest uid;
    bool is_resumed;
    int lock_file; /* held while the run is alive, so that no other process takes it up; -1 if none */
};

/* Takes up the latest run with the record's "fingerprint" if that is unfinished, abandoned, and `may_resume`.
 * Otherwise it adds the record, with a uid, a time and the commit, as a new run. */
bool run_begin(struct run *run, struct store *store, cJSON *record, bool may_resume, struct error *error);

/* The measurements so far, as an array. */
cJSON *run_measurements(const struct run *run, struct error *error);

bool run_finish(struct run *run, struct error *error);

/* Lets go of a run, finished or not. It accepts a zeroed one. */
void run_release(struct run *run);
