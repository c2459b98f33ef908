/* Writing the tensor-core kernels' results. CUDA only. */
#pragma once

#include "kernels/xengine/forms.h"

/* A predicate in place of a branch keeps a long run of these short. */
INLINE void put_visibility(bool is_wanted, sum_t *at, int32_t re, int32_t im)
{
#if SUM_BITS == 32
#define SUM_TYPE ".u32"
#define SUM_OPERAND "r"
#else
#define SUM_TYPE ".u64"
#define SUM_OPERAND "l"
#endif
    asm volatile("{\n.reg .pred wanted;\nsetp.ne.u32 wanted, %0, 0;\n"
#if ADDS
                 "@wanted red.global.add" SUM_TYPE " [%1], %2;\n"
                 "@wanted red.global.add" SUM_TYPE " [%1 + %4], %3;\n}"
#else
                 "@wanted st.global.v2" SUM_TYPE " [%1], {%2, %3};\n}"
#endif
                 ::"r"((uint32_t)is_wanted),
                 "l"(at), SUM_OPERAND((sum_t)re), SUM_OPERAND((sum_t)im), "n"((int)sizeof(sum_t)));
}

/* Stores V(i, j + further), for i <= j, in a channel's output; or with ADDS, adds it to what is there. */
INLINE void deliver_if(bool is_wanted, sum_t *channel, int i, int j, int further, int2 visibility)
{
    sum_t *at = IS_XGPU_ORDER ? channel + 2 * visibility_place(i, j + further)
                              : channel + 2 * visibility_place(i, j) + 2 * further;
    put_visibility(is_wanted, at, visibility.x, IS_XGPU_ORDER ? -visibility.y : visibility.y);
    if (IS_XGPU_ORDER)
        put_visibility(is_wanted && has_both_conjugates(i, j + further), at - 2, visibility.x, visibility.y);
}
