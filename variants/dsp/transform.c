#include "variants/dsp/transform.h"

#include <pthread.h>
#include <stdlib.h>

#include "harness/base/library.h"
#include "reference/dft.h"

/* From cufft.h and fftw3.h, so that the build needs neither. */
enum { CUFFT_C2C = 0x29, FFTW_MEASURE = 0, FFTW_ESTIMATE = 1 << 6 };
static struct {
    int (*plan)(int *handle, int size, int type, int batch);
    int (*destroy)(int handle);
    int (*set_stream)(int handle, void *stream);
    int (*execute)(int handle, uint64_t in, uint64_t out, int sign);
    struct error failure;
} cufft;
static struct {
    void *(*plan)(int size, cf *in, cf *out, int sign, unsigned flags);
    void (*destroy)(void *plan);
    void (*execute)(void *plan, cf *in, cf *out);
    struct error failure;
} fftw;
static pthread_mutex_t fftw_planner = PTHREAD_MUTEX_INITIALIZER;

enum { BATCH_BITS = 31, ALIGNMENT = 64, RADIX_MAX = 1 << 16 };

struct transform {
    int64_t size;
    int sign;

    /* A cuFFT plan is for one batch. Any count is a sum of these, of 2^n frames each. */
    bool uses_cufft, has_plan[BATCH_BITS];
    int plans[BATCH_BITS];

    void *fftw_plan;
    cf *spaces;
    double complex *roots, *exact_spaces; /* without FFTW */
};

static void load_cufft(void)
{
    static const char in_toolkit[] = CUDA_LIBRARY_DIRECTORY "/libcufft.so";
    static const char *const names[] = {"libcufft.so", "libcufft.so.12", "libcufft.so.11", in_toolkit, NULL};
    const struct library_symbol symbols[] = {{"cufftPlan1d", &cufft.plan},
                                             {"cufftDestroy", &cufft.destroy},
                                             {"cufftSetStream", &cufft.set_stream},
                                             {"cufftExecC2C", &cufft.execute}};
    library_load(names, symbols, COUNT_OF(symbols), &cufft.failure);
}

static void load_fftw(void)
{
    const struct library_symbol symbols[] = {{"fftwf_plan_dft_1d", &fftw.plan},
                                             {"fftwf_destroy_plan", &fftw.destroy},
                                             {"fftwf_execute_dft", &fftw.execute}};
    library_load((const char *const[]){"libfftw3f.so.3", NULL}, symbols, COUNT_OF(symbols), &fftw.failure);
}

const char *cufft_absence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_cufft);
    return cufft.failure.kind == ERROR_NONE ? NULL : cufft.failure.message;
}

bool uses_cufft(const struct stage *stage)
{
    return stage->info.backend == BACKEND_CUDA && !cufft_absence();
}

const char *fftw_absence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_fftw);
    return fftw.failure.kind == ERROR_NONE ? NULL : fftw.failure.message;
}

cf *transform_space(const struct stage *stage, int thread, int which)
{
    return stage->transform->spaces + (2 * thread + which) * round_up(stage->transform->size, ALIGNMENT);
}

static bool describe_on_host(struct stage *stage, struct transform *transform)
{
    size_t points = (size_t)(2 * stage->info.compute_units * round_up(transform->size, ALIGNMENT));
    if (!(transform->spaces = aligned_alloc(ALIGNMENT, points * sizeof(cf))))
        return false;
    if (fftw_absence()) {
        transform->roots = dft_roots(transform->size, transform->sign);
        transform->exact_spaces = calloc(points, sizeof(double complex));
        return transform->roots && transform->exact_spaces;
    }
    /* A measured plan, as GNU Radio makes, may round differently from run to run. */
    pthread_mutex_lock(&fftw_planner);
    transform->fftw_plan =
        fftw.plan((int)transform->size, transform_space(stage, 0, 0), transform_space(stage, 0, 1),
                  transform->sign, stage->settings.is_baseline ? FFTW_MEASURE : FFTW_ESTIMATE);
    pthread_mutex_unlock(&fftw_planner);
    return transform->fftw_plan != NULL;
}

