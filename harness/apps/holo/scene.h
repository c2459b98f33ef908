/* Generated planes: an object, the projector at z = 0, and projections near the object. Lengths in metres. */
#pragma once

#include "harness/apps/holo/plane.h"

/* A value for the first plane and for the last; those between are evenly spaced. */
struct span {
    double first, last;
};

struct scene {
    int64_t object_points, projector_points, projection_points;
    int64_t object_planes, projection_planes;
    double projector_aspect, projection_aspect; /* width over height */
    struct span object_x, object_y, object_z, object_width;
    double object_fade;          /* the last point's amplitude; the first has 1 */
    struct span projector_width; /* 0 for a pitch of 7 micrometres */
    struct span projection_width, projection_z;
    bool is_quadrant, is_jittered;
    uint64_t seed;
};

extern const struct scene default_scene;

bool scene_object(const struct scene *scene, int64_t index, struct plane *plane, struct error *error);
bool scene_projector(const struct scene *scene, int64_t index, struct plane *plane, struct error *error);
bool scene_projection(const struct scene *scene, int64_t object_index, int64_t index, struct plane *plane,
                      struct error *error);
