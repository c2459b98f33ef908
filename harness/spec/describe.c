/* From a spec and the values of its parameters to a plan. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

struct launch {
    struct geometry geometry;
    int argument_count;
    struct plan_argument arguments[LAUNCH_ARGUMENTS_MAX];
};

static bool find_geometry(const struct spec *spec, const struct spec_kernel *kernel,
                          const struct datum *values, struct geometry *geometry, struct error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        int64_t threads = 1, extent = axis < spec->problem_rank ? spec->problem_size[axis].integer : 1;
        if (!formula_size(spec, kernel->local_size[axis], values, 1, &threads, error))
            return false;
        int64_t divisor = kernel->divides_problem || !kernel->counts_blocks ? threads : 1;
        extent = kernel->divides_problem ? extent : 1;
        if (kernel->divides_problem
                ? !formula_size(spec, kernel->grid_divisors[axis], values, 1, &divisor, error)
                : !formula_size(spec, kernel->global_size[axis], values, 0, &extent, error))
            return false;
        geometry->threads[axis] = min_i64(threads, 1 << 20); /* past any device, and safe to multiply */
        geometry->blocks[axis] = divide_up(extent, divisor);
    }
    return formula_size(spec, kernel->shared_bytes, values, 0, &geometry->shared_bytes, error);
}

static bool add_scalar(const struct spec *spec, const struct spec_argument *argument,
                       const struct datum *values, struct launch *launch, struct error *error)
{
    struct datum value;
    struct plan_argument *scalar = &launch->arguments[launch->argument_count++];
    *scalar = (struct plan_argument){.value_bytes = (size_t)argument->type.size_bytes};
    return (expression_evaluate(argument->formula.expression, values, &value, error) &&
            (element_write(argument->type, &scalar->i64, 0, value) ||
             FAIL(error, ERROR_INPUT, "the type of %s cannot hold %s", argument->name,
                  datum_spell(value).text))) ||
           blame_formula(spec, argument->formula.item, error);
}

/* CUDA has no such argument: there it is dynamic shared memory. */
static bool add_local(const struct spec *spec, const struct spec_argument *argument,
                      const struct datum *values, struct launch *launch, struct error *error)
{
    int64_t count = 1;
    if (!formula_size(spec, argument->formula, values, 1, &count, error))
        return false;
    int64_t size_bytes = min_i64(count, 1 << 26) * argument->type.size_bytes * argument->type.lanes;
    launch->geometry.shared_bytes += size_bytes;
    if (spec->variant.backends != BACKEND_CUDA)
        launch->arguments[launch->argument_count++] =
            (struct plan_argument){.value_bytes = (size_t)size_bytes, .is_local = true};
    return true;
}

static bool find_launch(const struct spec *spec, const struct spec_kernel *kernel,
                        struct datum values[SPEC_NAMES], struct launch *launch, struct error *error)
{
    launch->geometry = (struct geometry){0};
    launch->argument_count = 0;
    spec_complete_values(spec, values);
    bool ok = find_geometry(spec, kernel, values, &launch->geometry, error);
    for (int i = 0, buffer = 0; ok && i < spec->argument_count; i++) {
        const struct spec_argument *argument = &spec->arguments[i];
        if (argument->memory == MEMORY_VECTOR)
            launch->arguments[launch->argument_count++] = ARG_BUFFER(buffer++);
        else if (argument->memory != MEMORY_SYMBOL)
            ok = (argument->memory == MEMORY_SCALAR ? add_scalar : add_local)(spec, argument, values, launch,
                                                                              error);
    }
    return ok;
}

bool spec_check_launches(const struct spec *spec, struct error *error)
{
    enum { CHECKED_MAX = 100000 }; /* of a larger space, a sample; another point's fault becomes its status */
    const struct space *space = &spec->space;
    struct datum values[SPEC_NAMES];
    struct launch launch;
    for (int64_t point = 0; point < space->count; point += (space->count / CHECKED_MAX) | 1) {
        int levels[VALUES_MAX];
        space_levels(space, point, levels);
        for (int p = 0; p < space->parameter_count; p++)
            values[p] = space->parameters[p].values[levels[p]];
        if (find_launch(spec, &spec->kernel, values, &launch, error))
            continue;
        cJSON *params = space_point_to_json(space, point);
        FAIL(error, error->kind, "%s (at %s)", error->message, values_describe_json(params).text);
        cJSON_Delete(params);
        return false;
    }
    return true;
}

