#include "harness/catalog/user_workload.h"

#include "harness/base/text.h"

const struct dimension USER_DIMENSIONS[] = {{.name = "size_x", .help = "the first element of ProblemSize"},
                                            {.name = "size_y", .help = "the second"},
                                            {.name = "size_z", .help = "the third"},
                                            {0}};

static bool count_elements(const struct values *shape, struct footprint *footprint, struct error *error)
{
    (void)error;
    footprint->items = 1;
    for (int i = 0; i < shape->count; i++)
        footprint->items *= (double)shape->items[i].number;
    return true;
}

void user_workload_define(struct user_workload *user, const char *name, const struct values *shape)
{
    static const char *const patterns[] = {SPEC_PATTERN, NULL}, *const no_shapes[] = {NULL};
    static const int64_t no_lengths[] = {0};
    text_copy(user->name, sizeof user->name, name);
    user->shape = *shape;
    for (int i = 0; i < shape->count; i++)
        user->dimensions[i] = (struct dimension){.name = user->shape.items[i].name,
                                                 .default_value = shape->items[i].number,
                                                 .minimum = 1,
                                                 .maximum = JSON_MAX_INTEGER};
    user->workload = (struct workload){.name = user->name,
                                       .unit = shape->count ? "elements" : "runs",
                                       .dimensions = user->dimensions,
                                       .length = user->shape.items[0].name,
                                       .sweep_lengths = no_lengths,
                                       .patterns = patterns,
                                       .awkward = no_shapes,
                                       .steps = user->steps,
                                       .measure = count_elements};
}

void step_label(struct variant *variant, const cJSON *step)
{
    variant->name = json_text(step, "name");
    variant->parent = cJSON_GetStringValue(json_member(step, "parent"));
    variant->idea = json_text(step, "idea");
    variant->is_baseline = cJSON_IsTrue(json_member(step, "baseline"));
}

const char *workload_usual_pattern(const char *name)
{
    struct error unknown;
    const struct workload *workload = workload_find(name, &unknown);
    return workload ? workload->patterns[0] : SPEC_PATTERN;
}

bool workload_is_built_in(const char *name)
{
    struct error unknown;
    return workload_find(name, &unknown) != NULL;
}
