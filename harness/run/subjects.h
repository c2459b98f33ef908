/* What a search measures: a user's kernel, or one built-in variant at one shape. */
#pragma once

#include "harness/run/experiment.h"
#include "harness/run/tuning.h"
#include "harness/spec/spec.h"

struct subject {
    struct variant_list variants; /* just one */
    uint64_t seed;
    const struct spec *spec;
    struct experiment *experiment; /* if there is no spec; the caller destroys it */
};

/* A parameter that the experiment does not set takes all its values. */
bool subject_from_experiment(struct subject *subject, const struct experiment *experiment,
                             struct error *error);

/* Gives a tuning the subject's space and points. */
void subject_apply(const struct subject *subject, struct tuning *tuning);

/* Takes the spec's "Search" and "Budget", where the tuning has no strategy or no budget yet. */
bool subject_read_search(const struct spec *spec, struct tuning *tuning, struct error *error);

/* Fails for a metric that the spec, which may be NULL, lacks. One of the energy has that measured, and a
 * spec's resident time is its time. */
bool subject_check_objective(const struct spec *spec, struct tuning *tuning, struct error *error);
