/* Points and the light at each, and their files of raw little-endian doubles. */
#pragma once

#include "harness/base/output.h"
#include "kernels/holo/wave.h"

struct plane {
    int64_t count;
    struct position *positions;
    double *amplitudes, *phases;
    char name[4200]; /* for messages: the file of its positions */
};

/* All zero. plane_release accepts a zeroed or half-built plane. */
bool plane_allocate(struct plane *plane, int64_t count, struct error *error);
void plane_release(struct plane *plane);

/* Reads DIRECTORY/STEM.dat. The count comes from its size. */
bool plane_read_positions(struct plane *plane, const char *directory, const char *stem, struct error *error);

/* Reads DIRECTORY/STEM_amp.dat and STEM_phase.dat, which must have a value for each position. */
bool plane_read_light(struct plane *plane, const char *directory, const char *stem, struct error *error);

/* Writes the light under one stem and, unless that is NULL, the positions under another. */
bool plane_write(const struct plane *plane, struct output_set *set, const char *directory, const char *light,
                 const char *positions, struct error *error);

/* Stores a field, times `scale`, as amplitude and phase. It is divided by its largest modulus unless that is
 * under 1e-6. */
void plane_set_light(struct plane *plane, const struct phasor *field, double scale);

/* Fails if a source lies on a target, or a pair is further apart than `reach` can be sure to cover. */
bool planes_check(const struct plane *sources, const struct plane *targets, double reach, bool is_fast,
                  struct error *error);
