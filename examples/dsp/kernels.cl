/* Kernels in the form that gr-clenabled takes: global buffers only, and a work item for each sample. */
typedef struct {
    float real, imag;
} SComplex;

__kernel void swap_parts(__global const SComplex *in, __global SComplex *out)
{
    size_t at = get_global_id(0);
    out[at].real = in[at].imag;
    out[at].imag = in[at].real;
}

__kernel void larger(__global const float *a, __global const float *b, __global float *out)
{
    size_t at = get_global_id(0);
    out[at] = fmax(a[at], b[at]);
}
