/* One step of the projector: the light of one plane, at another. */
#pragma once

#include "harness/apps/holo/estimator.h"
#include "harness/apps/holo/plane.h"

struct propagation {
    struct choice choice;
    bool is_backward; /* the phase falls with distance, as from the object to the projector */
    double wavelength_m;
    struct sampling sampling;

    /* What happened. */
    int64_t sources, targets;
    double elapsed_ms;
    struct estimate estimate;
    int64_t checked_targets;
    double relative_error; /* the largest at those targets, over the peak */
};

/* The longest distance that keeps a phase meaningful. */
double propagation_reach(bool is_fast, double wavelength_m);

bool propagate(struct propagation *propagation, const struct plane *from, struct plane *to,
               struct watcher watcher, struct error *error);
