#include "variants/cufft.h"

#include <pthread.h>

#include "harness/device/toolkit.h"

/* From cufft.h, so that the build does not need it. */
enum { CUFFT_C2C = 0x29, POINT_BYTES = 8 };
static struct {
    int (*plan)(int *handle, int size, int type, int batch);
    int (*destroy)(int handle);
    int (*set_stream)(int handle, void *stream);
    int (*execute)(int handle, uint64_t in, uint64_t out, int sign);
    struct error failure;
} cufft;

static void load_cufft(void)
{
    const struct library_symbol symbols[] = {{"cufftPlan1d", &cufft.plan},
                                             {"cufftDestroy", &cufft.destroy},
                                             {"cufftSetStream", &cufft.set_stream},
                                             {"cufftExecC2C", &cufft.execute}};
    toolkit_load("cufft", symbols, COUNT_OF(symbols), &cufft.failure);
}

const char *cufft_absence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_cufft);
    return cufft.failure.kind == ERROR_NONE ? NULL : cufft.failure.message;
}

bool cufft_queue(struct cufft_plans *plans, struct device *device, int stream, const struct buffer *in,
                 const struct buffer *out, int64_t frames, struct error *error)
{
    void *native = device_native_stream(device, stream);
    int status = 0;
    uint64_t offset = 0;
    plans->device = device;
    for (int bit = CUFFT_BATCH_BITS - 1; bit >= 0 && status == 0; bit--) {
        if (!(frames >> bit & 1))
            continue;
        if (!plans->has_plan[bit])
            status = cufft.plan(&plans->handles[bit], (int)plans->size, CUFFT_C2C, 1 << bit);
        plans->has_plan[bit] = status == 0;
        if (status == 0)
            status = cufft.set_stream(plans->handles[bit], native);
        if (status == 0)
            status =
                cufft.execute(plans->handles[bit], in->address + offset, out->address + offset, plans->sign);
        offset += ((uint64_t)plans->size * POINT_BYTES) << bit;
    }
    return status == 0 || FAIL(error, ERROR_SYSTEM, "cuFFT failed with status %d", status);
}

void cufft_release(struct cufft_plans *plans)
{
    for (int bit = 0; bit < CUFFT_BATCH_BITS; bit++)
        if (plans->has_plan[bit]) {
            device_native_stream(plans->device, 0); /* makes its context current */
            cufft.destroy(plans->handles[bit]);
        }
}
