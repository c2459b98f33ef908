#include "harness/measure/ceilings.h"

#include <math.h>

#include "harness/measure/host_probes.h"
#include "harness/measure/samples.h"

static const double SAMPLE_LIMIT_MS = 100, LINK_LIMIT_MS = 250, DUPLEX_LIMIT_MS = 70;

static const int64_t PROBE_BYTES_MAX = 2000ll << 20;

static int64_t block_size(const struct plan *plan)
{
    return plan->device.backend == BACKEND_CPU ? 1 : min_i64(256, plan->device.max_block_threads);
}

static bool read_on_host(struct runner *runner, void *sum, struct error *error)
{
    (void)error;
    *(uint64_t *)sum = host_read(runner->buffers[0].inner, runner->buffers[0].size_bytes);
    return true;
}

static int64_t bounded_bytes(const struct device_info *device, int64_t size_bytes)
{
    return min_i64(min_i64(size_bytes, PROBE_BYTES_MAX),
                   min_i64(device->max_buffer_bytes, device->memory_bytes / 2) / 2);
}

static void describe_read(struct plan *plan, int64_t size_bytes)
{
    enum { VECTOR_BYTES = 16, LOADS = 8 };
    int64_t block_bytes = block_size(plan) * LOADS * VECTOR_BYTES;
    int64_t blocks = bounded_bytes(&plan->device, size_bytes) / block_bytes;
    int data = plan_buffer(plan, "data", blocks * block_bytes);
    if (plan->device.backend == BACKEND_CPU) {
        plan_state(plan, sizeof(uint64_t), NULL);
        plan_call(plan, read_on_host);
        return;
    }
    plan_define(plan, "block_size", block_size(plan));
    plan_define(plan, "loads", LOADS);
    int sink = plan_buffer(plan, "sink", sizeof(uint32_t));
    plan_launch(plan, plan_kernel(plan, "kernels/ceilings/read.cu", "read_all"),
                GRID(blocks, block_size(plan)), ARGUMENTS(ARG_BUFFER(data), ARG_BUFFER(sink)));
}

static void describe_eviction(struct plan *plan)
{
    describe_read(plan, max_i64(2 * plan->device.cache_bytes, 8 << 20));
}

static void describe_memory(struct plan *plan)
{
    describe_read(plan, PROBE_BYTES_MAX);
}

static void describe_copy(struct plan *plan)
{
    enum { VECTOR_BYTES = 16, LOADS = 2 };
    int64_t block_bytes = block_size(plan) * LOADS * VECTOR_BYTES,
            blocks = min_i64(1ll << 30, plan->device.memory_bytes / 8) / block_bytes;
    int from = plan_buffer(plan, "from", blocks * block_bytes),
        to = plan_buffer(plan, "to", blocks * block_bytes);
    plan_define(plan, "block_size", block_size(plan));
    plan_define(plan, "loads", LOADS);
    plan_launch(plan, plan_kernel(plan, "kernels/ceilings/copy.cu", "copy_all"),
                GRID(blocks, block_size(plan)), ARGUMENTS(ARG_BUFFER(from), ARG_BUFFER(to)));
}

static void describe_delay(struct plan *plan)
{
    enum { ROUNDS = 1 << 14 }; /* of 4 cycles or more */
    if (!plan->device.is_gpu)
        return;
    int sink = plan_buffer(plan, "sink", sizeof(float));
    plan_launch(plan, plan_kernel(plan, "kernels/ceilings/delay.cu", "delay"), GRID(1, 1),
                ARGUMENTS(ARG_BUFFER(sink), ARG_I32(ROUNDS)));
}

static void describe_launch(struct plan *plan)
{
    plan_launch(plan, plan_kernel(plan, "kernels/ceilings/empty.cu", "empty"), GRID(1, 1), NULL, 0);
}

struct arithmetic {
    const char *instruction, *path;
    double operations_a_thread; /* in one round */
};

/* The fastest int8 instruction that the card has and its compiler knows. */
static struct arithmetic arithmetic_of(const struct device_info *card)
{
    if (card->cuda_arch == 90 && !card->lacks_sm_90a)
        return (struct arithmetic){"wgmma.m64n128k32", "kernels/ceilings/int8_wgmma.cu",
                                   4 * 2.0 * 64 * 128 * 32 / 128};
    if (card->cuda_arch >= 80)
        return (struct arithmetic){"mma.m16n8k32", "kernels/ceilings/int8_mma.cu",
                                   8 * 2.0 * 16 * 8 * 32 / 32};
    if (card->cuda_arch >= 75)
        return (struct arithmetic){"mma.m8n8k16", "kernels/ceilings/int8_mma_turing.cu",
                                   8 * 2.0 * 8 * 8 * 16 / 32};
    return (struct arithmetic){card->cuda_arch >= 61 ? "dp4a" : "mad", "kernels/ceilings/int8_dot.cu",
                               8 * 2.0 * 4};
}

