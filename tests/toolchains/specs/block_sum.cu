/* The toolkit's own headers in a user's kernel: each block sums its threads' ranks. */
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>

extern "C" __global__ void block_sum(int *sums)
{
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ typename Reduce::TempStorage storage;
    auto block = cooperative_groups::this_thread_block();
    int sum = Reduce(storage).Sum((int)block.thread_rank());
    if (block.thread_rank() == 0)
        sums[blockIdx.y] = sum;
}
