#include "harness/measure/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/digest.h"
#include "harness/base/text.h"

static void release_ports(struct host_ports *ports)
{
    for (int i = 0; ports->device && i < PORTS_MAX; i++) {
        device_free_host(ports->device, &ports->inputs[i]);
        device_free_host(ports->device, &ports->outputs[i]);
    }
    ports->device = NULL;
}

static bool allocate_ports(struct host_ports *ports, struct device *device, const struct footprint *footprint,
                           bool is_pinned, struct error *error)
{
    release_ports(ports);
    ports->device = device;
    bool ok = true;
    for (int i = 0; ok && i < footprint->input_count; i++)
        ok = device_allocate_host(device, footprint->input_bytes[i], is_pinned, &ports->inputs[i], error);
    for (int i = 0; ok && i < footprint->output_count; i++)
        ok = device_allocate_host(device, footprint->output_bytes[i], is_pinned, &ports->outputs[i], error);
    if (!ok)
        release_ports(ports);
    return ok;
}

static bool pose_and_solve(struct fixture *fixture, struct device *device, struct error *error)
{
    struct problem *problem = &fixture->problem;
    const struct footprint *footprint = &problem->footprint;
    if (!problem->workload->measure(&problem->shape, &problem->footprint, error) ||
        !allocate_ports(&fixture->pageable, device, footprint, false, error))
        return false;
    for (int i = 0; i < footprint->input_count; i++)
        problem->inputs[i] = fixture->pageable.inputs[i].data;
    problem->workload->generate(problem);
    for (int i = 0; i < footprint->input_count; i++)
        fixture->input_checksums[i] = digest_checksum(problem->inputs[i], (size_t)footprint->input_bytes[i]);
    return problem->workload->expect(problem, error);
}

struct fixture *fixture_create(struct device *device, const struct point *point, struct error *error)
{
    struct fixture *fixture = allocate(1, sizeof *fixture, error);
    if (!fixture)
        return NULL;
    fixture->problem = (struct problem){.workload = point->variant->workload,
                                        .shape = point->shape,
                                        .pattern = point->pattern,
                                        .seed = point->seed};
    if (pose_and_solve(fixture, device, error))
        return fixture;
    fixture_destroy(fixture);
    return NULL;
}

void fixture_destroy(struct fixture *fixture)
{
    if (!fixture)
        return;
    release_ports(&fixture->pageable);
    release_ports(&fixture->pinned);
    free(fixture->problem.expected);
    free(fixture);
}

bool fixture_matches(const struct fixture *fixture, const struct point *point)
{
    const struct problem *problem = &fixture->problem;
    return problem->workload == point->variant->workload && values_equal(&problem->shape, &point->shape) &&
           problem->pattern == point->pattern && problem->seed == point->seed;
}

struct host_ports *fixture_lend(struct fixture *fixture, struct runner *runner, struct error *error)
{
    const struct footprint *footprint = &fixture->problem.footprint;
    struct host_ports *ports = runner->plan->is_pinned ? &fixture->pinned : &fixture->pageable;
    if (runner->plan->is_pinned && ports->device != runner->device) {
        if (!allocate_ports(ports, runner->device, footprint, true, error))
            return NULL;
        for (int i = 0; i < footprint->input_count; i++)
            memcpy(ports->inputs[i].data, fixture->problem.inputs[i], (size_t)footprint->input_bytes[i]);
    }
    for (int i = 0; i < PORTS_MAX; i++) {
        runner->inputs[i] = ports->inputs[i].data;
        runner->outputs[i] = ports->outputs[i].data;
    }
    return ports;
}

bool fixture_check_size(const struct workload *workload, const struct values *shape, struct error *error)
{
    struct footprint footprint = {0};
    if (!workload->measure(shape, &footprint, error))
        return false;
    /* Pageable and pinned copies of everything, and the expected output. */
    double needed_bytes =
        2.0 * (double)footprint_input_bytes(&footprint) + 3.0 * (double)footprint_output_bytes(&footprint);
    double host_bytes = (double)host_memory_bytes();
    if (needed_bytes <= host_bytes)
        return true;
    return FAIL(error, ERROR_INPUT,
                "%s is too large: it needs %s of host memory and there is %s; use a smaller size",
                values_describe(shape).text, text_bytes(needed_bytes).text, text_bytes(host_bytes).text);
}