static void describe_arithmetic(struct plan *plan)
{
    struct arithmetic method = arithmetic_of(&plan->device);
    int64_t blocks = 8 * plan->device.compute_units, rounds = 512;
    plan->footprint.int8_operations =
        (double)(blocks * block_size(plan) * rounds) * method.operations_a_thread;
    int sink = plan_buffer(plan, "sink", sizeof(uint32_t));
    plan_launch(plan, plan_kernel(plan, method.path, "multiply"), GRID(blocks, block_size(plan)),
                ARGUMENTS(ARG_BUFFER(sink), ARG_I32(rounds)));
}

static bool multiply_on_host(struct runner *runner, void *is_double, struct error *error)
{
    (void)error;
    struct footprint *footprint = &runner->plan->footprint;
    footprint->operations = host_multiply(runner->plan->device.compute_units, *(bool *)is_double);
    return true;
}

/* An OpenCL device that is no GPU is the host, and has its ceiling. */
static void describe_floats(struct plan *plan, bool is_double)
{
    enum { CHAINS = 8 };
    if (!plan->device.is_gpu) {
        bool *state = plan_state(plan, sizeof *state, NULL);
        if (state)
            *state = is_double;
        plan->is_streamed = true; /* for the host's clock */
        plan_call(plan, multiply_on_host);
        return;
    }
    int64_t blocks = 24 * plan->device.compute_units, rounds = is_double ? 2048 : 8192;
    plan->footprint.operations = 2.0 * CHAINS * (double)(blocks * block_size(plan) * rounds);
    plan_define(plan, "block_size", block_size(plan));
    plan_define(plan, "chains", CHAINS);
    plan_define(plan, "bits", is_double ? 64 : 32);
    int sink = plan_buffer(plan, "sink", sizeof(double));
    plan_launch(plan, plan_kernel(plan, "kernels/ceilings/fma.cu", "multiply"),
                GRID(blocks, block_size(plan)), ARGUMENTS(ARG_BUFFER(sink), ARG_I32(rounds)));
}

static void describe_fp32(struct plan *plan)
{
    describe_floats(plan, false);
}

static void describe_fp64(struct plan *plan)
{
    describe_floats(plan, true);
}

/* Allocated and written, because untouched pages of host memory all read as one page of zeros. */
static struct runner *make_runner(struct device *device, struct plan *plan, struct error *error)
{
    struct runner *runner = runner_create(device, plan, error);
    if (runner && runner_allocate(runner, NULL, error)) {
        for (int i = 0; i < plan->buffer_count; i++)
            device_fill(device, 0, &runner->buffers[i], 0, runner->buffers[i].size_bytes, 0x35);
        if (device_finish(device, error))
            return runner;
    }
    runner_destroy(runner);
    return NULL;
}

static struct runner *make_probe(struct device *device, void (*describe)(struct plan *), struct error *error)
{
    struct plan *plan = plan_create(device_describe(device), error);
    if (!plan)
        return NULL;
    describe(plan);
    return make_runner(device, plan, error);
}

static bool time_runner(struct runner *runner, double limit_ms, double *median_ms, struct error *error)
{
    struct samples samples;
    if (!runner_run(runner, (struct run_mode){0}, NULL, error) ||
        !samples_take(&samples, runner, (struct run_mode){0}, (struct sampling){.limit_ms = limit_ms}, error))
        return false;
    *median_ms = samples_summarise(&samples).median_ms;
    return true;
}

struct probe_result {
    double ms, bytes, operations;
};

static bool probe(struct device *device, void (*describe)(struct plan *), struct probe_result *result,
                  struct error *error)
{
    struct runner *runner = make_probe(device, describe, error);
    bool ok = runner && time_runner(runner, SAMPLE_LIMIT_MS, &result->ms, error);
    if (ok) {
        result->bytes = (double)runner->plan->buffers[0].size_bytes;
        result->operations = runner->plan->footprint.int8_operations + runner->plan->footprint.operations;
    }
    runner_destroy(runner);
    return ok;
}

