/* Blocks that write to each other's shared memory, on sm_90 and later. A CLUSTER of 1 is a plain block. */
#pragma once

#include "kernels/fengine/filter.h"

#if CLUSTER == 1

#define CLUSTERED
#define cluster_arrive()
#define cluster_wait()
#define sync_cluster() sync_block()
#define store_in_block(block, address, value) (*(address) = (value))

#else

#define CLUSTERED __cluster_dims__(CLUSTER, 1, 1)
#define cluster_arrive() asm volatile("barrier.cluster.arrive.relaxed.aligned;")
#define cluster_wait() asm volatile("barrier.cluster.wait.aligned;" ::: "memory")
#define sync_cluster() \
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory")

/* At the place in another block's shared memory that `address` is in this one's. */
INLINE void store_in_block(unsigned block, filtered *address, filtered value)
{
    uint32_t there;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(there)
        : "r"((uint32_t)__cvta_generic_to_shared(address)), "r"(block));
#if IS_INTEGER
    asm volatile("st.shared::cluster.v4.f32 [%0], {%1, %2, %3, %4};" ::"r"(there), "f"(value.x), "f"(value.y),
                 "f"(value.z), "f"(value.w));
#else
    asm volatile("st.shared::cluster.v2.f32 [%0], {%1, %2};" ::"r"(there), "f"(value.x), "f"(value.y));
#endif
}

#endif
