#include "harness/measure/bench.h"

#include <stdlib.h>

#include "harness/base/clock.h"
#include "harness/base/digest.h"
#include "harness/base/text.h"
#include "harness/measure/ceilings.h"
#include "harness/measure/status.h"
#include "harness/measure/timing.h"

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
    struct runner *runner; /* of the latest point; the next one reuses its buffers */
    bool is_tainted;
};

struct request request_for(const struct point *point, const struct device_info *device, double sample_seconds)
{
    struct request request = {.point = *point, .sample_seconds = sample_seconds};
    text_copy(request.device_id, sizeof request.device_id, device->id);
    text_copy(request.device_name, sizeof request.device_name, device->name);
    return request;
}

cJSON *request_to_json(const struct request *request)
{
    cJSON *object = cJSON_CreateObject();
    point_to_json(&request->point, object);
    cJSON_AddStringToObject(object, "device_id", request->device_id);
    cJSON_AddStringToObject(object, "device", request->device_name);
    cJSON_AddNumberToObject(object, "sample_seconds", request->sample_seconds);
    return object;
}

bool request_from_json(struct request *request, const cJSON *object, struct error *error)
{
    text_copy(request->device_id, sizeof request->device_id, json_text(object, "device_id"));
    text_copy(request->device_name, sizeof request->device_name, json_text(object, "device"));
    request->sample_seconds = json_number(object, "sample_seconds");
    return point_from_json(&request->point, object, error);
}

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

/* Everything that does not depend on the variant: the problem, its answer, and the ceilings. */
static bool prepare(struct bench *bench, struct station *station, const struct request *request,
                    struct error *error)
{
    if (!bench->fixture || !fixture_matches(bench->fixture, &request->point)) {
        runner_destroy(bench->runner);
        bench->runner = NULL;
        fixture_destroy(bench->fixture);
        bench->fixture = fixture_create(station->device, &request->point, error);
    }
    if (!bench->fixture || request->sample_seconds == 0)
        return bench->fixture != NULL;
    if (!station->evictor)
        station->evictor = ceilings_create_evictor(station->device, error);
    return station->evictor &&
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

static cJSON *run(struct bench *bench, struct station *station, struct runner *runner,
                  const struct request *request)
{
    struct error fault = {0};
    struct verifier verifier = {.runner = runner, .fixture = bench->fixture, .window = &station->window};
    cJSON *record = status_record(STATUS_OK, NULL);
    cJSON_AddStringToObject(record, "verification", bench->fixture->problem.verification);

    bool ok = runner_allocate(runner, bench->runner, &fault);
    bench->runner = runner;
    verifier.ports = ok ? fixture_lend(bench->fixture, runner, &fault) : NULL;
    ok = verifier.ports && verify_once(&verifier, &fault);
    if (ok && request->sample_seconds == 0) {
        add_output_checksum(record, runner);
    } else if (ok) {
        ok = timing_measure(&verifier, station->evictor, request->sample_seconds * 1e3, bench->listener,
                            record, &fault);
        ceilings_annotate(record, &station->ceilings, bench->fixture);
    }
    if (ok)
        return record;
    cJSON_Delete(record);
    bench->is_tainted = fault.kind != ERROR_WRONG || verifier.found_damage;
    return status_record(fault.kind == ERROR_WRONG ? STATUS_WRONG : STATUS_LAUNCH_FAILED, fault.message);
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

    bench->listener("reference");
    if (!prepare(bench, station, request, error)) {
        runner_destroy(runner);
        return NULL;
    }
    double prepared_ms = clock_now_ms();

    bench->listener("verify");
    cJSON *record = run(bench, station, runner, request);
    cJSON *costs = json_member(record, "costs_ms");
    json_add_figure(costs, "compile", compiled_ms - start_ms);
    json_add_figure(costs, "reference", prepared_ms - compiled_ms);
    return record;
}

cJSON *bench_measure(struct bench *bench, const struct request *request, struct error *error)
{
    FAIL_MEMORY(error); /* stands if a record cannot be made */
    struct station *station = find_station(bench, request->device_id, error);
    if (!station)
        return NULL;
    if (!text_equal(device_describe(station->device)->name, request->device_name)) {
        FAIL(error, ERROR_SYSTEM, "%s is no longer the %s; run again", request->device_id,
             request->device_name);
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
