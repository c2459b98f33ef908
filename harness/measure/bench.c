#include "harness/measure/bench.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/clock.h"
#include "harness/base/digest.h"
#include "harness/base/text.h"
#include "harness/measure/ceilings.h"
#include "harness/measure/resources.h"
#include "harness/measure/trial.h"
#include "harness/store/status.h"

enum { WINDOW_BYTES = 32 << 20, STATIONS_MAX = 2 * DEVICES_MAX + 1 };

/* An open device and what is kept with it. */
struct station {
    struct device *device;
    struct host_memory window;
    struct runner *evictor;
    struct ceilings ceilings;
};

struct bench {
    phase_listener *listener;
    int station_count;
    struct station stations[STATIONS_MAX];
    struct fixture *fixture;
    struct trial *trial;   /* a worker serves one spec, on one device */
    struct runner *runner; /* of the latest point; the next one reuses its buffers */
    bool is_tainted;
};

struct bench *bench_create(phase_listener *listener, struct error *error)
{
    struct bench *bench = allocate(1, sizeof *bench, error);
    if (bench)
        bench->listener = listener;
    return bench;
}

void bench_destroy(struct bench *bench)
{
    if (!bench)
        return;
    runner_destroy(bench->runner);
    fixture_destroy(bench->fixture);
    trial_destroy(bench->trial);
    for (int i = 0; i < bench->station_count; i++) {
        struct station *station = &bench->stations[i];
        runner_destroy(station->evictor);
        device_free_host(station->device, &station->window);
        device_destroy(station->device);
    }
    free(bench);
}

bool bench_is_tainted(const struct bench *bench)
{
    return bench->is_tainted;
}

static struct station *find_station(struct bench *bench, const char *device_id, struct error *error)
{
    for (int i = 0; i < bench->station_count; i++)
        if (text_equal(device_describe(bench->stations[i].device)->id, device_id))
            return &bench->stations[i];
    struct device_info info;
    struct device *device = device_find(device_id, 0, &info, error) ? device_create(&info, error) : NULL;
    if (!device)
        return NULL;
    struct station *station = &bench->stations[bench->station_count++];
    station->device = device;
    return device_allocate_host(device, WINDOW_BYTES, true, &station->window, error) ? station : NULL;
}

static bool prepare_tools(struct station *station, const struct request *request, struct error *error)
{
    if (request->measures_energy && isnan(sensors_energy_j(sensors_find(&request->device))))
        return FAIL(error, ERROR_INPUT, "%s has no energy counter; that needs an NVIDIA card and NVML",
                    request->device.id);
    if (!station->evictor)
        station->evictor = ceilings_create_evictor(station->device, error);
    return station->evictor != NULL;
}

/* Everything that does not depend on the variant: the problem, its answer, and the ceilings. */
static bool prepare(struct bench *bench, struct station *station, const struct request *request,
                    struct error *error)
{
    const struct spec *spec = spec_of(request->point.variant);
    if (spec && !bench->trial)
        bench->trial = trial_create(spec, request->point.seed, station->device, &station->window,
                                    bench->listener, error);
    if (spec)
        return bench->trial && prepare_tools(station, request, error);
    if (!bench->fixture || !fixture_matches(bench->fixture, &request->point)) {
        runner_destroy(bench->runner);
        bench->runner = NULL;
        fixture_destroy(bench->fixture);
        bench->fixture = fixture_create(station->device, &request->point, error);
    }
    if (!bench->fixture || request->sample_seconds == 0)
        return bench->fixture != NULL;
    bench->listener("ceilings");
    return prepare_tools(station, request, error) &&
           (station->ceilings.is_measured || ceilings_measure(&station->ceilings, station->device, error)) &&
           ceilings_measure_link(bench->fixture, station->device, error);
}

static void add_output_checksum(cJSON *record, const struct runner *runner)
{
    uint64_t sums[PORTS_MAX] = {0};
    for (int i = 0; i < runner->plan->footprint.output_count; i++)
        sums[i] = digest_checksum(runner->outputs[i], (size_t)runner->plan->footprint.output_bytes[i]);
    cJSON_AddStringToObject(record, "output_checksum", digest_of(sums, sizeof sums).text);
}

static bool verify_once(struct verifier *verifier, struct error *error)
{
    return verify_prepare(verifier, error) &&
           runner_run(verifier->runner, (struct run_mode){0}, NULL, error) &&
           verify_memory(verifier, error) && verify_answer(verifier, error);
}

