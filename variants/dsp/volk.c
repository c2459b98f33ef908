#include "variants/dsp/volk.h"

#include <complex.h>
#include <pthread.h>

#include "harness/base/library.h"

typedef void unary(void *out, const void *a, unsigned count);
typedef void binary(void *out, const void *a, const void *b, unsigned count);

static struct {
    unary **conjugate, **magnitude, **log2;
    binary **multiply, **multiply_conjugate, **add, **subtract, **divide, **dot_mixed, **dot_complex;
    void (**scale)(void *out, const void *a, float complex scale, unsigned count);
} volk;
static struct error load_failure;

static void load(void)
{
    static const char *const names[] = {"libvolk.so",     "libvolk.so.3.2", "libvolk.so.3.1",
                                        "libvolk.so.3.0", "libvolk.so.2.5", NULL};
    const struct library_symbol symbols[] = {
        {"volk_32fc_conjugate_32fc", &volk.conjugate},
        {"volk_32fc_magnitude_32f", &volk.magnitude},
        {"volk_32f_log2_32f", &volk.log2},
        {"volk_32fc_x2_multiply_32fc", &volk.multiply},
        {"volk_32fc_x2_multiply_conjugate_32fc", &volk.multiply_conjugate},
        {"volk_32f_x2_add_32f", &volk.add},
        {"volk_32f_x2_subtract_32f", &volk.subtract},
        {"volk_32f_x2_divide_32f", &volk.divide},
        {"volk_32fc_32f_dot_prod_32fc", &volk.dot_mixed},
        {"volk_32fc_x2_dot_prod_32fc", &volk.dot_complex},
        {"volk_32fc_s32fc_multiply_32fc", &volk.scale},
    };
    library_load(names, symbols, COUNT_OF(symbols), &load_failure);
}

const char *volk_absence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return load_failure.kind == ERROR_NONE ? NULL : load_failure.message;
}

static void logarithm(const struct block *block, const float *a, float *out, unsigned count)
{
    float scale = block->constants.k.x * (float)(M_LN2 / M_LN10), offset = block->constants.k.y;
    bool is_absolute = block->operation == OPERATION_snr;
    (*volk.log2)(out, a, count);
#pragma omp simd
    for (unsigned n = 0; n < count; n++)
        out[n] = is_absolute ? fabsf(out[n] * scale + offset) : out[n] * scale + offset;
}

bool volk_apply(const struct block *block, const void *a, const void *b, void *out, unsigned count)
{
    switch (block->operation) {
    case OPERATION_multiply_complex:
        (*volk.multiply)(out, a, b, count);
        return true;
    case OPERATION_multiply_conjugate:
        (*volk.multiply_conjugate)(out, a, b, count);
        return true;
    case OPERATION_add_complex:
        (*volk.add)(out, a, b, 2 * count);
        return true;
    case OPERATION_subtract_complex:
        (*volk.subtract)(out, a, b, 2 * count);
        return true;
    case OPERATION_multiply_const_complex:
        (*volk.scale)(out, a, block->constants.k.x + I * block->constants.k.y, count);
        return true;
    case OPERATION_conjugate:
        (*volk.conjugate)(out, a, count);
        return true;
    case OPERATION_to_mag:
        (*volk.magnitude)(out, a, count);
        return true;
    case OPERATION_logarithm:
        logarithm(block, a, out, count);
        return true;
    case OPERATION_snr:
        (*volk.divide)(out, a, b, count);
        logarithm(block, out, out, count);
        return true;
    default:
        return false;
    }
}

void volk_dot(const struct block *block, const cf *samples, const void *taps, cf *sum)
{
    (*(block->has_complex_taps ? volk.dot_complex : volk.dot_mixed))(sum, samples, taps,
                                                                     (unsigned)block->tap_count);
}
