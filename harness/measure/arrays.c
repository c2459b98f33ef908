#include "harness/measure/arrays.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/spec/scope.h"

/* In a narrow type the poison is too likely a value to be left out. */
static struct datum sum_of(const struct spec_argument *argument, const void *data, int64_t count)
{
    return elements_sum(argument->type, data, count,
                        argument->fill.kind == FILL_NONE &&
                            (argument->type.kind == 'f' || argument->type.size_bytes >= 4));
}

static bool make_array(struct arrays *arrays, int index, uint64_t seed, struct scope *scope,
                       struct error *error)
{
    const struct spec_argument *argument = &arrays->spec->arguments[index];
    struct array *array = &arrays->items[index];
    int64_t size_bytes = array->count * argument->type.size_bytes;
    uint64_t key = random_at(seed, (uint64_t)index);
    if (!device_allocate_host(arrays->device, size_bytes, true, &array->initial, error) ||
        !fill_array(&argument->fill, argument->type, key, scope, array->initial.data, array->count, error))
        return false;
    array->is_uniform = memcmp(array->initial.data, array->initial.data + 1, (size_t)size_bytes - 1) == 0;
    bool is_watched = argument->is_output && (!argument->is_read || spec_is_verified(arrays->spec));
    if ((is_watched || argument->is_inspected) &&
        !device_allocate_host(arrays->device, size_bytes, true, &array->result, error))
        return false;
    if (!argument->is_compared || argument->sum.expression)
        return scope_number(scope, argument->sum, &array->expected_sum, error);
    array->expected = allocate((size_t)size_bytes, 1, error);
    if (!array->expected ||
        !fill_array(&argument->expected, argument->type, key, scope, array->expected, array->count, error))
        return false;
    if (argument->tolerance.is_of_sums)
        array->expected_sum = elements_sum(argument->type, array->expected, array->count, false);
    return true;
}

bool arrays_make(struct arrays *arrays, const struct point *point, struct device *device, struct error *error)
{
    const struct spec *spec = arrays->spec = spec_of(point->variant);
    struct scope scope;
    int64_t counts[LAUNCH_ARGUMENTS_MAX];
    arrays->device = device;
    if (!scope_open(&scope, spec, &point->shape, error) || !scope_counts(&scope, counts, error))
        return false;
    for (int i = 0; i < spec->argument_count; i++) {
        arrays->items[i].count = counts[i];
        if (counts[i] > 0 && !make_array(arrays, i, point->seed, &scope, error)) {
            error_prefix(error, "%s: %s", spec->path, spec->arguments[i].name);
            return false;
        }
    }
    return true;
}

void arrays_release(struct arrays *arrays)
{
    for (int i = 0; i < LAUNCH_ARGUMENTS_MAX; i++) {
        device_free_host(arrays->device, &arrays->items[i].initial);
        device_free_host(arrays->device, &arrays->items[i].result);
        free(arrays->items[i].expected);
    }
}

const struct buffer *arrays_buffer(const struct arrays *arrays, const struct runner *runner, int argument)
{
    for (int i = 0; i < runner->plan->buffer_count; i++)
        if (runner->plan->buffers[i].name == arrays->spec->arguments[argument].name)
            return &runner->buffers[i];
    return NULL;
}

static void write_array(const struct arrays *arrays, const struct runner *runner, int index)
{
    const struct array *array = &arrays->items[index];
    const struct buffer *buffer = arrays_buffer(arrays, runner, index);
    if (buffer && array->is_uniform)
        device_fill(runner->device, 0, buffer, 0, buffer->size_bytes, array->initial.data[0]);
    else if (buffer)
        device_upload(runner->device, 0, buffer, 0, array->initial.data, buffer->size_bytes);
}

/* Each kernel has its own copy. Only a lone tuned kernel must have every symbol. */
static bool set_symbol(const struct arrays *arrays, const struct runner *runner, int index,
                       struct error *error)
{
    const struct plan *plan = runner->plan;
    const struct host_memory *initial = &arrays->items[index].initial;
    const char *name = arrays->spec->arguments[index].name;
    bool must_have = plan->variant && plan->kernel_count == 1;
    for (int k = 0; k < plan->kernel_count && plan->device.backend != BACKEND_CPU; k++)
        if ((must_have || strstr(plan->kernels[k].source, name)) &&
            !device_set_symbol(runner->device, runner->kernels[k], name, initial->data, initial->size_bytes,
                               error))
            return false;
    return true;
}

bool arrays_place(const struct arrays *arrays, struct runner *runner, struct error *error)
{
    for (int i = 0; i < arrays->spec->argument_count; i++) {
        runner->inputs[i] = arrays->items[i].initial.data;
        write_array(arrays, runner, i);
        if (arrays->spec->arguments[i].is_symbol && !set_symbol(arrays, runner, i, error))
            return false;
    }
    return true;
}