/* Kernel Tuner's convention: loop_unroll_factor... is for `#pragma unroll`, and 0 leaves that to the
 * compiler. */
static bool is_unroll_factor(const char *name)
{
    return strstr(name, "loop_unroll_factor") != NULL;
}

static void drop_pragmas(char *text, const char *name)
{
    char pragma[VALUE_NAME_BYTES + 16];
    text_format(pragma, sizeof pragma, "#pragma unroll %s", name);
    size_t length = strlen(pragma);
    for (char *at = strstr(text, pragma); at; at = strstr(at + length, pragma))
        if (strchr(" \t\r\n", at[length]))
            memset(at, ' ', length);
}

static char *assemble(const struct spec *spec, const struct spec_kernel *kernel, const struct datum *values,
                      struct error *error)
{
    const struct space *space = &spec->space;
    char *text = NULL;
    size_t size_bytes;
    FILE *stream = open_memstream(&text, &size_bytes);
    if (stream) {
        fputs("#define kernel_tuner 1\n", stream);
        for (int p = 0; p < space->parameter_count; p++) {
            const char *name = space->parameters[p].name;
            bool is_constant = is_unroll_factor(name) && spec->variant.backends == BACKEND_CUDA;
            fprintf(stream, is_constant ? "constexpr int %s = %s;\n" : "#define %s %s\n", name,
                    datum_spell(values[p]).text);
        }
        fputs(kernel->text, stream);
    }
    if (!stream || fclose(stream) != 0) {
        free(text);
        FAIL_MEMORY(error);
        return NULL;
    }
    for (int p = 0; p < space->parameter_count; p++)
        if (is_unroll_factor(space->parameters[p].name) && !datum_is_true(values[p]))
            drop_pragmas(text, space->parameters[p].name);
    return text;
}

static void describe_kernel(struct plan *plan, const struct spec *spec, const struct spec_kernel *kernel,
                            struct datum values[SPEC_NAMES])
{
    struct launch launch;
    if (!find_launch(spec, kernel, values, &launch, &plan->failure))
        return;
    for (int axis = 0; axis < 3; axis++)
        if (launch.geometry.blocks[axis] == 0 || launch.geometry.blocks[axis] > INT32_MAX)
            plan_decline(plan, "its grid has %s blocks along %c",
                         text_count(launch.geometry.blocks[axis]).text, 'X' + axis);
    for (int i = 0; i < spec->argument_count; i++) {
        const struct spec_argument *argument = &spec->arguments[i];
        if (argument->memory != MEMORY_VECTOR)
            continue;
        int buffer = plan_buffer(plan, argument->name, argument->count * argument->type.size_bytes);
        plan->buffers[buffer].input_port = argument->is_written ? NO_PORT : i;
    }
    char *source = plan_is_sound(plan) ? assemble(spec, kernel, values, &plan->failure) : NULL;
    if (source)
        plan_launch(plan,
                    plan_kernel_from_text(plan, source, kernel->entry, (const char *const *)spec->options),
                    launch.geometry, launch.arguments, launch.argument_count);
}

void spec_describe(struct plan *plan)
{
    const struct spec *spec = (const struct spec *)plan->variant;
    struct datum values[SPEC_NAMES];
    for (int p = 0; p < spec->space.parameter_count; p++)
        values[p] = spec->space.parameters[p].values[plan->params.items[p].number];
    describe_kernel(plan, spec, &spec->kernel, values);
}

struct plan *spec_plan_reference(const struct spec *spec, const struct device_info *device,
                                 struct error *error)
{
    struct datum values[SPEC_NAMES];
    memcpy(values, spec->reference_params, sizeof spec->reference_params);
    struct plan *plan = plan_create(device, error);
    if (plan)
        describe_kernel(plan, spec, &spec->reference, values);
    return plan;
}