static bool measure_built_in(struct station *station, struct verifier *verifier, struct timing *timing,
                             struct error *error)
{
    cJSON_AddStringToObject(timing->record, "verification", verifier->fixture->problem.verification);
    verifier->ports = fixture_lend(verifier->fixture, verifier->runner, error);
    if (!verifier->ports || !verify_once(verifier, error))
        return false;
    const struct problem *problem = &verifier->fixture->problem;
    if (problem->workload->relative_error)
        json_add_figure(timing->record, "relative_error",
                        problem->workload->relative_error(problem, verifier->runner->outputs));
    if (timing->request->sample_seconds == 0) {
        add_output_checksum(timing->record, verifier->runner);
        return true;
    }
    bool ok = timing_measure(timing, verifier, error);
    ceilings_annotate(timing->record, &station->ceilings, verifier->fixture);
    return ok;
}

static cJSON *run(struct bench *bench, struct station *station, struct runner *runner,
                  const struct request *request)
{
    struct error fault = {0};
    struct verifier verifier = {.runner = runner, .fixture = bench->fixture, .window = &station->window};
    struct timing timing = {.request = request,
                            .runner = runner,
                            .evictor = station->evictor,
                            .sensors = request->sample_seconds > 0 ? sensors_find(&request->device) : NULL,
                            .listener = bench->listener,
                            .record = status_record(STATUS_OK, NULL)};
    bool ok = runner_allocate(runner, bench->runner, &fault);
    bench->runner = runner;
    if (ok && (bench->trial ? trial_measure(bench->trial, &verifier, &timing, &fault)
                            : measure_built_in(station, &verifier, &timing, &fault)))
        return timing.record;
    cJSON_Delete(timing.record);
    bench->is_tainted = fault.kind != ERROR_WRONG || verifier.found_damage;
    return status_record(fault.kind == ERROR_WRONG ? STATUS_WRONG : STATUS_LAUNCH_FAILED, fault.message);
}

/* The record of a launch that cannot work, or NULL. Refusing it here spares the worker a restart. */
static cJSON *refuse_launch(struct runner *runner, const struct request *request)
{
    struct error fault;
    bool ok = resources_check_blocks(runner, &fault) &&
              (!spec_of(request->point.variant) || resources_check_arguments(runner, &fault));
    return ok ? NULL : status_record(STATUS_LAUNCH_FAILED, fault.message);
}

static cJSON *build_and_run(struct bench *bench, struct station *station, struct plan *plan,
                            const struct request *request, struct error *error)
{
    struct error fault;
    bench->listener("compile");
    double start_ms = clock_now_ms();
    struct runner *runner = runner_create(station->device, plan, &fault);
    if (!runner)
        return status_record(STATUS_BUILD_FAILED, fault.message);
    double compiled_ms = clock_now_ms();
    cJSON *record = request->is_build_only ? status_record(STATUS_OK, NULL) : refuse_launch(runner, request);
    if (record) {
        resources_add(record, runner);
        runner_destroy(runner);
        return record;
    }

    bench->listener("reference");
    if (!prepare(bench, station, request, error)) {
        runner_destroy(runner);
        return NULL;
    }
    double prepared_ms = clock_now_ms();

    bench->listener("verify");
    cJSON *resources = cJSON_CreateObject(); /* read first: a fault can take the context with it */
    resources_add(resources, runner);
    record = run(bench, station, runner, request);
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
    FAIL_MEMORY(error); /* stands if a record cannot be made */
    if (request->is_build_only && request->device.backend == BACKEND_CUDA)
        return build_for_cuda(bench, request);
    struct station *station = find_station(bench, request->device.id, error);
    if (!station)
        return NULL;
    if (!text_equal(device_describe(station->device)->name, request->device.name)) {
        FAIL(error, ERROR_SYSTEM, "%s is no longer the %s; run again", request->device.id,
             request->device.name);
        return NULL;
    }
    struct error fault;
    struct plan *plan = plan_for_point(&request->point, device_describe(station->device), &fault);
    if (!plan)
        return status_record(STATUS_BUILD_FAILED, fault.message);
    if (!plan->is_declined)
        return build_and_run(bench, station, plan, request, error);
    cJSON *record = status_record(STATUS_UNSUPPORTED, plan->failure.message);
    plan_destroy(plan);
    return record;
}
