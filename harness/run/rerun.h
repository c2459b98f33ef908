/* A logged run that is to be repeated. */
#pragma once

#include "harness/store/store.h"

struct rerun {
    struct store *store;
    cJSON *run, *provenance; /* as runs_find and runs_provenance give them */
    int64_t run_count;       /* of the log, before the repeat */
};

/* Closing accepts one that failed to open. */
bool rerun_open(struct rerun *rerun, const char *db_path, enum store_access access, const char *name,
                struct error *error);
void rerun_close(struct rerun *rerun);

/* Where a run of users' kernels was started; empty if that is not known, or not on this machine. */
const char *rerun_directory(const struct rerun *rerun);

/* Makes that the working directory, so that the run's command means what it meant. */
bool rerun_enter(struct rerun *rerun, struct error *error);

/* The definition of a sweep, with the variants that it had: "all" may mean more today. */
cJSON *rerun_definition(const struct rerun *rerun);

/* The record of a repeat on this device as it would be, or of one that is done; with its "provenance". */
cJSON *rerun_predict(const struct rerun *rerun, const char *device_id, struct error *error);
cJSON *rerun_read_repeat(const struct rerun *rerun, const char *uid, struct error *error);
