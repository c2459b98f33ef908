/* The sum of n floats in two passes: each block adds its share, and one block adds the blocks' sums. */

__device__ float block_sum(float sum)
{
    __shared__ float warp_sums[32];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    for (int warp = 1; threadIdx.x == 0 && warp < blockDim.x / 32; warp++)
        sum += warp_sums[warp];
    return sum;
}

/* n is a multiple of 4. */
__global__ void add_shares(float *parts, const float4 *x, int n)
{
    float sum = 0;
#pragma unroll 4
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n / 4; i += BLOCKS * THREADS) {
        float4 four = x[i];
        sum += four.x + four.y + four.z + four.w;
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = sum;
}

__global__ void add_parts(float *total, const float *parts)
{
    float sum = 0;
    for (int i = threadIdx.x; i < BLOCKS; i += THREADS)
        sum += parts[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *total = sum;
}
