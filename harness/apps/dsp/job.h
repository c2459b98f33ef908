/* What `harness dsp` does: a block or a chain, on files or on noise. */
#pragma once

#include "harness/apps/dsp/pump.h"

/* The caller sets all but the results, in an otherwise zeroed one. It is too large for the stack. */
struct dsp_job {
    const char *name, *device_id; /* of a block, or a chain's file */
    const char *const *words;
    int word_count;
    struct stage_settings settings;
    int64_t buffer_samples, piece_samples;
    bool is_timing;
    struct files files; /* a filter's second input is its taps */

    /* The results. */
    char stages[4096];
    int64_t sample_count;
    struct pump_times times;
};

/* Warnings go to standard error. */
bool dsp_job_run(struct dsp_job *job, struct error *error);
