/* Correlate with the corner turn inside the kernel, where it stays in the L2 cache. A block needs a byte or
 * two of each sector of the input, so the blocks turn it for each other: some warps of each write whole
 * stages to a small ring in device memory, and TMA fetches the block's own channels from there.
 *
 * Layout:   in[spectrum][antenna][channel] -> out[channel][visibility][re, im]. A place of the ring is
 *           [INTERLEAVE stages][WAVE_CHANNELS][antenna][one swizzled line of native/stage.h].
 * Mapping:  all blocks work on one wave at a time: WAVE_SETS sets of channels over one slice of time. A block
 * has one job of each wave, and every INTERLEAVE-th stage of it. Its first warp fetches; the other copiers
 *           turn. A task of theirs is 8 pieces of 16 bytes in each spectrum of a stage.
 * Requires: sm_90a; all blocks run at once; rows are multiples of 16 bytes; GROUP_CHANNELS is 1; a stage is
 * 64 spectra; under 65,536 spectra in a job; the counts start at 0. */
#include "kernels/async_copy.h"
#include "kernels/bulk_copy.h"
#include "kernels/xengine/native/block.h"

constexpr uint32_t WAVE_CHANNELS = WAVE_SETS * SET_CHANNELS,
                   SLICE_WAVES = (CHANNELS + WAVE_CHANNELS - 1) / WAVE_CHANNELS;
constexpr uint32_t STAGE_BLOCKS = WAVE_SETS * SET_JOBS, BLOCKS = STAGE_BLOCKS * INTERLEAVE;
constexpr uint32_t ROW_PIECES = WAVE_CHANNELS * SAMPLE_BYTES / 16, STAGE_PIECES = ANTENNAS * ROW_PIECES;
constexpr uint32_t STAGE_TASKS = (STAGE_PIECES + 7) / 8, PLACE_TASKS = STAGE_TASKS * INTERLEAVE;
constexpr uint32_t TURNING_WARPS = 4 * COPIERS - 1, TASK_BYTES = STAGE_SPECTRA * 128;
static_assert(TURNING_WARPS * TASK_BYTES == COPIER_BYTES, "each warp has a buffer for one task");

/* Of one place of the ring, over all laps. Each has a cache line to itself. */
struct counts {
    __align__(128) uint32_t tasks_done;
    __align__(128) uint32_t blocks_served;
};

/* A round is one filling of one place. Rounds and tasks are numbered on through the waves. */
struct schedule {
    static constexpr uint32_t STAGE_ARRIVALS = 1;

    const uint8_t *in;
    struct counts *counts;
    uint8_t *ring;
    int64_t spectra;
    uint32_t waves, wave_rounds;

    __device__ uint8_t *turned_stage(uint32_t round, uint32_t member) const
    {
        return ring + (round % RING_PLACES * INTERLEAVE + member) * (WAVE_CHANNELS * ANTENNAS * PITCH_BYTES);
    }

    __device__ bool find_job(uint32_t wave, struct job *job) const
    {
        *job = find_tiles(wave % SLICE_WAVES * WAVE_SETS + blockIdx.x / SET_JOBS % WAVE_SETS,
                          blockIdx.x % SET_JOBS);
        job->stages = wave_rounds;
        return wave < waves;
    }

    __device__ void note_arrival(uint32_t wave, int stage) const
    {
        count_add(&counts[(wave * wave_rounds + stage) % RING_PLACES].blocks_served);
    }

    /* Spectra and channels past the last are zeros. */
    __device__ __forceinline__ void load_task(uint32_t task, uint32_t buffer) const
    {
        const uint32_t lane = thread_index() % 32, round = task / PLACE_TASKS, wave = round / wave_rounds;
        const uint32_t piece = task % STAGE_TASKS * 8 + lane % 8;
        const uint32_t offset = (wave % SLICE_WAVES * ROW_PIECES + piece % ROW_PIECES) * 16;
        const uint32_t stage = (wave / SLICE_WAVES * wave_rounds + round % wave_rounds) * INTERLEAVE +
                               task / STAGE_TASKS % INTERLEAVE;
        const int64_t first = (int64_t)stage * STAGE_SPECTRA + lane / 8;
        const int count = piece < STAGE_PIECES && offset < ROW_BYTES
                              ? (int)min(spectra - first, (int64_t)STAGE_SPECTRA)
                              : 0;
        const uint8_t *from = in + first * SPECTRUM_BYTES + piece / ROW_PIECES * ROW_BYTES + offset;
        const uint32_t to = hide_address(buffer + lane / 8 * 128 + (lane % 8 ^ lane / 8) * 16);
#pragma unroll
        for (int n = 0; n < STAGE_SPECTRA; n += 4)
            copy_async_once((to ^ n % 8 * 16) + n * 128, from + n * SPECTRUM_BYTES, n < count ? 16 : 0);
    }

