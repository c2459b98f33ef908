#include "harness/measure/bench.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/clock.h"
#include "harness/base/text.h"
#include "harness/device/profiler.h"
#include "harness/measure/profile.h"
#include "harness/measure/resources.h"
#include "harness/store/status.h"

enum { WINDOW_BYTES = 32 << 20 };

struct bench {
    phase_listener *listener;
    int device_count;
    struct open_device devices[2 * DEVICES_MAX + 1];

    /* Of the latest point. The next one reuses the problem if it fits, and the runner's buffers. */
    const struct protocol *protocol;
    void *problem;
    struct runner *runner;
    bool is_tainted;
};

struct bench *bench_create(phase_listener *listener, struct error *error)
{
    struct bench *bench = allocate(1, sizeof *bench, error);
    if (bench)
        bench->listener = listener;
    return bench;
}

static void drop_runner(struct bench *bench)
{
    runner_destroy(bench->runner);
    bench->runner = NULL;
}

static void drop_problem(struct bench *bench)
{
    drop_runner(bench);
    if (bench->problem)
        bench->protocol->release(bench->problem);
    bench->problem = NULL;
}

void bench_destroy(struct bench *bench)
{
    if (!bench)
        return;
    drop_problem(bench);
    for (struct open_device *on = bench->devices; on < bench->devices + bench->device_count; on++) {
        runner_destroy(on->evictor);
        runner_destroy(on->delay);
        device_free_host(on->device, &on->window);
        device_destroy(on->device);
    }
    free(bench);
}

bool bench_is_tainted(const struct bench *bench)
{
    return bench->is_tainted;
}

static struct open_device *find_device(struct bench *bench, const char *id, struct error *error)
{
    for (int i = 0; i < bench->device_count; i++)
        if (text_equal(device_describe(bench->devices[i].device)->id, id))
            return &bench->devices[i];
    struct device_info info;
    struct device *device = device_find(id, 0, &info, error) ? device_create(&info, error) : NULL;
    if (!device)
        return NULL;
    struct open_device *on = &bench->devices[bench->device_count++];
    on->device = device;
    return device_allocate_host(device, WINDOW_BYTES, true, &on->window, error) ? on : NULL;
}

static bool begin(struct bench *bench, const struct request *request, struct measurement *measurement,
                  struct error *error)
{
    struct open_device *on = find_device(bench, request->device.id, error);
    if (!on)
        return false;
    *measurement = (struct measurement){.request = request,
                                        .protocol = spec_of(request->point.variant) ? &spec_protocol
                                                                                    : &built_in_protocol,
                                        .on = on,
                                        .listener = bench->listener,
                                        .verifier.window = &on->window};
    return text_equal(device_describe(on->device)->name, request->device.name) ||
           FAIL(error, ERROR_SYSTEM, "%s is no longer the %s; run again", request->device.id,
                request->device.name);
}

/* Without a runner, *outcome is the status, and the fault says why. */
static struct runner *build(const struct measurement *measurement, enum status *outcome, struct error *fault)
{
    struct device *device = measurement->on->device;
    measurement->listener("compile");
    struct plan *plan = plan_for_point(&measurement->request->point, device_describe(device), fault);
    *outcome = plan && plan->is_declined ? STATUS_UNSUPPORTED : STATUS_BUILD_FAILED;
    return plan ? runner_create(device, plan, fault) : NULL;
}

/* Everything that does not depend on the variant. The problem is the bench's own, unless that must stay. */
static bool prepare(struct bench *bench, struct measurement *measurement, bool may_replace,
                    struct error *error)
{
    const struct protocol *protocol = measurement->protocol;
    measurement->problem = bench->problem;
    if (!bench->problem || bench->protocol != protocol || !protocol->fits(measurement)) {
        measurement->problem = NULL;
        if (may_replace)
            drop_problem(bench);
    }
    bool ok = protocol->prepare(measurement, error);
    if (may_replace) {
        bench->protocol = protocol;
        bench->problem = measurement->problem;
    }
    return ok;
}

static bool prepare_tools(struct measurement *measurement, struct error *error)
{
    const struct request *request = measurement->request;
    struct open_device *on = measurement->on;
    measurement->listener("ceilings");
    if (request->measures_energy && isnan(sensors_energy_j(sensors_find(&request->device))))
        return FAIL(error, ERROR_INPUT, "%s has no energy counter; that needs an NVIDIA card and NVML",
                    request->device.id);
    bool is_warm = request->method.cache == CACHE_WARM;
    struct runner **tool = is_warm ? &on->delay : &on->evictor;
    if (!*tool)
        *tool = (is_warm ? ceilings_create_delay : ceilings_create_evictor)(on->device, error);
    measurement->evictor = *tool;
    return *tool != NULL;
}

static void end(struct measurement *measurement)
{
    runner_destroy(measurement->mode.restorer);
    runner_destroy(measurement->checker);
}

static bool run_counted(struct measurement *measurement, struct error *error)
{
    if (!measurement->protocol->verify(measurement, false, error))
        return false;
    profiler_count(true);
    bool ok = runner_run(measurement->verifier.runner,
                         (struct run_mode){.restorer = measurement->mode.restorer}, NULL, error);
    profiler_count(false);
    return ok;
}

