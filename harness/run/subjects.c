#include "harness/run/subjects.h"

#include <string.h>

#include "harness/base/text.h"

bool subject_from_experiment(struct subject *subject, const struct experiment *experiment,
                             struct error *error)
{
    if (experiment->variants.count != 1 || experiment->shape_count != 1)
        return FAIL(
            error, ERROR_INPUT,
            "a search takes one variant at one shape; name them, or use `harness run --sweep` for several");
    const struct variant *variant = experiment->variants.items[0];
    cJSON *definition = cJSON_Duplicate(experiment->definition, true);
    cJSON *params = json_member(definition, "params") ? json_member(definition, "params")
                                                      : cJSON_AddObjectToObject(definition, "params");
    for (int p = 0; p < variant_parameter_count(variant); p++)
        if (!json_member(params, variant->parameters[p]->name))
            cJSON_AddStringToObject(params, variant->parameters[p]->name, "all");
    if (experiment->steps)
        json_set(definition, "sweep", cJSON_CreateTrue());
    *subject = (struct subject){.seed = experiment->seed,
                                .experiment = experiment_create(definition, &(const cJSON *){0}, error)};
    cJSON_Delete(definition);
    if (subject->experiment)
        subject->variants = subject->experiment->variants;
    return subject->experiment != NULL;
}

static struct point point_at(const void *context, int64_t index)
{
    const struct subject *subject = context;
    const struct experiment *experiment = subject->experiment;
    if (experiment)
        return experiment_point(experiment, 0, index, experiment->shapes);
    int levels[VALUES_MAX];
    space_levels(&subject->spec->space, index, levels);
    return spec_point(subject->spec, levels, subject->seed);
}

void subject_apply(const struct subject *subject, struct tuning *tuning)
{
    tuning->recorder.variants = &subject->variants;
    tuning->space = subject->spec ? &subject->spec->space : experiment_space(subject->experiment, 0);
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

bool subject_check_objective(const struct spec *spec, struct tuning *tuning, struct error *error)
{
    struct objective *objective = &tuning->objective;
    if (spec && objective->kind == OBJECTIVE_RESIDENT)
        objective->kind = OBJECTIVE_TIME;
    char known[1024] = "time, resident, energy";
    for (int m = 0; spec && m < spec->metric_count; m++) {
        text_list(known, sizeof known, spec->metrics[m].name);
        if (objective->kind == OBJECTIVE_METRIC && text_equal(spec->metrics[m].name, objective->metric)) {
            tuning->measures_energy |= spec->metrics[m].uses_energy;
            return true;
        }
    }
    return objective->kind != OBJECTIVE_METRIC ||
           FAIL(error, ERROR_INPUT, "unknown objective \"%s\"; use one of %s", objective->metric, known);
}
