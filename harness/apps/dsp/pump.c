#include "harness/apps/dsp/pump.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "harness/base/files.h"
#include "harness/base/output.h"
#include "harness/base/random.h"
#include "harness/base/text.h"

enum { PUSHES_MIN = 5, PUSHES_MAX = 200, WARM_UP_PUSHES = 2, TIME_LIMIT_MS = 1000 };

struct pump {
    struct chain *chain;
    int64_t buffer_samples;
    struct device *device;
    struct host_memory memories[2 * CHAIN_PORTS_MAX];
    void *inputs[CHAIN_PORTS_MAX], *outputs[CHAIN_PORTS_MAX];
    int64_t output_counts[CHAIN_PORTS_MAX];
};

static int64_t bytes_of(const struct chain *chain, int wire)
{
    return sample_bytes(chain->wires[wire].type);
}

static bool pump_open(struct pump *pump, struct chain *chain, int64_t buffer_samples, struct error *error)
{
    *pump =
        (struct pump){.chain = chain, .buffer_samples = buffer_samples, .device = chain_main_device(chain)};
    for (int i = 0; i < chain->input_count + chain->output_count; i++) {
        int output = i - chain->input_count, wire = output < 0 ? chain->inputs[i] : chain->outputs[output];
        if (!device_allocate_host(pump->device, (pump->buffer_samples + chain->slack) * bytes_of(chain, wire),
                                  true, &pump->memories[i], error))
            return false;
        *(output < 0 ? &pump->inputs[i] : &pump->outputs[output]) = pump->memories[i].data;
    }
    return true;
}

static void pump_close(struct pump *pump)
{
    for (size_t i = 0; i < COUNT_OF(pump->memories); i++)
        device_free_host(pump->device, &pump->memories[i]);
}

static bool push(struct pump *pump, int64_t count, bool is_last, struct error *error)
{
    return chain_push(pump->chain, (const void *const *)pump->inputs, count, is_last, pump->outputs,
                      pump->output_counts, error);
}

/* Fills the inputs; a short count is the end. */
static bool read_buffers(struct pump *pump, FILE *const files[], const char *const paths[], int64_t done,
                         int64_t *count, struct error *error)
{
    const struct chain *chain = pump->chain;
    *count = min_i64(pump->buffer_samples, chain_remaining(chain));
    for (int i = 0; i < chain->input_count; i++) {
        int64_t each = bytes_of(chain, chain->inputs[i]);
        int64_t got = (int64_t)fread(pump->inputs[i], 1, (size_t)(pump->buffer_samples * each), files[i]);
        if (ferror(files[i]))
            return FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", paths[i], strerror(errno));
        if (got % each != 0)
            return FAIL(error, ERROR_INPUT,
                        "%s ends in a partial sample: %s bytes are no multiple of %d; check its type (%s)",
                        paths[i], text_count(done * each + got).text, (int)each,
                        sample_type_name(chain->wires[chain->inputs[i]].type));
        if (i > 0 && got / each != *count)
            return FAIL(
                error, ERROR_INPUT,
                "the inputs differ in length: %s ends after %s samples, before %s; cut them to one length",
                paths[got / each < *count ? i : 0], text_count(done + min_i64(got / each, *count)).text,
                paths[got / each < *count ? 0 : i]);
        *count = got / each;
    }
    return true;
}

static bool stream(struct pump *pump, FILE *const inputs[], const char *const input_paths[],
                   const struct output outputs[], const char *const output_paths[], int64_t *done,
                   struct error *error)
{
    const struct chain *chain = pump->chain;
    for (int64_t count = pump->buffer_samples; count == pump->buffer_samples; *done += count) {
        if (!read_buffers(pump, inputs, input_paths, *done, &count, error) ||
            !push(pump, count, count < pump->buffer_samples, error))
            return false;
        for (int i = 0; i < chain->output_count; i++) {
            FILE *file = outputs[i].file;
            size_t size_bytes = (size_t)(pump->output_counts[i] * bytes_of(chain, chain->outputs[i]));
            if (fwrite(pump->outputs[i], 1, size_bytes, file) != size_bytes || fflush(file) != 0)
                return FAIL(error, ERROR_SYSTEM, "cannot write %s: %s", output_paths[i], strerror(errno));
        }
    }
    return true;
}