static cJSON *run(struct bench *bench, struct measurement *measurement)
{
    struct error fault = {0};
    const struct request *request = measurement->request;
    measurement->sensors = request->sample_seconds > 0 ? sensors_find(&request->device) : NULL;
    measurement->record = status_record(STATUS_OK, NULL);
    bench->listener("verify");
    bool ok = runner_allocate(measurement->verifier.runner, bench->runner, &fault);
    bench->runner = measurement->verifier.runner;
    ok = ok &&
         (request->is_under_profiler ? run_counted : measurement->protocol->measure)(measurement, &fault);
    end(measurement);
    if (ok)
        return measurement->record;
    cJSON_Delete(measurement->record);
    bench->is_tainted = fault.kind != ERROR_WRONG || measurement->verifier.found_damage;
    if (bench->runner->plan->is_declined)
        return status_record(STATUS_UNSUPPORTED, fault.message);
    return status_record(fault.kind == ERROR_WRONG ? STATUS_WRONG : STATUS_LAUNCH_FAILED, fault.message);
}

/* The record of a launch that cannot work, or NULL. Refusing it here spares the worker a restart. */
static cJSON *refuse_launch(struct runner *runner)
{
    struct error fault;
    return resources_check(runner, &fault) ? NULL : status_record(STATUS_LAUNCH_FAILED, fault.message);
}

static cJSON *build_and_run(struct bench *bench, struct measurement *measurement, struct error *error)
{
    const struct request *request = measurement->request;
    struct error fault;
    enum status failure;
    double start_ms = clock_now_ms();
    struct runner *runner = measurement->verifier.runner = build(measurement, &failure, &fault);
    if (!runner)
        return status_record(failure, fault.message);
    measurement->is_usually_warm = runner->plan->is_warm && request->device.backend == BACKEND_CPU;
    double compiled_ms = clock_now_ms();
    cJSON *record = request->is_build_only ? status_record(STATUS_OK, NULL) : refuse_launch(runner);
    bench->listener("reference");
    if (record || !prepare(bench, measurement, true, error) ||
        (request->sample_seconds > 0 && !prepare_tools(measurement, error))) {
        resources_add(record, runner);
        runner_destroy(runner);
        return record;
    }
    double prepared_ms = clock_now_ms();

    cJSON *resources = cJSON_CreateObject(); /* read first: a fault can take the context with it */
    resources_add(resources, runner);
    record = run(bench, measurement);
    for (const cJSON *figure = resources ? resources->child : NULL; figure; figure = figure->next)
        json_set(record, figure->string, cJSON_Duplicate(figure, false));
    cJSON_Delete(resources);
    cJSON *costs = json_member(record, "costs_ms");
    json_add_figure(costs, "compile", compiled_ms - start_ms);
    json_add_figure(costs, "reference", prepared_ms - compiled_ms);
    return record;
}

/* NVRTC needs no card, so this process never starts the driver. */
static cJSON *build_for_cuda(struct bench *bench, const struct request *request)
{
    struct error fault;
    bench->listener("compile");
    struct plan *plan = plan_for_point(&request->point, &request->device, &fault);
    bool ok = plan != NULL;
    for (int i = 0; ok && !plan->is_declined && i < plan->kernel_count; i++) {
        struct build build = plan_build(plan, i);
        ok = device_build_ahead(&request->device, &build, &fault);
    }
    plan_destroy(plan);
    return ok ? status_record(STATUS_OK, NULL) : status_record(STATUS_BUILD_FAILED, fault.message);
}

cJSON *bench_measure(struct bench *bench, const struct request *request, struct error *error)
{
    struct measurement measurement = {0};
    FAIL_MEMORY(error); /* stands if a record cannot be made */
    if (request->is_build_only && request->device.backend == BACKEND_CUDA)
        return build_for_cuda(bench, request);
    cJSON *record =
        begin(bench, request, &measurement, error) ? build_and_run(bench, &measurement, error) : NULL;
    method_add(record, request->method);
    if (request->method.cache &&
        request->method.cache != (measurement.is_usually_warm ? CACHE_WARM : CACHE_COLD))
        method_mark_pattern(record, request->point.pattern, request->method);
    if (!profile_is_due(request, record))
        return record;
    drop_runner(bench); /* the profiled process needs the memory */
    bench->listener("profile");
    if (profile_add(record, request, error))
        return record;
    cJSON_Delete(record);
    return NULL;
}

/* Sides on one device share the first one's problem if it fits, as a sweep's leaders do. */
static bool set_up_side(struct bench *bench, const struct request *request, struct measurement *side,
                        const struct measurement *first, struct error *error)
{
    enum status failure;
    if (!begin(bench, request, side, error))
        return false;
    side->verifier.runner = build(side, &failure, error);
    if (!side->verifier.runner && failure == STATUS_UNSUPPORTED)
        error_prefix(error, "it cannot run this");
    bench->listener("reference");
    return side->verifier.runner && resources_check(side->verifier.runner, error) &&
           (side->on == first->on ? prepare(bench, side, side == first, error)
                                  : side->protocol->prepare(side, error)) &&
           prepare_tools(side, error) && runner_allocate(side->verifier.runner, NULL, error);
}

cJSON *bench_compare(struct bench *bench, struct paired *paired, struct error *error)
{
    struct measurement sides[SIDES_MAX] = {0};
    bool ok = true;
    drop_runner(bench);
    for (int i = 0; ok && i < paired->side_count; i++)
        ok = set_up_side(bench, &paired->sides[i], &sides[i], sides, error) ||
             paired_blame(&paired->sides[i], error);
    cJSON *record = ok ? paired_measure(paired, sides, error) : NULL;
    for (int i = 0; i < paired->side_count; i++) {
        end(&sides[i]);
        runner_destroy(sides[i].verifier.runner);
        if (sides[i].problem && sides[i].problem != bench->problem)
            sides[i].protocol->release(sides[i].problem);
    }
    return record;
}
