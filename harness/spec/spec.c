#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/space/reals.h"
#include "harness/spec/reading.h"

static bool measure_nothing(const struct values *shape, struct footprint *footprint, struct error *error)
{
    (void)shape, (void)footprint, (void)error;
    return true;
}

static const struct workload user_workload = {.name = USER_WORKLOAD, .measure = measure_nothing};

const struct spec *spec_of(const struct variant *variant)
{
    return variant->describe == spec_describe ? (const struct spec *)variant : NULL;
}

static void spell_params(const struct variant *variant, const struct values *params, cJSON *record)
{
    const struct space *space = &((const struct spec *)variant)->space;
    cJSON *object = cJSON_AddObjectToObject(record, "params");
    for (int p = 0; p < params->count; p++) {
        struct datum value = space->parameters[p].values[params->items[p].number];
        json_set(object, params->items[p].name, datum_to_json(value));
        if (value.kind == DATUM_REAL)
            reals_mark(record, params->items[p].name);
    }
}

struct point spec_point(const struct spec *spec, const int levels[VALUES_MAX], uint64_t seed)
{
    struct point point = {
        .variant = &spec->variant, .shape = spec->shape, .pattern = SPEC_PATTERN, .seed = seed};
    for (int p = 0; p < spec->space.parameter_count; p++)
        values_set(&point.params, spec->space.parameters[p].name, levels[p]);
    return point;
}

/* A size that names a parameter varies, unless it makes sense only of the whole list, as max(NAME) does. */
static bool find_variation(struct reader *reader, int axis)
{
    enum { COMBINATIONS_MAX = 100000 };
    struct spec *spec = reader->spec;
    struct formula formula = spec->problem_size[axis];
    uint64_t used = expression_names_used(formula.expression);
    double combinations = 1;
    for (int p = 0; p < spec->space.parameter_count; p++)
        combinations *= used >> p & 1 ? spec->space.parameters[p].count : 1;
    struct scope scope;
    struct error ignored;
    bool is_of_lists = scope_open(&scope, spec, &spec->shape, &ignored) &&
                       !(scope_enter(&scope, spec->defaults, &ignored) &&
                         scope_size(&scope, formula, 1, &(int64_t){0}, &ignored));
    spec->problem_varies[axis] = combinations > 1 && !is_of_lists;
    for (int earlier = 0; earlier < axis; earlier++)
        spec->problem_varies[axis] |= spec->problem_varies[earlier] &&
                                      (used & (1ull << NAME_PROBLEM_SIZE | 1ull << (NAME_SIZES + earlier)));
    return !spec->problem_varies[axis] || combinations <= COMBINATIONS_MAX ||
           REJECT(reader, formula.item, "a problem size may depend on %d combinations of values",
                  COMBINATIONS_MAX);
}

static bool read_problem_size(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const cJSON *items[3];
    struct scope scope;
    if (!read_problem_items(reader, reader->kernel, items))
        return false;
    for (int axis = 0; axis < 3 && items[axis]; axis++) {
        if (!read_formula(reader, items[axis], &spec->problem_size[axis]))
            return false;
        spec->problem_rank++;
        if (!find_variation(reader, axis) || !scope_open(&scope, spec, &spec->shape, reader->error))
            return false;
        if (!spec->problem_varies[axis])
            values_set(&spec->shape, SIZE_NAMES[axis], scope.problem_size[axis].integer);
    }
    return true;
}

static bool read_spec(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const char *slash = strrchr(spec->path, '/');
    const cJSON *space;
    spec->variant = (struct variant){.workload = &user_workload,
                                     .idea = "",
                                     .file = slash ? slash + 1 : spec->path,
                                     .describe = spec_describe,
                                     .spell_params = spell_params};
    if (!read_member(reader, spec->file.root, "ConfigurationSpace", cJSON_Object, REQUIRED, &space) ||
        !read_configuration_space(reader, space) ||
        !read_member(reader, spec->file.root, "KernelSpecification", cJSON_Object, REQUIRED,
                     &reader->kernel) ||
        !read_language(reader, reader->kernel, REQUIRED, &spec->tuned.backend) ||
        !read_problem_size(reader) || !read_arguments(reader) || !read_programs(reader) ||
        !read_checks(reader) || !read_metrics(reader))
        return false;
    const char *name = json_text(reader->kernel, "KernelName");
    spec->variant.name = name[0] ? name : spec->tuned.launches->entry;
    spec->variant.backends = spec->tuned.backend;
    metrics_find_directions(spec);
    return true;
}

struct spec *spec_load(const char *path, struct error *error)
{
    struct spec *spec = allocate(1, sizeof *spec, error);
    if (!spec)
        return NULL;
    text_copy(spec->path, sizeof spec->path, path);
    if (json_file_load(&spec->file, spec->path, error) && read_spec(&(struct reader){spec, NULL, error}))
        return spec;
    spec_destroy(spec);
    return NULL;
}

void spec_destroy(struct spec *spec)
{
    if (!spec)
        return;
    for (int i = 0; i < spec->argument_count; i++) {
        expression_destroy(spec->arguments[i].formula.expression);
        expression_destroy(spec->arguments[i].sum.expression);
        fill_release(&spec->arguments[i].fill);
        fill_release(&spec->arguments[i].expected);
    }
    for (int i = 0; i < spec->condition_count; i++)
        expression_destroy(spec->conditions[i].expression);
    for (int axis = 0; axis < 3; axis++)
        expression_destroy(spec->problem_size[axis].expression);
    for (int m = 0; m < spec->metric_count; m++)
        expression_destroy(spec->metrics[m].formula.expression);
    expression_destroy(spec->bytes.expression);
    expression_destroy(spec->operations.expression);
    program_release(&spec->tuned);
    program_release(&spec->reference);
    program_release(&spec->checker);
    cJSON_Delete(spec->sources);
    cJSON_Delete(spec->data_files);
    free(spec->conditions);
    space_release(&spec->space);
    json_file_destroy(&spec->file);
    free(spec);
}
