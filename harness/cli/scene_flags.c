#include "harness/cli/scene_flags.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/workloads/holo.h"

enum { PLANES_MAX = 10000 };

const char *scene_flag_given(const struct invocation *invocation, const char *prefix)
{
    static const struct option options[] = {OPTIONS_OF_SCENES};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (text_starts_with(options[i].name, prefix) && option_is_given(invocation, options[i].name))
            return options[i].name;
    return NULL;
}

static bool read_aspect(const struct invocation *invocation, const char *name, double *aspect,
                        struct error *error)
{
    const char *text = option_text(invocation, name);
    if (!text)
        return true;
    char *end;
    *aspect = strtod(text, &end);
    if (*end == ':' || *end == '/')
        *aspect /= strtod(end + 1, &end);
    return (!*end && *aspect >= 1e-9 && *aspect <= 1e9) ||
           FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give a positive ratio, such as 1.5 or 16:9", name, text);
}

static bool read_length(const struct invocation *invocation, const char *name, bool is_width, double *length,
                        struct error *error)
{
    return option_number(invocation, name, length, error) &&
           (!is_width || !option_is_given(invocation, name) || *length > 0 ||
            FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give a positive width in metres", name,
                 option_text(invocation, name)));
}

static bool read_span(const struct invocation *invocation, const char *name, struct span *span,
                      struct error *error)
{
    char last[64];
    text_format(last, sizeof last, "%s-last", name);
    bool is_width = text_ends_with(name, "width");
    if (!read_length(invocation, name, is_width, &span->first, error))
        return false;
    span->last = span->first;
    if (!read_length(invocation, last, is_width, &span->last, error))
        return false;
    if (is_width && span->first == 0) /* a default that depends on the grid cannot start a range */
        span->first = span->last;
    return true;
}

static bool read_fade(const struct invocation *invocation, double *fade, struct error *error)
{
    return option_number(invocation, "object-fade", fade, error) &&
           ((*fade >= 0 && *fade <= 1) ||
            FAIL(error, ERROR_INPUT, "--object-fade is %g; give an amplitude from 0 to 1", *fade));
}

bool scene_from_flags(const struct invocation *invocation, struct scene *scene, struct error *error)
{
    int64_t seed = 1;
    *scene = default_scene;
    scene->is_quadrant = option_is_given(invocation, "quadrant");
    scene->is_jittered = option_is_given(invocation, "jitter");
    bool ok =
        option_integer(invocation, "seed", 0, JSON_MAX_INTEGER, &seed, error) &&
        option_integer(invocation, "object-points", 1, HOLO_POINTS_MAX, &scene->object_points, error) &&
        option_integer(invocation, "projector-points", 1, HOLO_POINTS_MAX, &scene->projector_points, error) &&
        option_integer(invocation, "projection-points", 1, HOLO_POINTS_MAX, &scene->projection_points,
                       error) &&
        option_integer(invocation, "object-planes", 1, PLANES_MAX, &scene->object_planes, error) &&
        option_integer(invocation, "projection-planes", 0, PLANES_MAX, &scene->projection_planes, error) &&
        read_aspect(invocation, "projector-aspect", &scene->projector_aspect, error) &&
        read_aspect(invocation, "projection-aspect", &scene->projection_aspect, error) &&
        read_span(invocation, "object-x", &scene->object_x, error) &&
        read_span(invocation, "object-y", &scene->object_y, error) &&
        read_span(invocation, "object-z", &scene->object_z, error) &&
        read_span(invocation, "object-width", &scene->object_width, error) &&
        read_fade(invocation, &scene->object_fade, error) &&
        read_span(invocation, "projector-width", &scene->projector_width, error) &&
        read_span(invocation, "projection-width", &scene->projection_width, error) &&
        read_span(invocation, "projection-z", &scene->projection_z, error);
    scene->seed = (uint64_t)seed;
    return ok;
}