struct runner *ceilings_create_evictor(struct device *device, struct error *error)
{
    return make_probe(device, describe_eviction, error);
}

struct runner *ceilings_create_delay(struct device *device, struct error *error)
{
    return make_probe(device, describe_delay, error);
}

/* An OpenCL device that is no GPU has the host's ceiling, as for floating point. */
static bool measure_memory(struct device *device, double *gbs, struct error *error)
{
    const struct device_info *info = device_describe(device);
    if (!info->is_gpu)
        return host_memory_rate(bounded_bytes(info, 4 * info->cache_bytes), SAMPLE_LIMIT_MS, gbs, error);
    struct probe_result memory;
    if (!probe(device, describe_memory, &memory, error))
        return false;
    *gbs = memory.bytes / memory.ms * 1e-6;
    return true;
}

static bool measure_usual(struct ceilings *ceilings, struct device *device, struct error *error)
{
    double memory_gbs;
    struct probe_result copy = {.ms = NAN}, arithmetic = {.ms = NAN}, launch = {.ms = NAN};
    enum backend backend = device_describe(device)->backend;
    /* OpenCL C cannot name a device's fastest int8 instruction, so no rate measured in it is a ceiling. */
    if (!measure_memory(device, &memory_gbs, error) ||
        (device_describe(device)->is_gpu && !probe(device, describe_copy, &copy, error)) ||
        (backend == BACKEND_CUDA && !probe(device, describe_arithmetic, &arithmetic, error)) ||
        (backend != BACKEND_CPU && !probe(device, describe_launch, &launch, error)))
        return false;
    *ceilings = (struct ceilings){.is_measured = true,
                                  .fp32_tflops = NAN,
                                  .fp64_tflops = NAN,
                                  .memory_gbs = memory_gbs,
                                  .copy_gbs = copy.bytes / copy.ms * 1e-6,
                                  .int8_tops = arithmetic.operations / arithmetic.ms * 1e-9,
                                  .launch_ms = launch.ms};
    if (backend == BACKEND_CUDA)
        ceilings->int8_instruction = arithmetic_of(device_describe(device)).instruction;
    return true;
}

static bool measure_floats(struct ceilings *ceilings, struct device *device, struct error *error)
{
    struct probe_result fp32, fp64 = {.ms = NAN};
    if (!probe(device, describe_fp32, &fp32, error) ||
        (device_describe(device)->has_double && !probe(device, describe_fp64, &fp64, error)))
        return false;
    ceilings->fp32_tflops = fp32.operations / fp32.ms * 1e-9;
    ceilings->fp64_tflops = fp64.operations / fp64.ms * 1e-9;
    return true;
}

bool ceilings_measure(struct ceilings *ceilings, struct device *device, enum operation_type type,
                      struct error *error)
{
    if ((ceilings->is_measured || measure_usual(ceilings, device, error)) &&
        (type < OPERATIONS_FP32 || !isnan(ceilings->fp32_tflops) || measure_floats(ceilings, device, error)))
        return true;
    error_prefix(error, "cannot measure the ceilings of %s", device_describe(device)->id);
    return false;
}

struct plan *ceilings_plan(const struct device_info *device, struct error *error)
{
    struct plan *plan = plan_create(device, error);
    if (!plan)
        return NULL;
    describe_memory(plan);
    describe_copy(plan);
    describe_arithmetic(plan);
    describe_fp32(plan);
    describe_fp64(plan);
    describe_delay(plan);
    describe_launch(plan);
    return plan;
}

static void describe_link(struct plan *plan)
{
    const struct footprint *footprint = &plan->footprint;
    int64_t piece_bytes = min_i64(1 << 30, plan->device.max_buffer_bytes / 2), largest_bytes = 0;
    if (footprint->transfer_bytes)
        piece_bytes = min_i64(piece_bytes, footprint->transfer_bytes);
    for (int port = 0; port < footprint->input_count; port++)
        largest_bytes = max_i64(largest_bytes, footprint->input_bytes[port]);
    int buffer = plan_buffer(plan, "piece", min_i64(piece_bytes, largest_bytes));
    plan->is_pinned = true;
    for (int port = 0; port < footprint->input_count; port++)
        for (int64_t start = 0; start < footprint->input_bytes[port]; start += piece_bytes)
            plan_upload(plan, buffer, port, start,
                        min_i64(piece_bytes, footprint->input_bytes[port] - start));
}

