#include "harness/measure/resources.h"

#include <inttypes.h>

static void add_largest(cJSON *record, const char *key, int64_t value)
{
    if (value >= 0 && !(json_number(record, key) >= (double)value))
        json_set(record, key, cJSON_CreateNumber((double)value));
}

void resources_add(cJSON *record, struct runner *runner)
{
    for (size_t i = 0; i < runner->plan->step_count; i++) {
        const struct step *step = &runner->plan->steps[i];
        if (step->kind != STEP_LAUNCH)
            continue;
        struct resources resources = device_resources(runner->device, runner->kernels[step->kernel]);
        add_largest(record, "registers", resources.registers);
        add_largest(record, "spill_bytes", resources.spill_bytes);
        add_largest(record, "local_bytes", resources.local_bytes);
        if (resources.shared_bytes >= 0)
            add_largest(record, "shared_bytes", resources.shared_bytes + step->geometry.shared_bytes);
    }
}

static bool check_block(struct runner *runner, const struct step *step, struct error *error)
{
    const int64_t *threads = step->geometry.threads;
    int64_t count = threads[0] * max_i64(threads[1], 1) * max_i64(threads[2], 1);
    struct resources resources = device_resources(runner->device, runner->kernels[step->kernel]);
    return resources.max_block_threads < 0 || count <= resources.max_block_threads ||
           FAIL(error, ERROR_INPUT,
                "a block has %" PRId64 " threads, and this kernel, with %" PRId64
                " registers, allows %" PRId64,
                count, resources.registers, resources.max_block_threads);
}

static bool check_arguments(struct runner *runner, const struct step *step, struct error *error)
{
    for (int i = 0;; i++) {
        size_t wanted_bytes = device_argument_bytes(runner->device, runner->kernels[step->kernel], i);
        if (wanted_bytes == 0)
            return true;
        if (i == step->argument_count)
            return FAIL(error, ERROR_INPUT, "the kernel takes more than the %d arguments given; add the rest",
                        i);
        size_t given_bytes = step->arguments[i].value_bytes ? step->arguments[i].value_bytes : sizeof(void *);
        if (given_bytes != wanted_bytes)
            return FAIL(
                error, ERROR_INPUT,
                "the kernel's argument %d has %zu bytes, and the one given has %zu; make the types agree",
                i + 1, wanted_bytes, given_bytes);
    }
}

bool resources_check(struct runner *runner, struct error *error)
{
    for (size_t i = 0; i < runner->plan->step_count; i++) {
        const struct step *step = &runner->plan->steps[i];
        if (step->kind == STEP_LAUNCH &&
            (!check_block(runner, step, error) ||
             (runner->plan->kernels[step->kernel].options && !check_arguments(runner, step, error))))
            return false;
    }
    return true;
}
