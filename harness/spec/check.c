/* What can be known to fail before anything runs. */
#include "harness/base/text.h"
#include "harness/spec/reading.h"

enum { CHECKED_MAX = 100000 }; /* of a larger space, a sample; another point's fault becomes its status */

static bool check_shape(struct reader *reader, const struct spec *spec, const struct values *shape)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!values_find(shape, SIZE_NAMES[axis]))
            continue;
        if (axis >= spec->problem_rank)
            return REJECT(reader, reader->kernel,
                          "%s is given, but \"ProblemSize\" has %d size%s; add one to it", SIZE_NAMES[axis],
                          spec->problem_rank, spec->problem_rank == 1 ? "" : "s");
        if (spec->problem_varies[axis])
            return REJECT(
                reader, spec->problem_size[axis].item,
                "%s is given, but this size depends on a parameter; move it to one of the \"Launches\"",
                SIZE_NAMES[axis]);
    }
    return true;
}

static bool check_file(struct reader *reader, const struct spec_argument *argument, const struct fill *fill,
                       int64_t count)
{
    return fill->kind != FILL_FILE || (count > 0 && fill->file_count == count) ||
           REJECT(reader, argument->item, "%s holds %s numbers, and %s needs %s; make them agree", fill->path,
                  text_count(fill->file_count).text, argument->name, count ? text_count(count).text : "some");
}

static bool check_arrays(struct reader *reader, const struct scope *scope)
{
    const struct spec *spec = scope->spec;
    int64_t counts[LAUNCH_ARGUMENTS_MAX];
    double total_bytes = 0, host_bytes = (double)host_memory_bytes();
    if (!scope_counts(scope, counts, reader->error))
        return false;
    for (int i = 0; i < spec->argument_count; i++) {
        const struct spec_argument *argument = &spec->arguments[i];
        if (!scope_number(scope, argument->sum, &(struct datum){0}, reader->error))
            return false;
        if (!spec->sources)
            continue;
        if (!check_file(reader, argument, &argument->fill, counts[i]) ||
            !check_file(reader, argument, &argument->expected, counts[i]))
            return false;
        total_bytes +=
            (double)counts[i] * argument->type.size_bytes * (1 + argument->is_output + argument->is_compared);
        if (total_bytes > host_bytes)
            return REJECT(reader, argument->item,
                          "the arguments need over %s of host memory; use smaller sizes",
                          text_bytes(host_bytes).text);
    }
    return true;
}

static bool check_point(struct scope *scope, int64_t point, struct error *error)
{
    const struct spec *spec = scope->spec;
    struct datum params[VALUES_MAX];
    int levels[VALUES_MAX];
    space_levels(&spec->space, point, levels);
    for (int p = 0; p < spec->space.parameter_count; p++)
        params[p] = spec->space.parameters[p].values[levels[p]];
    if (scope_enter(scope, params, error) && program_check(scope, &spec->tuned, error) &&
        program_check(scope, &spec->checker, error) && metrics_check(scope, error))
        return true;
    cJSON *spelt = space_point_to_json(&spec->space, point);
    FAIL(error, error->kind, "%s (at %s)", error->message, values_describe_json(spelt).text);
    cJSON_Delete(spelt);
    return false;
}

bool spec_check(const struct spec *spec, const struct values *shape, struct error *error)
{
    struct reader reader = {(struct spec *)spec, json_member(spec->file.root, "KernelSpecification"), error};
    struct scope scope;
    bool ok = check_shape(&reader, spec, shape) && scope_open(&scope, spec, shape, error) &&
              check_arrays(&reader, &scope);
    for (int64_t point = 0; ok && point < spec->space.count; point += (spec->space.count / CHECKED_MAX) | 1)
        ok = check_point(&scope, point, error);
    return ok;
}
