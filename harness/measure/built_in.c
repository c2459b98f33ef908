/* Verifies and times a built-in variant: its pipeline, and its kernels on resident data. The last run of each
 * kind is checked again, so a variant that is right only the first time is wrong. */
#include "harness/base/digest.h"
#include "harness/measure/timing.h"

static bool fits(const struct measurement *measurement)
{
    return fixture_matches(measurement->problem, &measurement->request->point);
}

static bool prepare(struct measurement *measurement, struct error *error)
{
    struct open_device *on = measurement->on;
    if (!measurement->problem)
        measurement->problem = fixture_create(on->device, &measurement->request->point, error);
    if (!measurement->problem || measurement->request->sample_seconds == 0)
        return measurement->problem != NULL;
    measurement->listener("ceilings");
    const struct fixture *fixture = measurement->problem;
    return ceilings_measure(&on->ceilings, on->device, fixture->problem.footprint.operation_type, error) &&
           ceilings_measure_link(measurement->problem, on->device, error);
}

static void release(void *fixture)
{
    fixture_destroy(fixture);
}

/* On the host the pipeline is resident already, so it is the one that starts with a cold cache. */
static struct run_mode mode_of(const struct measurement *measurement, bool is_resident)
{
    const struct plan *plan = measurement->verifier.runner->plan;
    bool is_host = plan->device.backend == BACKEND_CPU;
    bool is_prepared = is_host ? !plan->is_warm || measurement->request->method.cache : is_resident;
    return (struct run_mode){.is_resident = is_resident && !is_host,
                             .evictor = is_prepared ? measurement->evictor : NULL};
}

static bool verify(struct measurement *measurement, bool is_resident, struct error *error)
{
    struct verifier *verifier = &measurement->verifier;
    struct runner *runner = verifier->runner;
    measurement->mode = mode_of(measurement, is_resident);
    if (measurement->mode.is_resident && runner->plan->is_streamed)
        return FAIL(error, ERROR_INPUT,
                    "it overlaps copies with kernels, so has no resident time; leave out --resident");
    measurement->listener("verify");
    measurement->checked_launches++;
    verifier->fixture = measurement->problem;
    verifier->ports = fixture_lend(verifier->fixture, runner, error);
    return verifier->ports && verify_prepare(verifier, error) &&
           runner_run(runner, (struct run_mode){0}, NULL, error) && verify_memory(verifier, error) &&
           verify_answer(verifier, error) &&
           (!measurement->mode.is_resident ||
            (verify_prepare_resident(verifier, error) &&
             runner_run(runner, measurement->mode, &(struct run_times){0}, error) &&
             verify_fetch_resident(verifier, error) && verify_answer(verifier, error)));
}

static bool check_again(struct verifier *verifier, const char *when, struct error *error)
{
    if (verify_answer(verifier, error))
        return true;
    error_prefix(error, "%s", when);
    return false;
}

static struct work work_of(const struct measurement *measurement)
{
    const struct fixture *fixture = measurement->problem;
    const struct footprint *footprint = &fixture->problem.footprint;
    double input_bytes = (double)footprint_input_bytes(footprint);
    bool is_int8 = footprint->int8_operations > 0;
    return (struct work){
        .bytes = input_bytes + (double)(footprint_output_bytes(footprint) - fixture->problem.unwritten_bytes),
        .cached_bytes = timing_cached_bytes(measurement),
        .operations = is_int8 ? footprint->int8_operations : footprint->operations,
        .type = is_int8 ? OPERATIONS_INT8 : footprint->operation_type,
        .link_bytes = input_bytes,
        .link_ms = fixture->link_ms,
        .duplex_ms = fixture->duplex_ms};
}

static bool time_both(struct measurement *measurement, struct error *error)
{
    struct verifier *verifier = &measurement->verifier;
    const struct plan *plan = verifier->runner->plan;
    struct run_mode resident = mode_of(measurement, true);
    cJSON *record = measurement->record;
    if (!timing_warm_up(measurement, (struct run_mode){0}, error) ||
        !timing_sample_stages(measurement, measurement->mode, error) ||
        !check_again(verifier, "when repeated", error))
        return false;
    if (resident.is_resident && !plan->is_streamed &&
        (!verify_prepare_resident(verifier, error) || !timing_sample_stages(measurement, resident, error) ||
         !verify_fetch_resident(verifier, error) || !check_again(verifier, "when resident", error)))
        return false;

    const struct footprint *footprint = &plan->footprint;
    json_add_figure(record, "rate", footprint->items / json_number(record, "median_ms") * 1e3);
    cJSON_AddNumberToObject(record, "items", footprint->items);
    cJSON_AddNumberToObject(record, "input_bytes", (double)footprint_input_bytes(footprint));
    cJSON_AddNumberToObject(record, "output_bytes", (double)footprint_output_bytes(footprint));
    bool ok = timing_finish(measurement, (struct run_mode){0}, error) && verify_memory(verifier, error);
    ceilings_annotate(record, &measurement->on->ceilings, work_of(measurement));
    return ok;
}

static bool measure(struct measurement *measurement, struct error *error)
{
    const struct problem *problem = &((const struct fixture *)measurement->problem)->problem;
    void *const *outputs = measurement->verifier.runner->outputs;
    cJSON_AddStringToObject(measurement->record, "verification", problem->verification);
    do
        if (!verify(measurement, false, error))
            return false;
    while (measurement->checked_launches < measurement->request->checked_launches);
    if (problem->workload->relative_error)
        json_add_figure(measurement->record, "relative_error",
                        problem->workload->relative_error(problem, outputs));
    if (measurement->request->sample_seconds > 0)
        return time_both(measurement, error);
    uint64_t sums[PORTS_MAX] = {0};
    for (int i = 0; i < problem->footprint.output_count; i++)
        sums[i] = digest_checksum(outputs[i], (size_t)problem->footprint.output_bytes[i]);
    cJSON_AddStringToObject(measurement->record, "output_checksum", digest_of(sums, sizeof sums).text);
    return true;
}

const struct protocol built_in_protocol = {fits, prepare, release, verify, measure};