void arrays_restore(const struct arrays *arrays, const struct runner *runner, enum sparing sparing)
{
    for (int i = 0; i < arrays->spec->argument_count; i++) {
        const struct spec_argument *argument = &arrays->spec->arguments[i];
        bool is_spared = sparing == SPARE_WRITE_ONLY
                             ? !argument->is_read
                             : sparing == SPARE_POISONED && argument->fill.kind == FILL_NONE;
        if (argument->is_written && !is_spared)
            write_array(arrays, runner, i);
    }
}

bool arrays_fetch(const struct arrays *arrays, const struct runner *runner, bool wants_all,
                  struct error *error)
{
    for (int i = 0; i < arrays->spec->argument_count; i++) {
        const struct spec_argument *argument = &arrays->spec->arguments[i];
        const struct host_memory *result = &arrays->items[i].result;
        if (result->data && (wants_all || argument->is_compared || argument->is_inspected))
            device_download(runner->device, 0, result->data, arrays_buffer(arrays, runner, i), 0,
                            result->size_bytes);
    }
    return device_finish(runner->device, error);
}

bool array_is_unchanged(const struct array *array)
{
    return memcmp(array->result.data, array->initial.data, (size_t)array->result.size_bytes) == 0;
}

bool arrays_adopt_results(struct arrays *arrays, struct error *error)
{
    for (int i = 0; i < arrays->spec->argument_count; i++) {
        const struct spec_argument *argument = &arrays->spec->arguments[i];
        struct array *array = &arrays->items[i];
        if (!array->expected || argument->expected.kind != FILL_NONE)
            continue;
        if (argument->fill.kind == FILL_NONE && array_is_unchanged(array))
            return FAIL(error, ERROR_INPUT, "it does not write %s", argument->name);
        memcpy(array->expected, array->result.data, (size_t)array->result.size_bytes);
        if (argument->tolerance.is_of_sums)
            array->expected_sum = sum_of(argument, array->expected, array->count);
    }
    return true;
}

static bool passes(const struct spec_argument *argument, const struct array *array, const void *data,
                   struct error *error)
{
    return argument->tolerance.is_of_sums
               ? elements_compare_sums(argument->type, sum_of(argument, data, array->count),
                                       array->expected_sum, argument->tolerance, error)
               : elements_compare(argument->type, data, array->expected, array->count, argument->tolerance,
                                  error);
}

bool arrays_compare(const struct arrays *arrays, struct error *error)
{
    for (int i = 0; i < arrays->spec->argument_count; i++) {
        const struct spec_argument *argument = &arrays->spec->arguments[i];
        const struct array *array = &arrays->items[i];
        struct error ignored;
        if (!argument->is_compared || passes(argument, array, array->result.data, error))
            continue;
        bool sums_agree = !argument->tolerance.is_of_sums &&
                          elements_compare_sums(
                              argument->type, sum_of(argument, array->result.data, array->count),
                              sum_of(argument, array->expected, array->count), argument->tolerance, &ignored);
        return FAIL(error, ERROR_WRONG, "%s, %s%s", argument->name, error->message,
                    sums_agree
                        ? "; the sums agree: for partial sums, use \"ValidationMethod\": \"SumComparison\""
                        : "");
    }
    return true;
}

void arrays_doubt(const struct arrays *arrays, char *doubt, size_t size)
{
    struct error ignored;
    bool needs_work = arrays->spec->checker.launch_count > 0, is_any_compared = false;
    for (int i = 0; i < arrays->spec->argument_count; i++) {
        const struct spec_argument *argument = &arrays->spec->arguments[i];
        const struct array *array = &arrays->items[i];
        if (!argument->is_compared)
            continue;
        struct spec_argument exactly = *argument;
        exactly.tolerance = (struct tolerance){.is_of_sums = argument->tolerance.is_of_sums};
        memset(array->result.data, 0, (size_t)array->result.size_bytes);
        if (passes(argument, array, array->result.data, &ignored) &&
            !passes(&exactly, array, array->result.data, &ignored)) {
            text_format(
                doubt, size,
                "the check cannot tell %s from zeros, as all that is expected is within its tolerance of 0; "
                "give a smaller or a relative \"ValidationThreshold\"",
                argument->name);
            return;
        }
        is_any_compared = true;
        needs_work =
            needs_work || !argument->is_read || !passes(argument, array, array->initial.data, &ignored);
    }
    if (is_any_compared && !needs_work)
        text_copy(doubt, size,
                  "a kernel that did nothing would pass the check; give inputs that change the outputs");
}