static bool check_paths(const struct chain *chain, const char *const inputs[], struct error *error)
{
    for (int i = 0; i < chain->input_count; i++)
        for (int j = 0; j < i; j++)
            if (text_equal(inputs[i], "-") && text_equal(inputs[j], "-"))
                return FAIL(error, ERROR_INPUT, "standard input is given twice; use a named pipe for one");
    return true;
}

bool pump_files(struct chain *chain, int64_t buffer_samples, const char *const input_paths[],
                const char *const output_paths[], int64_t *sample_count, struct error *error)
{
    struct pump pump;
    FILE *inputs[CHAIN_PORTS_MAX] = {0};
    struct output outputs[CHAIN_PORTS_MAX] = {0};
    int input_count = chain->input_count, output_count = chain->output_count;
    bool ok = pump_open(&pump, chain, buffer_samples, error) && check_paths(chain, input_paths, error);
    for (int i = 0; ok && i < input_count; i++)
        ok = (inputs[i] = file_open(input_paths[i], error)) != NULL;
    for (int i = 0; ok && i < output_count; i++)
        ok = output_open(&outputs[i], output_paths[i], error);
    *sample_count = 0;
    ok = ok && stream(&pump, inputs, input_paths, outputs, output_paths, sample_count, error);
    for (int i = 0; i < output_count; i++) {
        ok = ok && output_commit(&outputs[i], error);
        output_discard(&outputs[i]);
    }
    for (int i = 0; i < input_count && inputs[i]; i++)
        file_close(inputs[i]);
    pump_close(&pump);
    return ok;
}

static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* The kernels have pushes of their own, because waiting for each would lengthen the whole. */
static bool time_pushes(struct pump *pump, struct pump_times *times, struct error *error)
{
    struct chain *chain = pump->chain;
    double whole_ms[PUSHES_MAX], kernel_ms[PUSHES_MAX];
    for (int n = 0; n < WARM_UP_PUSHES; n++)
        if (!push(pump, pump->buffer_samples, false, error))
            return false;
    double deadline_ms = clock_now_ms() + TIME_LIMIT_MS;
    int count = 0;
    for (; count < PUSHES_MIN || (count < PUSHES_MAX && clock_now_ms() < deadline_ms); count++) {
        double start_ms = clock_now_ms();
        chain->is_timed = false;
        bool ok = push(pump, pump->buffer_samples, false, error);
        whole_ms[count] = clock_now_ms() - start_ms;
        chain->is_timed = true;
        if (!ok || !push(pump, pump->buffer_samples, false, error))
            return false;
        kernel_ms[count] = chain->kernel_ms;
    }
    *times = (struct pump_times){median(whole_ms, count), median(kernel_ms, count), count};
    return true;
}

bool pump_time(struct chain *chain, int64_t buffer_samples, struct pump_times *times, struct error *error)
{
    for (int i = 0; i < chain->link_count; i++) {
        struct link *link = chain->links[i];
        if (link->stage.block->family == FAMILY_TAPS)
            return FAIL(error, ERROR_INPUT, "%s only designs taps; time a filter with design= instead",
                        link->stage.block->name);
        if (link->stage.granule > buffer_samples)
            return FAIL(error, ERROR_INPUT, "%s takes %s samples at a time; give a --buffer of at least that",
                        link->stage.block->name, text_count(link->stage.granule).text);
        link->length = link->length == ENDLESS ? ENDLESS : INT64_MAX;
    }
    struct pump pump;
    bool ok = pump_open(&pump, chain, buffer_samples, error);
    for (int i = 0; ok && i < chain->input_count; i++) {
        float *noise = pump.inputs[i];
        for (int64_t n = 0; n < pump.memories[i].size_bytes / 4; n++)
            noise[n] = (float)((random_at((uint64_t)i, (uint64_t)n) >> 40) + 1) / (1 << 24);
    }
    ok = ok && time_pushes(&pump, times, error);
    pump_close(&pump);
    return ok;
}
