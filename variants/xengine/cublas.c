/* The baseline that anyone can write: unpack each channel to an int8 matrix, and let cuBLAS square it. */
#include <pthread.h>

#include "harness/device/toolkit.h"
#include "harness/plan/runner.h"
#include "variants/xengine/plain.h"
#include "variants/xengine/turn.h"

enum { TURNED, PRODUCTS, OUTPUT }; /* the plan's buffers */
enum { SPECTRA_MAX = (1 << 17) - 1, GATHER_THREADS = 256 };

/* From cublas_api.h and library_types.h, so that the build does not need them. */
enum { OP_N = 0, OP_T = 1, TYPE_INT8 = 3, TYPE_INT32 = 10, COMPUTE_INT32 = 72, GEMM_DEFAULT = -1 };
static struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*set_stream)(void *handle, void *stream);
    int (*multiply)(void *handle, int a_op, int b_op, int m, int n, int k, const void *alpha, uint64_t a,
                    int a_type, int a_pitch, long long a_stride, uint64_t b, int b_type, int b_pitch,
                    long long b_stride, const void *beta, uint64_t c, int c_type, int c_pitch,
                    long long c_stride, int batch_count, int compute_type, int algorithm);
} cublas;
static struct error load_failure;

static void load(void)
{
    const struct library_symbol symbols[] = {{"cublasCreate_v2", &cublas.create},
                                             {"cublasDestroy_v2", &cublas.destroy},
                                             {"cublasSetStream_v2", &cublas.set_stream},
                                             {"cublasGemmStridedBatchedEx", &cublas.multiply}};
    toolkit_load("cublas", symbols, COUNT_OF(symbols), &load_failure);
}

static void release(void *state)
{
    void **handle = state;
    if (*handle)
        cublas.destroy(*handle);
}

static bool square(struct runner *runner, void *state, struct error *error)
{
    const struct plan *plan = runner->plan;
    void **handle = state, *stream = device_native_stream(runner->device, 0);
    int rows = (int)plan_value(plan, "pitch"),
        length = (int)round_up(plan_value(plan, "spectra"), turn_stage_spectra(plan));
    uint64_t matrix = runner->buffers[TURNED].address;
    const int32_t one = 1, zero = 0;
    int status = *handle ? 0 : cublas.create(handle);
    if (status == 0)
        status = cublas.set_stream(*handle, stream);
    if (status == 0)
        status = cublas.multiply(*handle, OP_T, OP_N, rows, rows, length, &one, matrix, TYPE_INT8, length,
                                 (long long)rows * length, matrix, TYPE_INT8, length,
                                 (long long)rows * length, &zero, runner->buffers[PRODUCTS].address,
                                 TYPE_INT32, rows, (long long)rows * rows, (int)plan_value(plan, "channels"),
                                 COMPUTE_INT32, GEMM_DEFAULT);
    return status == 0 || FAIL(error, ERROR_SYSTEM, "cuBLAS failed with status %d", status);
}

static bool is_supported(struct plan *plan)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (xengine_integrations(&plan->shape) != 1)
        return plan_decline(plan, "it takes one integration at a time");
    if (plan_value(plan, "spectra") > SPECTRA_MAX)
        return plan_decline(plan, "its 32-bit sums hold under 2^17 spectra");
    pthread_once(&once, load);
    return load_failure.kind == ERROR_NONE || plan_decline(plan, "%s", load_failure.message);
}

static void describe(struct plan *plan)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    if (!xengine_takes_plain_only(plan) || !is_supported(plan))
        return;
    int64_t pitch = round_up(2 * shape.antennas, 16); /* cuBLAS's fast kernels need the alignment */
    plan_define(plan, "pitch", pitch);
    plan_state(plan, sizeof(void *), release);
    plan->is_pinned = true;
    plan_buffer(plan, "turned", shape.channels * pitch * round_up(shape.spectra, turn_stage_spectra(plan)));
    plan_buffer(plan, "products", shape.channels * pitch * pitch * (int64_t)sizeof(int32_t));
    plan_buffer(plan, "output", plan->footprint.output_bytes[0]);

    turn_launch(plan, "kernels/xengine/turn_matrix.cu", plan_copy_in(plan, 0), TURNED, shape.spectra);
    plan_stage(plan, "correlate");
    plan_call(plan, square);
    plan_launch(
        plan, plan_kernel(plan, "kernels/xengine/gather_products.cu", "gather"),
        GRID(divide_up(shape.channels * shape.antennas * shape.antennas, GATHER_THREADS), GATHER_THREADS),
        ARGUMENTS(ARG_BUFFER(PRODUCTS), ARG_BUFFER(OUTPUT)));
    plan_copy_out(plan, 0, OUTPUT);
}

const struct variant xengine_cublas = {
    .workload = &xengine_workload,
    .name = "cublas",
    .idea = "Unpack, then cuBLAS's int8 matrix product",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .parameters = PARAMETERS(&turn_words),
    .describe = describe,
};
