#include "harness/run/subjects.h"

#include <string.h>

static bool add_parameter(struct space *space, const struct parameter *parameter, const struct axis *given,
                          struct error *error)
{
    struct datum values[AXIS_VALUES_MAX];
    int count = given ? given->count : (int)min_i64(parameter->allowed.count, AXIS_VALUES_MAX);
    for (int i = 0; i < count; i++)
        values[i] = datum_integer(given ? given->values[i] : parameter->allowed.values[i]);
    return space_add_parameter(space, parameter->name, values, (size_t)count, error);
}

bool subject_from_experiment(struct subject *subject, const struct experiment *experiment,
                             struct error *error)
{
    if (experiment->variants.count != 1 || experiment->shape_count != 1)
        return FAIL(error, ERROR_INPUT,
                    "a search takes one variant at one shape; use `harness run` for several");
    *subject = (struct subject){
        .variants = experiment->variants, .seed = experiment->seed, .experiment = experiment};
    const struct variant *variant = experiment->variants.items[0];
    const cJSON *settings = json_member(experiment->definition, "params");
    struct axes axes;
    experiment_axes(experiment, variant, &axes);
    for (int p = 0; p < axes.count; p++)
        if (!add_parameter(&subject->space, variant->parameters[p],
                           json_member(settings, axes.items[p].name) ? &axes.items[p] : NULL, error))
            return false;
    int culprit;
    return space_enumerate(&subject->space, NULL, 0, &culprit, error);
}

static struct point point_at(const void *context, int64_t index)
{
    const struct subject *subject = context;
    const struct space *space = subject->spec ? &subject->spec->space : &subject->space;
    int levels[VALUES_MAX];
    space_levels(space, index, levels);
    if (subject->spec)
        return spec_point(subject->spec, levels, subject->seed);
    struct point point = {.variant = subject->variants.items[0],
                          .shape = subject->experiment->shapes[0],
                          .pattern = subject->experiment->pattern,
                          .seed = subject->seed};
    for (int p = 0; p < space->parameter_count; p++)
        values_set(&point.params, space->parameters[p].name, space->parameters[p].values[levels[p]].integer);
    return point;
}

void subject_apply(const struct subject *subject, struct tuning *tuning)
{
    tuning->recorder.variants = &subject->variants;
    tuning->space = subject->spec ? &subject->spec->space : &subject->space;
    tuning->point_at = point_at;
    tuning->context = subject;
}

/* The names are each tool's own, so this goes by a part of them. The model stands in for the rest. */
static const struct strategy *nearest_strategy(const char *name)
{
    static const struct {
        const char *part;
        const struct strategy *strategy;
    } kinds[] = {{"exhaustive", &exhaustive_strategy},
                 {"brute", &exhaustive_strategy},
                 {"deterministic", &exhaustive_strategy},
                 {"random", &random_strategy},
                 {"genetic", &genetic_strategy},
                 {"local", &local_strategy},
                 {"ls", &local_strategy}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcasestr(name, kinds[i].part))
            return kinds[i].strategy;
    return &model_strategy;
}

bool subject_read_search(const struct spec *spec, struct tuning *tuning, struct error *error)
{
    const char *name = json_text(json_member(spec->file.root, "Search"), "Name");
    const cJSON *limits = json_member(spec->file.root, "Budget"), *limit;
    struct budget budget = {0};
    cJSON_ArrayForEach (limit, limits)
        if (!budget_from_t1(&budget, limit, error))
            return json_file_blame(&spec->file, limit, error);
    if (!budget_is_set(&tuning->budget))
        tuning->budget = budget;
    if (!tuning->strategy && name[0])
        tuning->strategy = nearest_strategy(name);
    return true;
}
