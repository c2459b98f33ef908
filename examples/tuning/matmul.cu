/* C = A B for square matrices, with tiles of A and B staged in shared memory.
 * Layout:   float a[n][n], b[n][n] -> float c[n][n]; last index fastest.
 * Mapping:  a thread sums tile_size_y x tile_size_x elements of C, a block's width and height apart.
 * Requires: n is a multiple of depth and of the block's tile. The tuner defines the lower-case macros. */
#define ROWS (block_size_y * tile_size_y)
#define COLUMNS (block_size_x * tile_size_x)

__global__ void matmul(float *c, const float *a, const float *b, int n)
{
    __shared__ float a_tile[ROWS][depth], b_tile[depth][COLUMNS];
    const int thread = threadIdx.y * block_size_x + threadIdx.x;
    const int first_row = blockIdx.y * ROWS, first_column = blockIdx.x * COLUMNS;
    float sums[tile_size_y][tile_size_x] = {};

    for (int start = 0; start < n; start += depth) {
        for (int i = thread; i < ROWS * depth; i += block_size_x * block_size_y)
            a_tile[i / depth][i % depth] = a[(first_row + i / depth) * n + start + i % depth];
        for (int i = thread; i < depth * COLUMNS; i += block_size_x * block_size_y)
            b_tile[i / COLUMNS][i % COLUMNS] = b[(start + i / COLUMNS) * n + first_column + i % COLUMNS];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < depth; k++)
#pragma unroll
            for (int y = 0; y < tile_size_y; y++)
#pragma unroll
                for (int x = 0; x < tile_size_x; x++)
                    sums[y][x] +=
                        a_tile[threadIdx.y + y * block_size_y][k] * b_tile[k][threadIdx.x + x * block_size_x];
        __syncthreads();
    }
#pragma unroll
    for (int y = 0; y < tile_size_y; y++)
#pragma unroll
        for (int x = 0; x < tile_size_x; x++)
            c[(first_row + threadIdx.y + y * block_size_y) * n + first_column + threadIdx.x +
              x * block_size_x] = sums[y][x];
}
