#include "harness/apps/holo/scene.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/random.h"
#include "harness/base/text.h"

static const double PITCH = 7e-6, FIRST_ANGLE = 0.1125;

const struct scene default_scene = {.object_points = 1,
                                    .projector_points = 512 * 512,
                                    .projection_points = 512 * 512,
                                    .object_planes = 1,
                                    .projection_planes = 1,
                                    .projector_aspect = 1,
                                    .projection_aspect = 1,
                                    .object_z = {0.35, 0.35},
                                    .object_width = {1e-3, 1e-3},
                                    .projection_width = {1.2e-3, 1.2e-3},
                                    .seed = 1};

static double value_at(struct span span, int64_t index, int64_t count)
{
    return span.first + (span.last - span.first) * (double)index / (double)max_i64(count - 1, 1);
}

static struct position object_centre(const struct scene *scene, int64_t index)
{
    return (struct position){value_at(scene->object_x, index, scene->object_planes),
                             value_at(scene->object_y, index, scene->object_planes),
                             value_at(scene->object_z, index, scene->object_planes)};
}

bool scene_object(const struct scene *scene, int64_t index, struct plane *plane, struct error *error)
{
    int64_t count = scene->object_points;
    text_format(plane->name, sizeof plane->name, "the object (u%" PRId64 ".dat)", index);
    if (!plane_allocate(plane, count, error))
        return false;
    struct position centre = object_centre(scene, index);
    double radius = count > 1 ? value_at(scene->object_width, index, scene->object_planes) / 2 : 0;
    for (int64_t k = 0; k < count; k++) {
        double angle = FIRST_ANGLE + 2 * M_PI * (double)k / (double)count;
        plane->positions[k] =
            (struct position){centre.x + radius * sin(angle), centre.y + radius * cos(angle), centre.z};
        plane->amplitudes[k] = value_at((struct span){1, scene->object_fade}, k, count);
    }
    return true;
}

struct grid {
    int64_t count;
    double aspect, width;
    struct position centre;
    uint64_t key;
};

/* Where in its cell a point lies, from 0 to 1. */
static double place(const struct scene *scene, struct random *random)
{
    return scene->is_jittered ? ldexp((double)random_below(random, 1ll << 53), -53) : 0.5;
}

/* The second coordinate runs fastest. A count that fills no rectangle leaves the last column short. */
static bool fill_grid(const struct scene *scene, struct grid grid, struct plane *plane, struct error *error)
{
    if (!plane_allocate(plane, grid.count, error))
        return false;
    /* The allowance lets an aspect typed as 1.7777 stand for 16/9. */
    double wanted = floor(sqrt((double)grid.count * grid.aspect) * (1 + 5e-5));
    int64_t columns = (int64_t)fmax(1, fmin(wanted, (double)grid.count)),
            rows = divide_up(grid.count, columns);
    double width = grid.width > 0 ? grid.width : PITCH * (double)columns, height = width / grid.aspect;
    double shift = scene->is_quadrant ? 0 : 0.5;
    struct random random = {.key = random_at(scene->seed, grid.key)};
    for (int64_t i = 0; i < grid.count; i++) {
        int64_t column = i / rows, row = i % rows;
        double across = ((double)column + place(scene, &random)) / (double)columns - shift;
        double up = ((double)row + place(scene, &random)) / (double)rows - shift;
        plane->positions[i] =
            (struct position){grid.centre.x + across * width, grid.centre.y + up * height, grid.centre.z};
    }
    return true;
}

bool scene_projector(const struct scene *scene, int64_t index, struct plane *plane, struct error *error)
{
    text_format(plane->name, sizeof plane->name, "the projector (v%" PRId64 ".dat)", index);
    struct grid grid = {.count = scene->projector_points,
                        .aspect = scene->projector_aspect,
                        .width = value_at(scene->projector_width, index, scene->object_planes),
                        .key = (uint64_t)index << 32};
    return fill_grid(scene, grid, plane, error);
}

bool scene_projection(const struct scene *scene, int64_t object_index, int64_t index, struct plane *plane,
                      struct error *error)
{
    text_format(plane->name, sizeof plane->name, "the projection (w%" PRId64 "_%" PRId64 ".dat)",
                object_index, index);
    struct grid grid = {.count = scene->projection_points,
                        .aspect = scene->projection_aspect,
                        .width = value_at(scene->projection_width, index, scene->projection_planes),
                        .centre = object_centre(scene, object_index),
                        .key = ((uint64_t)object_index << 32) + (uint64_t)index + 1};
    grid.centre.z += value_at(scene->projection_z, index, scene->projection_planes);
    return fill_grid(scene, grid, plane, error);
}
