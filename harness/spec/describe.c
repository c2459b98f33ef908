/* From a spec and a point to a plan. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

enum { REPEATS_MAX = 10000 };

struct call {
    struct geometry geometry;
    int64_t repeats;
    int argument_count;
    struct plan_argument arguments[LAUNCH_ARGUMENTS_MAX];
};

static bool find_geometry(const struct scope *scope, const struct spec_launch *launch,
                          struct geometry *geometry, struct error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        int64_t threads = 1, extent = launch->grid == GRID_OF_PROBLEM ? scope->problem_size[axis].integer : 1;
        if (!scope_size(scope, launch->local_size[axis], 1, &threads, error))
            return false;
        int64_t divisor = launch->grid == GRID_OF_BLOCKS ? 1 : threads;
        if ((launch->grid != GRID_OF_PROBLEM &&
             !scope_size(scope, launch->extent[axis], 0, &extent, error)) ||
            (launch->grid >= GRID_OF_OWN_PROBLEM &&
             !scope_size(scope, launch->grid_divisors[axis], 1, &divisor, error)))
            return false;
        geometry->threads[axis] = min_i64(threads, 1 << 20); /* past any device, and safe to multiply */
        geometry->blocks[axis] = divide_up(extent, divisor);
    }
    return scope_size(scope, launch->shared_bytes, 0, &geometry->shared_bytes, error);
}

static bool add_scalar(const struct scope *scope, const struct spec_argument *argument, struct call *call,
                       struct error *error)
{
    struct datum value;
    struct plan_argument *scalar = &call->arguments[call->argument_count++];
    *scalar = (struct plan_argument){.value_bytes = (size_t)argument->type.size_bytes};
    return (expression_evaluate(argument->formula.expression, scope->values, &value, error) &&
            (element_write(argument->type, &scalar->i64, 0, value) ||
             FAIL(error, ERROR_INPUT, "the type of %s cannot hold %s", argument->name,
                  datum_spell(value).text))) ||
           blame_formula(scope->spec, argument->formula.item, error);
}

/* CUDA has no such argument: there it is dynamic shared memory. */
static bool add_local(const struct scope *scope, const struct spec_argument *argument, enum backend backend,
                      struct call *call, struct error *error)
{
    int64_t count = 1;
    if (!scope_size(scope, argument->formula, 1, &count, error))
        return false;
    int64_t size_bytes = min_i64(count, 1 << 26) * argument->type.size_bytes * argument->type.lanes;
    call->geometry.shared_bytes += size_bytes;
    if (backend == BACKEND_OPENCL)
        call->arguments[call->argument_count++] =
            (struct plan_argument){.value_bytes = (size_t)size_bytes, .is_local = true};
    return true;
}

/* A C function is given a symbol as it is given a vector. */
static bool has_buffer(const struct spec_argument *argument, enum backend backend)
{
    return argument->memory == MEMORY_VECTOR || (argument->memory == MEMORY_SYMBOL && backend == BACKEND_CPU);
}

/* That of the argument at `place`, or the one after the last. */
static struct plan_argument buffer_at(const struct spec *spec, enum backend backend, int place)
{
    int buffer = 0;
    for (int i = 0; i < place; i++)
        buffer += has_buffer(&spec->arguments[i], backend);
    return ARG_BUFFER(buffer);
}

