#include "harness/plan/resident.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/plan/runner.h"

enum { KEPT_PLANS = 8 };

struct compiled {
    char *source;
    const char *entry;
    struct kernel *kernel;
};

/* A plan of one length. Its runner borrows every kernel and buffer. */
struct kept {
    int64_t length, last_use;
    int output_ports[PLAN_BUFFERS_MAX]; /* of each buffer, or NO_PORT */
    struct runner runner;
};

struct resident {
    struct device *device;
    struct point point;
    bool is_on_host, can_add;
    size_t compiled_count;
    struct compiled *compiled;
    struct buffer scratch[PLAN_BUFFERS_MAX];
    int64_t uses;
    struct kept kept[KEPT_PLANS];
};

static int64_t own_length(const struct resident *resident)
{
    return values_get(&resident->point.shape, resident->point.variant->workload->length);
}

/* NULL if it is declined, too. */
static struct plan *plan_at(const struct resident *resident, int64_t length, bool adds, struct error *error)
{
    struct point point = resident->point;
    values_set(&point.shape, point.variant->workload->length, length);
    struct plan *plan = plan_for_use(&point, device_describe(resident->device),
                                     (struct plan_use){.is_resident = true, .adds = adds}, error);
    if (!plan || plan_is_sound(plan))
        return plan;
    *error = plan->failure;
    plan_destroy(plan);
    return NULL;
}

static struct kernel *find_kernel(struct resident *resident, struct build build, struct error *error)
{
    /* Threads that want the same kernel take turns, so that all but the first find it in the disk cache. */
    static pthread_mutex_t compiling = PTHREAD_MUTEX_INITIALIZER;
    for (size_t i = 0; i < resident->compiled_count; i++)
        if (text_equal(resident->compiled[i].entry, build.entry) &&
            text_equal(resident->compiled[i].source, build.source))
            return resident->compiled[i].kernel;
    if (!grow(&resident->compiled, resident->compiled_count, sizeof *resident->compiled, error))
        return NULL;
    struct compiled made = {.source = strdup(build.source), .entry = build.entry};
    pthread_mutex_lock(&compiling);
    if (made.source || FAIL_MEMORY(error))
        made.kernel = device_build(resident->device, &build, error);
    pthread_mutex_unlock(&compiling);
    if (made.kernel)
        resident->compiled[resident->compiled_count++] = made;
    else
        free(made.source);
    return made.kernel;
}

static bool keep(struct resident *resident, struct kept *kept, int64_t length, bool adds, struct error *error)
{
    struct plan *plan = plan_at(resident, length, adds, error);
    plan_destroy(kept->runner.plan);
    *kept = (struct kept){.runner = {.device = resident->device, .plan = plan}};
    if (!plan)
        return false;
    for (int i = 0; i < plan->kernel_count; i++)
        if (!(kept->runner.kernels[i] = find_kernel(resident, plan_build(plan, i), error)))
            return false;
    for (int i = 0; i < plan->buffer_count; i++)
        kept->output_ports[i] = NO_PORT;
    for (size_t i = 0; i < plan->step_count && !plan->is_streamed; i++)
        if (plan->steps[i].kind == STEP_DOWNLOAD)
            kept->output_ports[plan->steps[i].buffer] = plan->steps[i].port;
    kept->length = length;
    return true;
}

static struct kept *find_plan(struct resident *resident, int64_t length, bool adds, struct error *error)
{
    struct kept *found = NULL, *oldest = resident->kept;
    for (struct kept *kept = resident->kept; kept < resident->kept + KEPT_PLANS; kept++) {
        if (kept->length == length && kept->runner.plan->use.adds == adds)
            found = kept;
        if (kept->last_use < oldest->last_use)
            oldest = kept;
    }
    if (!found && keep(resident, oldest, length, adds, error))
        found = oldest;
    if (found)
        found->last_use = ++resident->uses;
    return found;
}

struct resident *resident_create(struct device *device, const struct point *point, struct error *error)
{
    struct resident *resident = allocate(1, sizeof *resident, error);
    if (!resident)
        return NULL;
    resident->device = device;
    resident->point = *point;
    const struct kept *first = find_plan(resident, own_length(resident), false, error);
    if (first) {
        resident->is_on_host =
            device_describe(device)->backend == BACKEND_CPU || first->runner.plan->is_streamed;
        resident->can_add = first->runner.plan->can_add;
    }
    if (first && (!resident->can_add || find_plan(resident, own_length(resident), true, error)))
        return resident;
    resident_destroy(resident);
    return NULL;
}

void resident_destroy(struct resident *resident)
{
    if (!resident)
        return;
    for (int i = 0; i < KEPT_PLANS; i++)
        plan_destroy(resident->kept[i].runner.plan);
    for (int i = 0; i < PLAN_BUFFERS_MAX; i++)
        device_free(resident->device, &resident->scratch[i]);
    for (size_t i = 0; i < resident->compiled_count; i++) {
        device_free_kernel(resident->device, resident->compiled[i].kernel);
        free(resident->compiled[i].source);
    }
    free(resident->compiled);
    free(resident);
}

bool resident_is_on_host(const struct resident *resident)
{
    return resident->is_on_host;
}

bool resident_can_add(const struct resident *resident)
{
    return resident->can_add;
}

int64_t resident_longest(const struct resident *resident, int64_t length)
{
    for (; length > own_length(resident); length /= 2) {
        struct plan *plan = plan_at(resident, length, false, &(struct error){0});
        if (plan) {
            plan_destroy(plan);
            return length;
        }
    }
    return own_length(resident);
}

bool resident_queue(struct resident *resident, int64_t length, const struct buffer *inputs,
                    const struct buffer *outputs, bool adds, struct error *error)
{
    struct kept *kept = find_plan(resident, length, adds, error);
    if (!kept)
        return false;
    struct runner *runner = &kept->runner;
    for (int i = 0; i < runner->plan->buffer_count; i++) {
        const struct plan_buffer *wanted = &runner->plan->buffers[i];
        if (wanted->input_port != NO_PORT)
            runner->buffers[i] = inputs[wanted->input_port];
        else if (kept->output_ports[i] != NO_PORT)
            runner->buffers[i] = outputs[kept->output_ports[i]];
        else if (device_reserve(resident->device, wanted->size_bytes, &resident->scratch[i], error))
            runner->buffers[i] = resident->scratch[i];
        else
            return false;
    }
    if (!resident->is_on_host)
        return runner_queue(runner, (struct run_mode){.is_resident = true}, error);
    for (int port = 0; port < runner->plan->footprint.input_count; port++)
        runner->inputs[port] = inputs[port].inner;
    for (int port = 0; port < runner->plan->footprint.output_count; port++)
        runner->outputs[port] = outputs[port].inner;
    return runner_run(runner, (struct run_mode){0}, NULL, error);
}
