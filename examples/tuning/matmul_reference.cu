/* The plainest C = A B: a thread an element, summed in double. */
__global__ void matmul_reference(float *c, const float *a, const float *b, int n)
{
    const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += (double)a[row * n + k] * b[k * n + column];
    c[row * n + column] = (float)sum;
}