static bool find_call(const struct scope *scope, const struct spec_program *program,
                      const struct spec_launch *launch, struct call *call, struct error *error)
{
    const struct spec *spec = scope->spec;
    enum backend backend = program->backend;
    *call = (struct call){.geometry.blocks = {1, 1, 1}, .repeats = 1};
    bool ok = scope_size(scope, launch->repeats, 0, &call->repeats, error);
    if (call->repeats > REPEATS_MAX) {
        FAIL(error, ERROR_INPUT, "a launch may be repeated %d times", REPEATS_MAX);
        return blame_formula(spec, launch->repeats.item, error);
    }
    if (call->repeats == 0)
        return ok;
    ok = ok && (backend == BACKEND_CPU || find_geometry(scope, launch, &call->geometry, error));
    for (int i = 0; ok && i < launch->argument_count; i++) {
        const struct spec_argument *argument = &spec->arguments[launch->arguments[i]];
        if (has_buffer(argument, backend))
            call->arguments[call->argument_count++] = buffer_at(spec, backend, launch->arguments[i]);
        else if (argument->memory == MEMORY_SCALAR)
            ok = add_scalar(scope, argument, call, error);
        else if (argument->memory == MEMORY_LOCAL && backend != BACKEND_CPU)
            ok = add_local(scope, argument, backend, call, error);
    }
    if (program == &spec->checker)
        call->arguments[call->argument_count++] = buffer_at(spec, backend, spec->argument_count);
    return ok;
}

bool program_check(const struct scope *scope, const struct spec_program *program, struct error *error)
{
    struct call call;
    for (int l = 0; l < program->launch_count; l++)
        if (!find_call(scope, program, &program->launches[l], &call, error))
            return false;
    return true;
}

static void describe_launch(struct plan *plan, const struct scope *scope, const struct spec_program *program,
                            const struct spec_launch *launch, const struct option_list *options)
{
    struct call call;
    if (!find_call(scope, program, launch, &call, &plan->failure) || call.repeats == 0)
        return;
    for (int axis = 0; axis < 3; axis++)
        if (call.geometry.blocks[axis] == 0 || call.geometry.blocks[axis] > INT32_MAX)
            plan_decline(plan, "its grid has %s blocks along %c", text_count(call.geometry.blocks[axis]).text,
                         'X' + axis);
    char *source = plan_is_sound(plan) ? assemble_source(scope, program, launch, &plan->failure) : NULL;
    if (!source)
        return;
    int kernel = plan_kernel_from_text(
        plan, source, program->backend == BACKEND_CPU ? HOST_ENTRY : launch->entry, options->items);
    plan_stage(plan, launch->stage);
    for (int64_t i = 0; i < call.repeats; i++)
        plan_launch(plan, kernel, call.geometry, call.arguments, call.argument_count);
}

static void describe_program(struct plan *plan, const struct point *point, const struct spec_program *program)
{
    const struct spec *spec = spec_of(point->variant);
    struct error *failure = &plan->failure;
    struct option_list *options = plan_state(plan, sizeof *options, NULL);
    struct scope scope;
    int64_t counts[LAUNCH_ARGUMENTS_MAX];
    if (!options || !scope_open(&scope, spec, &point->shape, failure) ||
        !scope_counts(&scope, counts, failure) ||
        !(program == &spec->reference ? scope_enter(&scope, spec->reference_params, failure)
                                      : scope_of_point(&scope, point, failure)) ||
        !assemble_options(&scope, program, options, failure))
        return;
    for (int i = 0; i < spec->argument_count; i++) {
        const struct spec_argument *argument = &spec->arguments[i];
        if (!has_buffer(argument, program->backend))
            continue;
        int buffer = plan_buffer(plan, argument->name, counts[i] * argument->type.size_bytes);
        plan->buffers[buffer].input_port = argument->is_written ? NO_PORT : i;
    }
    if (program == &spec->checker)
        plan_clear(plan, plan_buffer(plan, "count of faults", sizeof(int32_t)));
    for (int l = 0; l < program->launch_count && plan_is_sound(plan); l++)
        describe_launch(plan, &scope, program, &program->launches[l], options);
    if (plan->kernel_count == 0)
        plan_decline(plan, "every launch has a \"Repeat\" of 0");
}

void spec_describe(struct plan *plan)
{
    describe_program(plan,
                     &(struct point){.variant = plan->variant, .shape = plan->shape, .params = plan->params},
                     &spec_of(plan->variant)->tuned);
}

struct plan *spec_plan(const struct point *point, const struct spec_program *program,
                       const struct device_info *device, struct error *error)
{
    struct plan *plan = plan_create(device, error);
    if (plan)
        describe_program(plan, point, program);
    return plan;
}
