/* One run of `harness correlate`, on one rank: from an open recording to the finished files. */
#pragma once

#include "harness/apps/correlate/products.h"
#include "harness/apps/correlate/share.h"

struct session {
    /* The caller sets what the user chose in these. The session owns correlation.recording. */
    struct observation observation;
    struct correlation correlation;
    struct products products;

    struct xengine_shape whole; /* of the selection, for all ranks */
    struct decoder *decoder;
    struct correlation_tally tally;
    cJSON *rank_lines; /* on rank 0 of a launched job, what each rank did */
};

/* Divides the work and opens the outputs. The caller then sets correlation.choice for a `block`. */
bool session_open(struct session *session, int64_t result_limit_mib, struct values *block,
                  struct error *error);
bool session_run(struct session *session, struct watcher watcher, struct error *error);
void session_close(struct session *session);

/* A JSON line that names the variant and the device. */
cJSON *session_line(const struct session *session, const char *kind);
