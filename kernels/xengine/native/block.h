/* Starts a block's pipeline, and gives each warpgroup its role and its registers. */
#pragma once

#include "kernels/xengine/native/multiplier.h"
#include "kernels/xengine/native/unpacker.h"

constexpr int LAUNCH_REGISTERS = 512 / WARPGROUPS / 8 * 8, COPIER_REGISTERS = 40, UNPACKER_REGISTERS = 56;
constexpr int MULTIPLIER_REGISTERS =
    (WARPGROUPS * LAUNCH_REGISTERS - COPIERS * COPIER_REGISTERS - UNPACKER_REGISTERS) / MULTIPLIERS / 8 * 8;

/* A schedule has:
 *   STAGE_ARRIVALS             how many arrivals say that a stage is copied;
 *   find_job(count, job)       the block's job after `count` others, or false; every thread gets the same;
 *   copy_jobs()                the copiers' whole work;
 *   note_arrival(count, stage) which one thread calls when a stage is in the ring. */
template <class Schedule> INLINE void run_block(const Schedule &schedule, sum_t *out)
{
    const int thread = thread_index();
    /* Every thread arrives for itself. One lane for its warp is no faster, and racecheck cannot follow it. */
    if (thread < RING) {
        signal_create(address_of(tables().copied + thread), Schedule::STAGE_ARRIVALS);
        signal_create(address_of(tables().read + thread), 128 * MULTIPLIERS);
    }
    if (thread < SLOTS) {
        signal_create(address_of(tables().unpacked + thread), 128);
        signal_create(address_of(tables().multiplied + thread), 128 * MULTIPLIERS);
    }
    if (thread < 2 * RING_MAX)
        signal_create(address_of(tables().drawn + thread), 1);
    wgmma_publish();
    sync_block();

    const uint32_t warpgroup = warp_index() / 4;
    struct progress at;
    struct job job;
    if (warpgroup < COPIERS) {
        set_registers<LAUNCH_REGISTERS, COPIER_REGISTERS>();
        schedule.copy_jobs();
    } else if (warpgroup == COPIERS) {
        set_registers<LAUNCH_REGISTERS, UNPACKER_REGISTERS>();
        for (; schedule.find_job(at.jobs, &job); at.jobs++)
            run_by_kind<unpacker>(job, at, schedule);
    } else {
        set_registers<LAUNCH_REGISTERS, MULTIPLIER_REGISTERS>();
        for (; schedule.find_job(at.jobs, &job); at.jobs++)
            run_by_kind<multiplier>(job, at, out);
    }
}
