/* A run is one invocation that measures. An unfinished one can be taken up again. */
#pragma once

#include "harness/base/digest.h"
#include "harness/store/records.h"

/* What the user says about a run, and where it came from. Each may be NULL. */
struct run_labels {
    const char *tag, *note, *rerun_of;
};

/* A record for run_begin. */
cJSON *run_describe(const cJSON *command, const cJSON *experiment, const struct run_labels *labels);

/* The member of a run's "specs" (run/origin.h) for a variant, or NULL. */
const cJSON *run_spec(const cJSON *run, const char *variant);

struct run {
    struct store *store;
    struct digest uid;
    bool is_resumed;
    int lock_file; /* held while the run is alive, so that no other process takes it up; -1 if none */
};

/* If it `may_resume`, takes up the latest unfinished run with the record's "fingerprint" and "tag" that no
 * process holds. Otherwise it adds the record, with a uid, a time, the host and (if it has none) the build's
 * commit, as a new run. */
bool run_begin(struct run *run, struct store *store, cJSON *record, bool may_resume, struct error *error);

/* Shows a run's measurements so far, in order. */
bool run_visit(struct store *store, const char *uid, record_visitor *visit, void *context,
               struct error *error);

bool run_finish(struct run *run, struct error *error);

/* Keeps what a run concluded from its measurements: an array of records. */
bool run_set_outcome(struct store *store, const char *uid, const cJSON *outcome, struct error *error);

/* Of the runs since there were `count`, marks the first with this command as a repeat of the run `original`.
 * It returns an array of that one, which is empty if there is none. */
bool runs_count(struct store *store, int64_t *count, struct error *error);
cJSON *run_mark_repeat(struct store *store, int64_t count, const cJSON *command, const char *original,
                       struct error *error);

/* Lets go of a run, finished or not. It accepts a zeroed one. */
void run_release(struct run *run);
