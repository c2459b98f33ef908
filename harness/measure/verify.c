#include "harness/measure/verify.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/digest.h"

enum { GUARD_VALUE = 0x6B, POISON_VALUE = 0xA5 };

static void set_host_guards(const struct host_memory *memory)
{
    memset(memory->data - GUARD_BYTES, GUARD_VALUE, GUARD_BYTES);
    memset(memory->data + memory->size_bytes, GUARD_VALUE, GUARD_BYTES);
}

static void poison(struct verifier *verifier, bool spares_inputs)
{
    const struct runner *runner = verifier->runner;
    const struct plan *plan = runner->plan;
    for (int i = 0; i < plan->buffer_count; i++)
        if (!spares_inputs || plan->buffers[i].input_port == NO_PORT)
            device_fill(runner->device, 0, &runner->buffers[i], 0, runner->buffers[i].size_bytes,
                        POISON_VALUE);
    for (int i = 0; i < plan->footprint.output_count; i++)
        memset(verifier->ports->outputs[i].data, POISON_VALUE, (size_t)plan->footprint.output_bytes[i]);
}

bool verify_prepare(struct verifier *verifier, struct error *error)
{
    const struct runner *runner = verifier->runner;
    const struct plan *plan = runner->plan;
    for (int i = 0; i < plan->buffer_count; i++) {
        const struct buffer *buffer = &runner->buffers[i];
        device_fill(runner->device, 0, buffer, -GUARD_BYTES, GUARD_BYTES, GUARD_VALUE);
        device_fill(runner->device, 0, buffer, buffer->size_bytes, GUARD_BYTES, GUARD_VALUE);
    }
    for (int i = 0; i < plan->footprint.input_count; i++)
        set_host_guards(&verifier->ports->inputs[i]);
    for (int i = 0; i < plan->footprint.output_count; i++)
        set_host_guards(&verifier->ports->outputs[i]);
    poison(verifier, false);
    return device_finish(runner->device, error);
}

bool verify_prepare_resident(struct verifier *verifier, struct error *error)
{
    poison(verifier, true);
    return device_finish(verifier->runner->device, error);
}

bool verify_fetch_resident(struct verifier *verifier, struct error *error)
{
    const struct runner *runner = verifier->runner;
    for (size_t i = 0; i < runner->plan->step_count; i++) {
        const struct step *step = &runner->plan->steps[i];
        if (step->kind == STEP_DOWNLOAD)
            device_download(runner->device, 0, (char *)runner->outputs[step->port] + step->host_offset,
                            &runner->buffers[step->buffer], 0, step->size_bytes);
    }
    return device_finish(runner->device, error);
}

bool verify_answer(struct verifier *verifier, struct error *error)
{
    const struct problem *problem = &verifier->fixture->problem;
    return problem->workload->check(problem, verifier->runner->outputs, error);
}

static bool check_guards(const uint8_t *before, const uint8_t *after, const char *name, struct error *error)
{
    for (int i = 0; i < GUARD_BYTES; i++) {
        if (after[i] != GUARD_VALUE)
            return FAIL(error, ERROR_WRONG, "overrun: it wrote byte %d past the end of the %s buffer", i,
                        name);
        if (before[GUARD_BYTES - 1 - i] != GUARD_VALUE)
            return FAIL(error, ERROR_WRONG, "underrun: it wrote byte %d before the start of the %s buffer",
                        i + 1, name);
    }
    return true;
}

static bool check_device_guards(struct verifier *verifier, int index, struct error *error)
{
    const struct runner *runner = verifier->runner;
    const struct buffer *buffer = &runner->buffers[index];
    uint8_t *before = verifier->window->data, *after = before + GUARD_BYTES;
    device_download(runner->device, 0, before, buffer, -GUARD_BYTES, GUARD_BYTES);
    device_download(runner->device, 0, after, buffer, buffer->size_bytes, GUARD_BYTES);
    return device_finish(runner->device, error) &&
           check_guards(before, after, runner->plan->buffers[index].name, error);
}

static bool is_same(const uint8_t *a, const uint8_t *b, int64_t size_bytes)
{
    enum { PIECE_BYTES = 1 << 20 };
    int differences = 0;
#pragma omp parallel for reduction(+ : differences) if (size_bytes > 16 * PIECE_BYTES)
    for (int64_t start = 0; start < size_bytes; start += PIECE_BYTES)
        differences += memcmp(a + start, b + start, (size_t)min_i64(PIECE_BYTES, size_bytes - start)) != 0;
    return differences == 0;
}

static bool check_device_input(struct verifier *verifier, const struct buffer *buffer, int port,
                               struct error *error)
{
    const struct runner *runner = verifier->runner;
    const struct host_memory *window = verifier->window;
    const uint8_t *original =
        verifier->fixture ? verifier->fixture->problem.inputs[port] : runner->inputs[port];
    for (int64_t start = 0; start < buffer->size_bytes; start += window->size_bytes) {
        int64_t size_bytes = min_i64(window->size_bytes, buffer->size_bytes - start);
        device_download(runner->device, 0, window->data, buffer, start, size_bytes);
        if (!device_finish(runner->device, error))
            return false;
        if (is_same(window->data, original + start, size_bytes))
            continue;
        int64_t at = 0;
        while (window->data[at] == original[start + at])
            at++;
        const char *name = runner->plan->buffers[buffer - runner->buffers].name;
        return FAIL(error, ERROR_WRONG, "it changed byte %" PRId64 " of its input%s%s", start + at,
                    verifier->fixture ? "" : ", the ReadOnly ", verifier->fixture ? "" : name);
    }
    return true;
}

static bool runs_host_code(const struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].kind == STEP_CALL)
            return true;
    return false;
}

static bool check_host_guards(const struct host_memory *memory, const char *name, struct error *error)
{
    return check_guards(memory->data - GUARD_BYTES, memory->data + memory->size_bytes, name, error);
}

static bool check_host(struct verifier *verifier, struct error *error)
{
    const struct plan *plan = verifier->runner->plan;
    for (int i = 0; i < plan->footprint.output_count; i++)
        if (!check_host_guards(&verifier->ports->outputs[i], "host output", error))
            return false;
    for (int i = 0; i < plan->footprint.input_count; i++) {
        const struct host_memory *input = &verifier->ports->inputs[i];
        if (!check_host_guards(input, "host input", error))
            return false;
        if (runs_host_code(plan) &&
            digest_checksum(input->data, (size_t)input->size_bytes) != verifier->fixture->input_checksums[i])
            return FAIL(error, ERROR_WRONG, "it changed its input on the host");
    }
    return true;
}

bool verify_memory(struct verifier *verifier, struct error *error)
{
    const struct runner *runner = verifier->runner;
    bool ok = check_host(verifier, error);
    for (int i = 0; ok && i < runner->plan->buffer_count; i++) {
        int port = runner->plan->buffers[i].input_port;
        ok = check_device_guards(verifier, i, error) &&
             (port == NO_PORT || check_device_input(verifier, &runner->buffers[i], port, error));
    }
    verifier->found_damage = !ok;
    return ok;
}
