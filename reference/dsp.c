#include "reference/dsp.h"

#include <float.h>
#include <stdlib.h>

#include "harness/base/random.h"
#include "reference/dft.h"

enum { THREADED_SAMPLES = 1 << 15 };

static double complex get(const void *signal, enum sample_type type, int64_t at)
{
    const float *parts = signal;
    return type == TYPE_COMPLEX ? parts[2 * at] + I * parts[2 * at + 1] : parts[at];
}

static void put(void *signal, enum sample_type type, int64_t at, double complex value)
{
    float *parts = signal;
    parts[type == TYPE_COMPLEX ? 2 * at : at] = (float)creal(value);
    if (type == TYPE_COMPLEX)
        parts[2 * at + 1] = (float)cimag(value);
}

static double argument_of(double complex z)
{
    return z == 0 ? 0 : carg(z);
}

static double level_of(double power)
{
    return log10(power < FLT_MIN ? FLT_MIN : power);
}

/* Two float results are the two parts. */
static double complex operate(const struct block *block, const void *const inputs[], int64_t n)
{
    const struct constants *c = &block->constants;
    double complex k = c->k.x + I * c->k.y;
    double complex a = block->input_count > 0 ? get(inputs[0], block->input_type, n) : 0;
    double complex b = block->input_count > 1 ? get(inputs[1], block->input_type, n) : 0;
    switch (block->operation) {
    case OPERATION_source_complex:
    case OPERATION_source_float:
        return k * cexp(I * 2 * M_PI * 0x1p-64 * (double)(c->first_phase + c->phase_step * (uint64_t)n));
    case OPERATION_multiply_complex:
    case OPERATION_multiply_float:
        return a * b;
    case OPERATION_add_complex:
    case OPERATION_add_float:
        return a + b;
    case OPERATION_subtract_complex:
    case OPERATION_subtract_float:
        return a - b;
    case OPERATION_multiply_const_complex:
    case OPERATION_multiply_const_float:
        return a * k;
    case OPERATION_add_const_complex:
    case OPERATION_add_const_float:
        return a + k;
    case OPERATION_conjugate:
        return conj(a);
    case OPERATION_multiply_conjugate:
        return a * conj(b);
    case OPERATION_to_arg:
        return argument_of(a);
    case OPERATION_to_mag:
        return cabs(a);
    case OPERATION_to_mag_phase:
        return cabs(a) + I * argument_of(a);
    case OPERATION_from_mag_phase:
        return a * cexp(I * b);
    case OPERATION_logarithm:
        return creal(k) * level_of(creal(a)) + cimag(k);
    case OPERATION_snr:
        return fabs(creal(k) * level_of(creal(a) / creal(b)) + cimag(k));
    case OPERATION_demodulate:
        return n == 0 ? 0 : k * argument_of(a * conj(get(inputs[0], TYPE_COMPLEX, n - 1)));
    default:
        return a;
    }
}

static void elementwise(const struct block *block, const void *const inputs[], void *const outputs[],
                        int64_t count)
{
#pragma omp parallel for if (count > THREADED_SAMPLES)
    for (int64_t n = 0; n < count; n++) {
        double complex result = operate(block, inputs, n);
        put(outputs[0], block->output_type, n, result);
        if (block->output_count == 2)
            put(outputs[1], TYPE_FLOAT, n, cimag(result));
    }
}

static bool transform(const struct block *block, const void *in, void *out, int64_t count)
{
    int64_t size = block->frame, in_shift = block->is_shifted && block->is_reverse ? size / 2 : 0;
    int64_t out_shift = block->is_shifted && !block->is_reverse ? (size + 1) / 2 : 0;
    double complex *roots = dft_roots(size, block->is_reverse ? 1 : -1);
    double *window = calloc((size_t)size, sizeof *window);
    bool ok = roots && window;
    for (int64_t k = 0; ok && k < size; k++)
        window[k] = window_at(block->window, k, size);
#pragma omp parallel for reduction(&& : ok) if (count > THREADED_SAMPLES)
    for (int64_t first = 0; first < count; first += size) {
        double complex *points = roots && window ? malloc(2 * (size_t)size * sizeof *points) : NULL;
        ok = ok && points;
        if (!points)
            continue;
        for (int64_t k = 0; k < size; k++)
            points[k] = get(in, TYPE_COMPLEX, first + (k + in_shift) % size) * window[(k + in_shift) % size];
        dft(roots, size, points, points + size);
        for (int64_t k = 0; k < size; k++)
            put(out, TYPE_COMPLEX, first + k, points[size + (k + out_shift) % size]);
        free(points);
    }
    free(roots);
    free(window);
    return ok;
}

