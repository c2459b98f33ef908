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

/* The definition of a sweep, with the variants that it had: "all" may mean more today. */
cJSON *rerun_definition(const struct rerun *rerun);

/* The provenance that a repeat on this device would have. */
cJSON *rerun_predict(const struct rerun *rerun, const char *device_id, struct error *error);