static void describe_duplex(struct plan *plan)
{
    const struct footprint *footprint = &plan->footprint;
    plan->is_pinned = plan->is_streamed = true;
    for (int port = 0; port < footprint->input_count; port++)
        plan_copy_in(plan, port);
    plan->stream = 1;
    for (int port = 0; port < footprint->output_count; port++)
        plan_copy_out(plan, port, plan_buffer(plan, "output", footprint->output_bytes[port]));
}

static bool time_copies(struct fixture *fixture, struct device *device, void (*describe)(struct plan *),
                        double *median_ms, struct error *error)
{
    struct plan *plan = plan_create(device_describe(device), error);
    if (!plan)
        return false;
    plan->footprint = fixture->problem.footprint;
    describe(plan);
    struct runner *runner = make_runner(device, plan, error);
    bool ok =
        runner && fixture_lend(fixture, runner, error) &&
        time_runner(runner, plan->footprint.is_duplex ? DUPLEX_LIMIT_MS : LINK_LIMIT_MS, median_ms, error);
    runner_destroy(runner);
    return ok;
}

bool ceilings_measure_link(struct fixture *fixture, struct device *device, struct error *error)
{
    const struct footprint *footprint = &fixture->problem.footprint;
    if (fixture->link_device == device)
        return true;
    fixture->link_device = NULL;
    fixture->link_ms = fixture->duplex_ms = NAN;
    if (device_describe(device)->backend == BACKEND_CPU)
        return true;
    if ((footprint_input_bytes(footprint) > 0 &&
         !time_copies(fixture, device, describe_link, &fixture->link_ms, error)) ||
        (footprint->is_duplex && !time_copies(fixture, device, describe_duplex, &fixture->duplex_ms, error)))
        return false;
    fixture->link_device = device;
    return true;
}

/* The least time that one ceiling allows. */
struct floor {
    const char *name;
    double ms;
};

static void add_share(cJSON *record, const char *time_key, const char *bound_key, const char *share_key,
                      const struct floor *floors, size_t count)
{
    struct floor binding = {NULL, 0};
    for (size_t i = 0; i < count; i++)
        if (floors[i].ms > binding.ms)
            binding = floors[i];
    if (!binding.name || !json_member(record, time_key))
        return;
    cJSON_AddStringToObject(record, bound_key, binding.name);
    json_add_figure(record, share_key, binding.ms / json_number(record, time_key));
}

void ceilings_annotate(cJSON *record, const struct ceilings *ceilings, struct work work)
{
    const double tera_rates[OPERATION_TYPES] = {NAN, ceilings->int8_tops, ceilings->fp32_tflops,
                                                ceilings->fp64_tflops};
    cJSON *figures = cJSON_AddObjectToObject(record, "ceilings");
    json_add_figure(figures, "link_ms", work.link_ms);
    json_add_figure(figures, "link_gbs", work.link_bytes / work.link_ms * 1e-6);
    json_add_figure(figures, "duplex_ms", work.duplex_ms);
    json_add_figure(figures, "memory_gbs", ceilings->memory_gbs);
    json_add_figure(figures, "copy_gbs", ceilings->copy_gbs);
    json_add_figure(figures, "int8_tops", ceilings->int8_tops);
    if (ceilings->int8_instruction)
        cJSON_AddStringToObject(figures, "int8_instruction", ceilings->int8_instruction);
    json_add_figure(figures, "fp32_tflops", ceilings->fp32_tflops);
    json_add_figure(figures, "fp64_tflops", ceilings->fp64_tflops);
    json_add_figure(figures, "launch_ms", ceilings->launch_ms);
    if (work.bytes > 0)
        cJSON_AddNumberToObject(record, "bytes", work.bytes);
    if (work.operations > 0) {
        cJSON_AddNumberToObject(record, "operations", work.operations);
        cJSON_AddStringToObject(record, "operation_type", OPERATION_TYPE_NAMES[work.type]);
    }

    const struct floor floors[] = {
        {"link", work.link_ms},
        {"memory", (work.bytes - work.cached_bytes) / ceilings->memory_gbs * 1e-6},
        {"arithmetic", work.operations / tera_rates[work.type] * 1e-9},
        {"launch", ceilings->launch_ms},
    };
    add_share(record, "median_ms", "bound", "share", floors, COUNT_OF(floors));
    add_share(record, "resident_ms", "resident_bound", "resident_share", floors + 1, COUNT_OF(floors) - 1);
}
