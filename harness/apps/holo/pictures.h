/* The projector's pictures, as .png or .svg. */
#pragma once

#include "harness/apps/holo/estimator.h"
#include "harness/apps/holo/plane.h"

/* The amplitude, seen along z, and beside it the phase. */
bool picture_of_plane(const struct plane *plane, const char *title, const char *path, struct error *error);

/* An estimate's error against time. */
bool picture_of_estimate(const struct estimate *estimate, const char *title, const char *path,
                         struct error *error);
