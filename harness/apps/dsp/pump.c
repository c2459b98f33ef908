#include "harness/apps/dsp/pump.h"

#include <stdlib.h>

#include "harness/base/clock.h"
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
static bool read_buffers(struct pump *pump, struct signal_reader readers[], int64_t done, int64_t *count,
                         struct error *error)
{
    *count = min_i64(pump->buffer_samples, chain_remaining(pump->chain));
    for (int i = 0; i < pump->chain->input_count; i++) {
        int64_t got;
        if (!signal_read(&readers[i], pump->inputs[i], pump->buffer_samples, &got, error))
            return false;
        if (i > 0 && got != *count)
            return FAIL(
                error, ERROR_INPUT,
                "the inputs differ in length: %s ends after %s samples, before %s; cut them to one length",
                readers[got < *count ? i : 0].path, text_count(done + min_i64(got, *count)).text,
                readers[got < *count ? 0 : i].path);
        *count = got;
    }
    return true;
}

static bool write_buffers(const struct pump *pump, const struct output outputs[], struct error *error)
{
    for (int i = 0; i < pump->chain->output_count; i++) {
        size_t size_bytes = (size_t)(pump->output_counts[i] * bytes_of(pump->chain, pump->chain->outputs[i]));
        if (fwrite(pump->outputs[i], 1, size_bytes, outputs[i].file) != size_bytes ||
            fflush(outputs[i].file) != 0)
            return output_blame(&outputs[i], error);
    }
    return true;
}

bool pump_files(struct chain *chain, int64_t buffer_samples, struct files *files, int64_t *sample_count,
                struct error *error)
{
    struct pump pump;
    bool ok = pump_open(&pump, chain, buffer_samples, error);
    *sample_count = 0;
    for (int64_t count = buffer_samples; ok && count == buffer_samples; *sample_count += count)
        ok = read_buffers(&pump, files->inputs, *sample_count, &count, error) &&
             push(&pump, count, count < buffer_samples, error) && write_buffers(&pump, files->outputs, error);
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
