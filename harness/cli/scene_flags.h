/* The projector's options for generated planes. The letters are those of the original program. */
#pragma once

#include "harness/apps/holo/scene.h"
#include "harness/cli/command.h"

/* clang-format off */
#define OPTIONS_OF_SCENES \
    {"object-points", "N", "points in the object, on a circle (default 1)", 'x'}, \
    {"projector-points", "N", "points in the projector (default 262144)", 'y'}, \
    {"projection-points", "N", "points in a projection (default 262144)", 'z'}, \
    {"object-planes", "N", "objects, each with its projector (default 1)", 'X'}, \
    {"projection-planes", "N", "projections of each object (default 1)", 'Z'}, \
    {"projector-aspect", "R", "width over height, such as 1.5 or 16:9 (default 1)", 'a'}, \
    {"projection-aspect", "R", "likewise", 'A'}, \
    {"object-x", "M", "the first object's offset, in metres (default 0)", 'u'}, \
    {"object-x-last", "M", "the last one's (default: the same)", 'U'}, \
    {"object-y", "M", "likewise in y (default 0)", 'v'}, \
    {"object-y-last", "M", "the last one's", 'V'}, \
    {"object-z", "M", "likewise in z (default 0.35)", 'w'}, \
    {"object-z-last", "M", "the last one's", 'W'}, \
    {"object-width", "M", "the first object's width (default 0.001)", 'o'}, \
    {"object-width-last", "M", "the last one's", 'O'}, \
    {"object-fade", "A", "amplitudes fall from 1 at the object's first point to A at its last (default 0)", 0}, \
    {"projector-width", "M", "the first projector's width (default: 7e-6 a column)", 'l'}, \
    {"projector-width-last", "M", "the last one's", 'L'}, \
    {"projection-width", "M", "the first projection's width (default 0.0012)", 'n'}, \
    {"projection-width-last", "M", "the last one's", 'N'}, \
    {"projection-z", "M", "the first projection's offset from the object (default 0)", 'm'}, \
    {"projection-z-last", "M", "the last one's", 'M'}, \
    {"quadrant", NULL, "grids start at their centres, and cover one quadrant", 'q'}, \
    {"jitter", NULL, "each point of a grid lies at random in its cell", 'r'}
/* clang-format on */

/* The name of the first of those options that is given and starts with `prefix`, or NULL. */
const char *scene_flag_given(const struct invocation *invocation, const char *prefix);

bool scene_from_flags(const struct invocation *invocation, struct scene *scene, struct error *error);
