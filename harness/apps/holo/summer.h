/* Sums sets of sources at fixed targets with a chosen variant, in slices of targets that the ranks share. */
#pragma once

#include "harness/base/slices.h"
#include "harness/library/choose.h"
#include "harness/plan/job.h"
#include "reference/holo.h"

struct summer {
    struct choice choice;
    struct job *job; /* kept while the number of sources stays the same */
};

/* Opens the device and compiles for inputs of this size. A sum does so itself if need be. */
bool summer_prepare(struct summer *summer, const struct holo_input *input, struct error *error);

/* Every rank gets the whole field. A target's value depends on neither the slices nor the ranks. */
bool summer_sum(struct summer *summer, const struct holo_input *input, struct watcher watcher,
                struct phasor *field, struct error *error);
void summer_release(struct summer *summer);
