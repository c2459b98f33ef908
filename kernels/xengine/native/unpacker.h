/* The warpgroup that unpacks a job's columns. A task is 16 columns over one step. */
#pragma once

#include "kernels/xengine/native/pipeline.h"

template <int WIDTH, kind KIND> struct unpacking {
    static constexpr int BLOCKS = SQUARES * WIDTH / 16;

    /* A warp that sums its columns has every step of them. Otherwise the warps share the tasks evenly. */
    static constexpr bool SUMS = !IS_FOLDED<KIND>;
    static constexpr int OWN_BLOCKS = (BLOCKS + 3) / 4,
                         TASKS = SUMS ? OWN_BLOCKS * STEPS : (BLOCKS * STEPS + 3) / 4;
    static constexpr int TASKS_AT_ONCE = 16 / BITS; /* whose loads are in flight together */

    const uint32_t warp = warp_index() % 4, lane = thread_index() % 32;
    int32_t column_sums[OWN_BLOCKS][2] = {};

    __device__ uint32_t block_of(int task) const
    {
        return SUMS ? warp + task / STEPS * 4 : warp / STEPS + task * (4 / STEPS);
    }
    __device__ uint32_t step_of(int task) const
    {
        return SUMS ? task % STEPS : warp % STEPS;
    }
    __device__ bool exists(int task) const
    {
        return task < BLOCKS / 4 * STEPS || (task < TASKS && block_of(task) < BLOCKS);
    }

    __device__ __forceinline__ void store(const struct parts &parts, int task, uint32_t slot)
    {
        uint32_t row = column_place(fragment_row(lane % 8, lane / 8 % 2)), step = step_of(task);
        uint32_t place = row * 128 + ((step % 2 * 2 + lane / 16) ^ row % 8) * 16;
        slot += step / 2 * PLANE_BYTES + block_of(task) * 16 * 128;
        store_fragment(slot + place, parts.re);
        store_fragment(slot + (place ^ 64), parts.im);
#pragma unroll
        for (int n = 0; SUMS && n < 4; n++)
            column_sums[task / STEPS][n % 2] = dot4(parts.im[n], ONES, column_sums[task / STEPS][n % 2]);
    }

    __device__ __forceinline__ void unpack_stage(const struct progress &at, int operand)
    {
#pragma unroll
        for (int first = 0; first < TASKS; first += TASKS_AT_ONCE) {
            struct packed packed[TASKS_AT_ONCE];
#pragma unroll
            for (int task = first; task < first + TASKS_AT_ONCE; task++)
                if (exists(task))
                    packed[task - first] =
                        read_packed(at.packed(), operand * TILE / 16 + block_of(task), step_of(task));
#pragma unroll
            for (int task = first; task < first + TASKS_AT_ONCE; task++)
                if (exists(task))
                    store(unpack_parts(packed[task - first]), task, at.unpacked());
        }
    }

    __device__ __forceinline__ void hand_over_sums(int32_t *to) const
    {
#pragma unroll
        for (int n = 0; n < 2 * OWN_BLOCKS; n++) {
            int32_t sum = sum_over_row(column_sums[n / 2][n % 2]);
            if (lane % 4 == 0 && exists(n / 2 * STEPS))
                to[16 * block_of(n / 2 * STEPS) + fragment_row(lane / 4, n % 2)] = sum;
        }
    }
};

struct unpacker {
    template <int WIDTH, kind KIND, class Schedule>
    INLINE void run(const struct job &job, struct progress &at, const Schedule &schedule)
    {
        unpacking<WIDTH, KIND> work;
#pragma unroll 1
        for (int stage = 0; stage < job.stages; stage++, at.ring.advance()) {
            at.ring.await_full(tables().copied);
            if (thread_index() % 128 == 0)
                schedule.note_arrival(at.jobs, stage);
#pragma unroll
            for (int tile = 0; tile < JOB_TILES<KIND>; tile++, at.slot.advance()) {
                at.slot.await_empty(tables().multiplied);
                work.unpack_stage(at, tile);
                if (work.SUMS && stage == job.stages - 1)
                    work.hand_over_sums(at.column_sums());
                wgmma_publish();
                signal_arrive(at.slot.signal(tables().unpacked));
            }
        }
    }
};
