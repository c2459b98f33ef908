/* One run of `harness correlate`, on one rank: from an open recording to the finished files. */
#pragma once

#include "harness/apps/correlate/channelisation.h"
#include "harness/apps/correlate/products.h"
#include "harness/apps/correlate/share.h"

struct session {
    /* The caller sets what the user chose in these. The session owns correlation.recording. */
    struct observation observation;
    struct correlation correlation;
    struct channelisation channelisation;
    struct products products;
    struct choice_request request; /* but for its workload and shape */
    int64_t integration_spectra;   /* 0 for one integration of everything */
    int64_t result_limit_mib;

    struct xengine_shape whole; /* of the selection, for all ranks, with an estimate of its spectra */
    struct share share;
    struct decoder *decoder;
    struct choice choice; /* with the channeliser, the F-engine's */
    float *gains;         /* that rank 0 has gathered */
    cJSON *rank_lines;    /* on rank 0 of a launched job, what each rank did */
};

/* Divides the work, opens the outputs, and chooses the variant and the device. */
bool session_open(struct session *session, struct error *error);
bool session_run(struct session *session, struct error *error);
void session_close(struct session *session);

/* A JSON line that names the variant and the device. */
cJSON *session_line(const struct session *session, const char *kind);
