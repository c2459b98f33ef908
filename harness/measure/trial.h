/* Verifies and times the points of a user's kernel. Each run, timed or not, starts from the same arguments.
 */
#pragma once

#include "harness/measure/timing.h"

/* The arguments and the expected outputs of one spec, on one device. */
struct trial;

/* It runs the reference kernel, if there is one. The window is as in struct verifier. */
struct trial *trial_create(const struct spec *spec, uint64_t seed, struct device *device,
                           const struct host_memory *window, phase_listener *listener, struct error *error);
void trial_destroy(struct trial *trial);

/* Adds the figures of the verifier's runner to timing->record. A wrong answer is an ERROR_WRONG. */
bool trial_measure(struct trial *trial, struct verifier *verifier, struct timing *timing,
                   struct error *error);
