/* CUDA only. */
#pragma once

#include "kernels/prelude.h"

/* (word & mask) ^ flip in one instruction. With two constants, the compiler would use two. */
INLINE uint32_t mask_and_flip(uint32_t word, uint32_t mask, uint32_t flip)
{
    asm("lop3.b32 %0, %0, %1, %2, 0x6A;" : "+r"(word) : "r"(mask), "r"(flip));
    return word;
}
