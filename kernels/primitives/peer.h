/* What the peers built on CUB and Thrust share. Unlike the kernels, they are host C++ for nvcc. */
#pragma once

#include <cstdint>
#include <cuda_runtime.h>
#include <exception>
#include <new>
#include <string>

#include "kernels/primitives/peer_call.h"

/* Runs `work` and turns its failure into text. */
template <typename Work> static const char *attempt(Work work)
{
    static thread_local std::string message;
    try {
        cudaError_t result = work();
        return result == cudaSuccess ? nullptr : cudaGetErrorString(result);
    } catch (const std::exception &exception) {
        message = exception.what();
        return message.c_str();
    }
}

/* Gives Thrust its temporary storage from the scratch buffer, so that nothing is allocated while timing. */
struct scratch_allocator {
    using value_type = char;
    const peer_call &call;
    size_t used_bytes = 0;

    char *allocate(std::ptrdiff_t size_bytes)
    {
        size_t start = (used_bytes + 255) / 256 * 256;
        used_bytes = start + size_bytes;
        if (used_bytes > call.scratch_bytes)
            throw std::bad_alloc();
        return static_cast<char *>(call.scratch) + start;
    }

    void deallocate(char *, size_t)
    {
    }
};

struct is_not_zero {
    __host__ __device__ bool operator()(int32_t value) const
    {
        return value != 0;
    }
};