static void filter(const struct block *block, const void *in, void *out, int64_t count)
{
#pragma omp parallel for if (count * block->tap_count > 16 * THREADED_SAMPLES)
    for (int64_t n = 0; n < count; n += block->decimation) {
        double complex sum = 0;
        for (int64_t j = 0; j < block->tap_count && j <= n; j++)
            sum += (block->taps[j].x + I * block->taps[j].y) * get(in, block->input_type, n - j);
        put(out, block->output_type, n / block->decimation, sum);
    }
}

static double clip(double value)
{
    return fmax(-1, fmin(1, value));
}

static void costas(const struct block *block, const void *in, void *out, int64_t count)
{
    double b = block->loop_bandwidth, q = 1 + M_SQRT2 * b + b * b;
#pragma omp parallel for if (count > THREADED_SAMPLES)
    for (int64_t stream = 0; stream < block->frame; stream++) {
        double phase = 0, frequency = 0;
        for (int64_t n = stream; n < count; n += block->frame) {
            double complex y = get(in, TYPE_COMPLEX, n) * cexp(-I * phase);
            double re = creal(y), im = cimag(y);
            double error =
                clip(block->order == 2 ? re * im : (re > 0 ? 1 : -1) * im - (im > 0 ? 1 : -1) * re);
            frequency += 4 * b * b / q * error;
            phase = remainder(phase + frequency + 2 * M_SQRT2 * b / q * error, 2 * M_PI);
            frequency = clip(frequency);
            put(out, TYPE_COMPLEX, n, y);
        }
    }
}

bool dsp_reference(const struct block *block, const void *const inputs[], void *const outputs[],
                   int64_t count)
{
    if (block->family == FAMILY_FFT)
        return transform(block, inputs[0], outputs[0], count);
    if (block->family == FAMILY_ELEMENTWISE)
        elementwise(block, inputs, outputs, count);
    else if (block->family == FAMILY_COSTAS)
        costas(block, inputs[0], outputs[0], count);
    else
        filter(block, inputs[0], outputs[0], count);
    return true;
}

/* Both parts are between -1 and 1, and neither is 0. */
static double complex noise_of(uint64_t bits)
{
    return ((double)(bits >> 40) + 0.5) * 0x1p-23 - 1 +
           I * (((double)(bits >> 16 & 0xFFFFFF) + 0.5) * 0x1p-23 - 1);
}

/* Each stream's carrier is a little off in phase and frequency. */
static double complex keyed_sample(const struct block *block, uint64_t bits, int64_t n)
{
    double complex offsets = noise_of(random_at(0, (uint64_t)(n % block->frame)));
    int64_t step = n / block->frame;
    double symbol = block->order == 2 ? M_PI * (double)(bits % 2) : M_PI / 2 * ((double)(bits % 4) + 0.5);
    return cexp(I * (symbol + 0.4 * creal(offsets) + 0.01 * cimag(offsets) * (double)step)) +
           0.1 * noise_of(bits);
}

void dsp_generate(const struct block *block, uint64_t seed, void *const inputs[], int64_t count)
{
    bool is_positive = block->operation == OPERATION_logarithm || block->operation == OPERATION_snr;
    for (int port = 0; port < block->input_count; port++) {
        uint64_t key = random_at(seed, (uint64_t)port);
        double scale = block->operation == OPERATION_from_mag_phase && port == 1 ? 10 : 1;
#pragma omp parallel for if (count > THREADED_SAMPLES)
        for (int64_t n = 0; n < count; n++) {
            uint64_t bits = random_at(key, (uint64_t)n);
            double complex value =
                block->family == FAMILY_COSTAS ? keyed_sample(block, bits, n) : scale * noise_of(bits);
            put(inputs[port], block->input_type, n, is_positive ? 100 * fabs(creal(value)) : value);
        }
    }
}
