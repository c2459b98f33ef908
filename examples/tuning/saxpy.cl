/* y = a x + y, in place.
 * Mapping: a work-item takes ITEMS elements: neighbours, or with STRIDED a work-group's size apart.
 * The tuner defines GROUP, ITEMS and STRIDED. */
__kernel void saxpy(__global float *y, __global const float *x, float a, int n)
{
    const int first = get_group_id(0) * GROUP * ITEMS, item = get_local_id(0);
    for (int k = 0; k < ITEMS; k++) {
        const int i = first + (STRIDED ? k * GROUP + item : item * ITEMS + k);
        if (i < n)
            y[i] += a * x[i];
    }
}
