#include "harness/spec/scope.h"

#include <math.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

const char *const SIZE_NAMES[3] = {"size_x", "size_y", "size_z"};

static bool evaluate(const struct scope *scope, struct formula formula, struct datum *result,
                     struct error *error)
{
    if (!expression_evaluate(formula.expression, scope->values, result, error))
        return blame_formula(scope->spec, formula.item, error);
    if (result->kind == DATUM_LIST && result->count == 1 && result->items == scope->problem_size)
        *result = result->items[0];
    return true;
}

static struct datum_text describe(struct datum value)
{
    return value.kind == DATUM_LIST ? (struct datum_text){"a list (try max(NAME), or NAME[0])"}
                                    : datum_spell(value);
}

bool scope_number(const struct scope *scope, struct formula formula, struct datum *number,
                  struct error *error)
{
    if (!formula.expression)
        return true;
    if (!evaluate(scope, formula, number, error))
        return false;
    if (datum_is_number(*number) && isfinite(datum_number(*number)))
        return true;
    FAIL(error, ERROR_INPUT, "the value is %s; it must be a finite number", describe(*number).text);
    return blame_formula(scope->spec, formula.item, error);
}

bool scope_size(const struct scope *scope, struct formula formula, int64_t least, int64_t *size,
                struct error *error)
{
    struct datum result;
    if (!formula.expression)
        return true;
    if (!evaluate(scope, formula, &result, error))
        return false;
    double number = datum_is_number(result) ? ceil(datum_number(result)) : NAN;
    if (number >= (double)least && number <= JSON_MAX_INTEGER) {
        *size = (int64_t)number;
        return true;
    }
    FAIL(error, ERROR_INPUT, "the size is %s; it must be a number from %d to 10^15", describe(result).text,
         (int)least);
    return blame_formula(scope->spec, formula.item, error);
}

static void set_size(struct scope *scope, int axis, int64_t size)
{
    scope->values[NAME_SIZES + axis] = scope->problem_size[axis] = datum_integer(size);
}

/* Over all values of the parameters from `first` on that it names. A combination that fails may be one that
 * the conditions leave out. */
static int64_t largest_size(struct scope *scope, struct formula formula, int first)
{
    const struct space *space = &scope->spec->space;
    int64_t largest = 1;
    int p = first;
    while (p < space->parameter_count && !(expression_names_used(formula.expression) >> p & 1))
        p++;
    if (p == space->parameter_count) {
        struct error ignored;
        scope_size(scope, formula, 1, &largest, &ignored);
        return largest;
    }
    struct datum all = scope->values[p];
    for (int level = 0; level < space->parameters[p].count; level++) {
        scope->values[p] = space->parameters[p].values[level];
        largest = max_i64(largest, largest_size(scope, formula, p + 1));
    }
    scope->values[p] = all;
    return largest;
}

bool scope_open(struct scope *scope, const struct spec *spec, const struct values *shape, struct error *error)
{
    *scope = (struct scope){.spec = spec};
    for (int p = 0; p < spec->space.parameter_count; p++) {
        const struct space_parameter *parameter = &spec->space.parameters[p];
        struct datum all = {
            .kind = DATUM_LIST, .count = (uint32_t)parameter->count, .items = parameter->values};
        scope->values[p] = parameter->count == 1 ? parameter->values[0] : all;
    }
    scope->values[NAME_PROBLEM_SIZE] = (struct datum){
        .kind = DATUM_LIST, .count = (uint32_t)spec->problem_rank, .items = scope->problem_size};
    for (int axis = 0; axis < 3; axis++) {
        const struct value *given = values_find(shape, SIZE_NAMES[axis]);
        int64_t size = given ? given->number : 1;
        if (spec->problem_varies[axis])
            size = largest_size(scope, spec->problem_size[axis], 0);
        else if (!given && !scope_size(scope, spec->problem_size[axis], 1, &size, error))
            return false;
        set_size(scope, axis, size);
        scope->values[NAME_BLOCK_SIZES + axis] = datum_integer(axis == 0 ? 256 : 1);
    }
    return true;
}

bool scope_enter(struct scope *scope, const struct datum params[VALUES_MAX], struct error *error)
{
    const struct spec *spec = scope->spec;
    memcpy(scope->values, params, (size_t)spec->space.parameter_count * sizeof *params);
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = scope->problem_size[axis].integer;
        if (spec->problem_varies[axis] && !scope_size(scope, spec->problem_size[axis], 1, &size, error))
            return false;
        set_size(scope, axis, size);
    }
    return true;
}

bool scope_of_point(struct scope *scope, const struct point *point, struct error *error)
{
    const struct spec *spec = spec_of(point->variant);
    struct datum params[VALUES_MAX];
    for (int p = 0; p < spec->space.parameter_count; p++)
        params[p] = spec->space.parameters[p].values[point->params.items[p].number];
    return scope_open(scope, spec, &point->shape, error) && scope_enter(scope, params, error);
}

bool scope_counts(const struct scope *scope, int64_t counts[LAUNCH_ARGUMENTS_MAX], struct error *error)
{
    for (int i = 0; i < scope->spec->argument_count; i++) {
        const struct spec_argument *argument = &scope->spec->arguments[i];
        int64_t size = 0;
        bool is_array = argument->memory == MEMORY_VECTOR || argument->memory == MEMORY_SYMBOL;
        if (is_array && !scope_size(scope, argument->formula, 1, &size, error))
            return false;
        if ((double)size * argument->type.lanes * argument->type.size_bytes > JSON_MAX_INTEGER) {
            FAIL(error, ERROR_INPUT, "%s would take over 10^15 bytes; use a smaller size", argument->name);
            return json_file_blame(&scope->spec->file, argument->formula.item, error);
        }
        counts[i] = size ? size * argument->type.lanes : argument->fill.file_count;
    }
    return true;
}
