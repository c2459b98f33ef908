#include "kernels/host_fft.h"

#include <pthread.h>
#include <stdlib.h>

#include "harness/base/library.h"
#include "reference/dft.h"

/* From fftw3.h, so that the build does not need it. */
enum { FFTW_MEASURE = 0, FFTW_ESTIMATE = 1 << 6 };
static struct {
    void *(*plan)(int size, cf *in, cf *out, int sign, unsigned flags);
    void *(*plan_real)(int size, cf *in, cf *out, unsigned flags);
    void (*destroy)(void *plan);
    void (*execute)(void *plan, cf *in, cf *out);
    void (*execute_real)(void *plan, cf *in, cf *out);
    struct error failure;
} fftw;
static pthread_mutex_t fftw_planner = PTHREAD_MUTEX_INITIALIZER;

struct host_fft {
    struct host_fft_settings settings;
    cf *frames;
    void *plan;
    double complex *roots, *exact_frames; /* without FFTW */
};

static void load_fftw(void)
{
    const struct library_symbol symbols[] = {{"fftwf_plan_dft_1d", &fftw.plan},
                                             {"fftwf_plan_dft_r2c_1d", &fftw.plan_real},
                                             {"fftwf_destroy_plan", &fftw.destroy},
                                             {"fftwf_execute_dft", &fftw.execute},
                                             {"fftwf_execute_dft_r2c", &fftw.execute_real}};
    library_load((const char *const[]){"libfftw3f.so.3", NULL}, symbols, COUNT_OF(symbols), &fftw.failure);
}

const char *fftw_absence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_fftw);
    return fftw.failure.kind == ERROR_NONE ? NULL : fftw.failure.message;
}

static bool set_up(struct host_fft *fft)
{
    const struct host_fft_settings *settings = &fft->settings;
    size_t points = (size_t)(round_up(settings->size, HOST_FFT_ALIGNMENT) * 2 * settings->threads);
    if (!(fft->frames = aligned_alloc(HOST_FFT_ALIGNMENT, points * sizeof(cf))))
        return false;
    if (fftw_absence()) {
        fft->roots = dft_roots(settings->size, settings->sign);
        fft->exact_frames = calloc(points, sizeof(double complex));
        return fft->roots && fft->exact_frames;
    }
    cf *in = host_fft_frame(fft, 0, 0), *out = host_fft_frame(fft, 0, 1);
    unsigned flags = settings->is_measured ? FFTW_MEASURE : FFTW_ESTIMATE;
    pthread_mutex_lock(&fftw_planner);
    fft->plan = settings->is_real ? fftw.plan_real((int)settings->size, in, out, flags)
                                  : fftw.plan((int)settings->size, in, out, settings->sign, flags);
    pthread_mutex_unlock(&fftw_planner);
    return fft->plan != NULL;
}

struct host_fft *host_fft_create(struct host_fft_settings settings, struct error *error)
{
    if (fftw_absence() && !dft_check_size(settings.size, error))
        return NULL;
    struct host_fft *fft = allocate(1, sizeof *fft, error);
    if (!fft)
        return NULL;
    fft->settings = settings;
    if (set_up(fft))
        return fft;
    host_fft_destroy(fft);
    FAIL_MEMORY(error);
    return NULL;
}

void host_fft_destroy(struct host_fft *fft)
{
    if (!fft)
        return;
    if (fft->plan) {
        pthread_mutex_lock(&fftw_planner);
        fftw.destroy(fft->plan);
        pthread_mutex_unlock(&fftw_planner);
    }
    free(fft->frames);
    free(fft->roots);
    free(fft->exact_frames);
    free(fft);
}

cf *host_fft_frame(const struct host_fft *fft, int thread, int which)
{
    return fft->frames + (2 * thread + which) * round_up(fft->settings.size, HOST_FFT_ALIGNMENT);
}

void host_fft_run(const struct host_fft *fft, int thread, cf *in, cf *out)
{
    if (fft->plan) {
        (fft->settings.is_real ? fftw.execute_real : fftw.execute)(fft->plan, in, out);
        return;
    }
    int64_t size = fft->settings.size;
    double complex *exact = fft->exact_frames + 2 * size * thread;
    for (int64_t k = 0; k < size; k++)
        exact[k] = in[k].x + I * in[k].y;
    dft(fft->roots, size, exact, exact + size);
    for (int64_t k = 0; k < size; k++)
        out[k] = pair((float)creal(exact[k]), (float)cimag(exact[k]));
}
