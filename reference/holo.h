/* The holographic projector: the field of point sources at each target, by the formula in wave.h. */
#pragma once

#include "harness/base/common.h"
#include "kernels/holo/wave.h"

struct holo_input {
    const struct source *sources;
    const struct position *targets;
    int64_t source_count, target_count;
};

/* One target's field. Distances, phases and sums are in long double. */
struct phasor holo_reference(const struct holo_input *input, int64_t target);

/* The reference at some of the targets. */
struct holo_sample {
    int64_t count;
    struct holo_probe {
        int64_t target;
        struct phasor field;
    } probes[];
};

/* Takes all targets, or the first, the last and a seeded one from each stretch between, `most` in all.
 * The caller frees the result. NULL if memory runs out. */
struct holo_sample *holo_sample_create(const struct holo_input *input, int64_t most, uint64_t seed);

/* The largest error in the sample over the largest modulus in it, and where that is. A NaN counts as
 * infinite. */
double holo_sample_error(const struct holo_sample *sample, const struct phasor *field, int64_t *worst_probe);