void transform_describe(struct stage *stage, int64_t size, int sign)
{
    struct transform *transform = stage->transform = allocate(1, sizeof *transform, &stage->failure);
    if (!transform)
        return;
    *transform = (struct transform){.size = size, .sign = sign, .uses_cufft = uses_cufft(stage)};
    bool has_library = stage_is_host(stage) ? !fftw_absence() : transform->uses_cufft;
    for (int64_t rest = size; !has_library && rest > 1; rest /= dft_radix(rest))
        if (dft_radix(rest) > RADIX_MAX) /* a pass takes the square of its radix */
            FAIL(&stage->failure, ERROR_INPUT,
                 "an FFT with a prime factor above %d needs cuFFT or FFTW; use another size or device",
                 RADIX_MAX);
    if (stage_is_host(stage) && !describe_on_host(stage, transform))
        FAIL_MEMORY(&stage->failure);
    if (stage_is_host(stage) || transform->uses_cufft)
        return;
    cf *roots = stage_table(stage, ROOTS, size * (int64_t)sizeof(cf));
    for (int64_t k = 0; roots && k < size; k++)
        roots[k] = polar(1, sign * remainder((double)k / (double)size, 1));
    stage->tables[SPARE].granule_bytes = size * (int64_t)sizeof(cf);
    stage_kernel(stage, "", "kernels/dsp/fft_passes.cu", "pass");
}

void transform_destroy(struct stage *stage)
{
    struct transform *transform = stage->transform;
    if (!transform)
        return;
    for (int bit = 0; bit < BATCH_BITS; bit++)
        if (transform->has_plan[bit]) {
            device_native_stream(stage->device, 0); /* makes its context current */
            cufft.destroy(transform->plans[bit]);
        }
    if (transform->fftw_plan) {
        pthread_mutex_lock(&fftw_planner);
        fftw.destroy(transform->fftw_plan);
        pthread_mutex_unlock(&fftw_planner);
    }
    free(transform->spaces);
    free(transform->roots);
    free(transform->exact_spaces);
    free(transform);
}

static bool run_cufft(struct transform *transform, void *stream, uint64_t in, uint64_t out, int64_t frames,
                      struct error *error)
{
    int status = 0;
    uint64_t offset = 0;
    for (int bit = BATCH_BITS - 1; bit >= 0 && status == 0; bit--) {
        if (!(frames >> bit & 1))
            continue;
        if (!transform->has_plan[bit])
            status = cufft.plan(&transform->plans[bit], (int)transform->size, CUFFT_C2C, 1 << bit);
        transform->has_plan[bit] = status == 0;
        if (status == 0)
            status = cufft.set_stream(transform->plans[bit], stream);
        if (status == 0)
            status = cufft.execute(transform->plans[bit], in + offset, out + offset, transform->sign);
        offset += ((uint64_t)transform->size * sizeof(cf)) << bit;
    }
    return status == 0 || FAIL(error, ERROR_SYSTEM, "cuFFT failed with status %d", status);
}

bool transform_frames(struct stage *stage, const struct work *work, const struct buffer *in,
                      const struct buffer *out, int64_t frames, struct error *error)
{
    int64_t size = stage->transform->size, passes = 0;
    if (stage->transform->uses_cufft)
        return run_cufft(stage->transform, device_native_stream(stage->device, work->stream), in->address,
                         out->address, frames, error);
    for (int64_t rest = size; rest > 1; rest /= dft_radix(rest))
        passes++;
    for (int64_t done = 1; done < size; done *= dft_radix(size / done)) {
        const struct buffer *to = passes-- % 2 ? out : &stage->tables[SPARE].buffer;
        stage_launch(stage, work, PASS_KERNEL, frames * size,
                     PASS(AS_BUFFER(in), AS_BUFFER(to), AS_TABLE(stage, ROOTS), AS_INT(frames * size),
                          AS_INT(size), AS_INT(done), AS_INT(dft_radix(size / done))));
        in = to;
    }
    return true;
}

void transform_frame(const struct stage *stage, int thread)
{
    const struct transform *transform = stage->transform;
    cf *in = transform_space(stage, thread, 0), *out = transform_space(stage, thread, 1);
    if (transform->fftw_plan) {
        fftw.execute(transform->fftw_plan, in, out);
        return;
    }
    int64_t size = transform->size;
    double complex *exact = transform->exact_spaces + 2 * thread * size;
    for (int64_t k = 0; k < size; k++)
        exact[k] = in[k].x + I * in[k].y;
    dft(transform->roots, size, exact, exact + size);
    for (int64_t k = 0; k < size; k++)
        out[k] = pair((float)creal(exact[size + k]), (float)cimag(exact[size + k]));
}