    /* From each piece a lane gets 16 spectra of one 8-bit channel, or of two 4-bit ones. */
    __device__ __forceinline__ void store_task(uint32_t task, uint32_t buffer) const
    {
        const uint32_t lane = thread_index() % 32;
        uint8_t *to = turned_stage(task / PLACE_TASKS, task / STAGE_TASKS % INTERLEAVE);
#pragma unroll 2
        for (uint32_t n = 0; n < 8; n++) {
            uint32_t piece = task % STAGE_TASKS * 8 + n, words[8];
            load_matrices<true>(buffer + lane * 128 + (n ^ lane % 8) * 16, words);
            load_matrices<true>(buffer + (32 + lane) * 128 + (n ^ lane % 8) * 16, words + 4);
#pragma unroll
            for (int half = 0; half < 2; half++) {
                uint32_t channel =
                    piece % ROW_PIECES * (16 / SAMPLE_BYTES) + (BITS == 4 ? lane / 4 * 2 + half : lane / 4);
                uint32_t place = channel * ANTENNAS * PITCH_BYTES +
                                 piece_place(piece / ROW_PIECES, lane % 4 + (BITS == 8 ? 4 * half : 0));
                uint32_t own[4];
#pragma unroll
                for (int k = 0; k < 4; k++)
                    own[k] = BITS == 4 ? permute_bytes(words[2 * k], words[2 * k + 1], half ? 0x7531 : 0x6420)
                                       : words[4 * half + k];
                if (STAGE_PIECES % 8 == 0 || piece < STAGE_PIECES)
                    __stcg((uint4 *)(to + place), make_uint4(own[0], own[1], own[2], own[3]));
            }
        }
    }

    /* The earliest unfinished task waits only for earlier rounds, so the blocks cannot stop each other. */
    __device__ __forceinline__ void turn(uint32_t warp) const
    {
        constexpr uint32_t STRIDE = TURNING_WARPS * BLOCKS;
        const uint32_t buffer = address_of(shared_bytes) + COPIER_START + warp * TASK_BYTES;
        const uint32_t tasks = waves * wave_rounds * PLACE_TASKS;
#pragma unroll 1
        for (uint32_t task = warp * BLOCKS + blockIdx.x; task < tasks; task += STRIDE) {
            const uint32_t round = task / PLACE_TASKS;
            load_task(task, buffer);
            while (count_acquire(&counts[round % RING_PLACES].blocks_served) < round / RING_PLACES * BLOCKS) {
            }
            copies_wait();
            __syncwarp();
            store_task(task, buffer);
            fence_device();
            __syncwarp();
            if (thread_index() % 32 == 0)
                count_add(&counts[round % RING_PLACES].tasks_done);
        }
    }

    /* Waits for a round to be turned, and returns how many are from it on. Each of four lanes looks at one.
     */
    __device__ uint32_t await_rounds(uint32_t first) const
    {
        const uint32_t round = first + thread_index(), needed = (round / RING_PLACES + 1) * PLACE_TASKS;
        uint32_t turned = 0;
        while (turned % 2 == 0) {
            turned = __ballot_sync(~0u, thread_index() < 4 &&
                                            count_acquire(&counts[round % RING_PLACES].tasks_done) == needed);
        }
        __syncwarp();
        bulk_copy_fence();
        return __ffs(~turned) - 1;
    }

    __device__ __forceinline__ void fetch_stage(const struct job &job, uint32_t round,
                                                const struct progress &at) const
    {
        const uint8_t *stage = turned_stage(round, blockIdx.x / STAGE_BLOCKS);
        const uint32_t signal = at.ring.signal(tables().copied);
        signal_expect(signal, (count_copied_rows(job, 0) + (OPERANDS > 1 ? count_copied_rows(job, 1) : 0)) *
                                  PITCH_BYTES);
#pragma unroll
        for (int n = 0; n < OPERANDS; n++) {
            const struct operand operand = find_operand(job, n);
            if (count_copied_rows(job, n) > 0)
                bulk_copy(at.packed() + n * TILE * PITCH_BYTES,
                          stage + (operand.first_channel % WAVE_CHANNELS * ANTENNAS + operand.first_row) *
                                      PITCH_BYTES,
                          count_copied_rows(job, n) * PITCH_BYTES, signal);
        }
    }

    __device__ __forceinline__ void copy_jobs() const
    {
        if (warp_index() > 0)
            return turn(warp_index() - 1);
        struct job job;
        uint32_t round = 0, turned = 0;
        for (struct progress at; find_job(at.jobs, &job); at.jobs++)
#pragma unroll 1
            for (int stage = 0; stage < job.stages; stage++, round++, at.ring.advance()) {
                if (round == turned)
                    turned += await_rounds(round);
                at.ring.await_empty(tables().read);
                if (thread_index() == 0)
                    fetch_stage(job, round, at);
                __syncwarp();
            }
    }
};

KERNEL void __launch_bounds__(128 * WARPGROUPS, 1)
    correlate(const uint8_t *RESTRICT in, sum_t *out, struct counts *counts, uint8_t *ring, int64_t spectra,
              int32_t slices, int32_t wave_rounds)
{
    run_block(schedule{in, counts, ring, spectra, SLICE_WAVES * slices, (uint32_t)wave_rounds}, out);
}
