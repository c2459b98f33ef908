/* Correlate the input as it lies, with Hopper's wgmma. There is no corner turn: stages are copied to shared
 * memory unchanged, and ldmatrix and byte permutes put time innermost on the way to the tensor cores.
 *
 * Layout:   in, in any layout but [spectrum][antenna][channel] -> out[channel][visibility][re, im].
 * Mapping:  a block for each multiprocessor takes one job after another; native/jobs.h and native/pipeline.h
 * have the rest. Requires: sm_90a; under 65,536 spectra in a slice; lines of the input start at multiples of
 * ALIGNMENT, which is 16 or 4; with several tiles, *tickets is 0. */
#include "kernels/async_copy.h"
#include "kernels/xengine/native/block.h"

constexpr int64_t SPECTRUM_PITCH = (SPECTRUM_BYTES + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
constexpr int TIME_BYTES = RUN_INPUTS * SAMPLE_BYTES; /* of one spectrum in a run */

/* A thread copies the same piece of every PASS_LINES-th line. */
constexpr int PASS_LINES = PIECES <= 4 ? 32 : PIECES <= 8 ? 16 : PIECES <= 16 ? 8 : 4;

/* Copies up to 16 bytes, and zeros after them, to the piece `lines` lines after `to`. */
INLINE void copy_piece(uint32_t to, int lines, const uint8_t *from, int size_bytes)
{
    to = (to ^ line_swizzle(lines)) + lines * PITCH_BYTES;
#pragma unroll
    for (int n = 0; n < 16; n += ALIGNMENT) /* a line ends with a whole unit */
        copy_async<ALIGNMENT>(to + n, from + n, size_bytes > n ? ALIGNMENT : 0);
}

/* These two copy `count` spectra from `in` on, and then zeros. Rows that do not exist hold anything. */
INLINE void copy_spectra(const struct job &job, const uint8_t *in, int count, uint32_t stage)
{
    const uint32_t piece = thread_index() % PIECES, first_line = thread_index() / PIECES;
    const struct operand operand = find_operand(job, piece / OPERAND_PIECES);
    const int row = piece % OPERAND_PIECES * (16 / SAMPLE_BYTES);
    const int size_bytes = (count_copied_rows(job, piece / OPERAND_PIECES) - row) * SAMPLE_BYTES;
    const uint32_t to = stage + piece_place(first_line, piece);
    if (first_line >= PASS_LINES || size_bytes <= 0)
        return;
    in += first_line * SPECTRUM_PITCH +
          (operand.first_channel * ANTENNAS + operand.first_row + row) * SAMPLE_BYTES;
    if (count == STAGE_SPECTRA) {
#pragma unroll
        for (int line = 0; line < LINES; line += PASS_LINES)
            copy_piece(to, line, in + line * SPECTRUM_PITCH, size_bytes);
        return;
    }
#pragma unroll 2
    for (int line = 0; line < LINES; line += PASS_LINES)
        copy_piece(to, line, in + line * SPECTRUM_PITCH, (int)first_line + line < count ? size_bytes : 0);
}

INLINE void copy_runs(const struct job &job, const uint8_t *in, int64_t run_bytes, int count, uint32_t stage)
{
    const uint32_t piece = thread_index() % PIECES, first_line = thread_index() / PIECES;
    const int size_bytes = count * TIME_BYTES - 16 * (int)piece;
    in += 16 * piece;
#pragma unroll
    for (int number = 0; number < OPERANDS; number++) {
        const struct operand operand = find_operand(job, number);
        const int first_row = operand.first_row + first_line * RUN_INPUTS,
                  end = operand.first_row + count_copied_rows(job, number);
        const uint32_t to = stage + piece_place(number * OPERAND_LINES + first_line, piece);
        const uint8_t *from = in + run_index(operand.first_channel, first_row) * run_bytes;
#pragma unroll 8
        for (int line = 0; line < OPERAND_LINES; line += PASS_LINES) {
            int row = first_row + line * RUN_INPUTS, member = row_member(row);
            if (!IS_CHANNEL_MAJOR && GROUP_CHANNELS > 1) /* the group's runs are not evenly spaced */
                from = in + run_index(operand.first_channel + member, row - member * ANTENNAS) * run_bytes;
            if (row < end)
                copy_piece(to, line, from, size_bytes);
            from += run_index(0, PASS_LINES * RUN_INPUTS) * run_bytes;
        }
    }
}

struct schedule {
    static constexpr uint32_t STAGE_ARRIVALS = 128, SETS = (CHANNELS + SET_CHANNELS - 1) / SET_CHANNELS;

    const uint8_t *in;
    uint32_t *tickets;
    int64_t spectra;
    uint32_t slices;

    /* Jobs of one tile take equal times, and are dealt out in turn. Others go to the first block that is
     * free. */
    __device__ uint32_t job_index(uint32_t count) const
    {
        if (SIDE == 1 || count == 0)
            return blockIdx.x + count * gridDim.x;
        uint32_t place = (count - 1) % (2 * RING_MAX), signal = address_of(tables().drawn + place);
        if (thread_index() == 0) {
            tables().tickets[place] = gridDim.x + atomicAdd(tickets, 1);
            signal_arrive(signal);
        }
        signal_wait(signal, (count - 1) / (2 * RING_MAX) % 2);
        return tables().tickets[place];
    }

    /* The jobs of one set and slice run together, and share their input in the L2 cache. Only in the last
     * BATCH of those do the short jobs on the diagonal wait for all the others, so that the blocks end
     * together. */
    __device__ bool find_job(uint32_t count, struct job *job) const
    {
        uint32_t index = job_index(count), items = SETS * slices, batch = min(items, (uint32_t)BATCH);
        if (index >= items * SET_JOBS)
            return false;
        uint32_t item = index / SET_JOBS, own = index % SET_JOBS;
        if (SIDE > 1 && item >= items - batch) {
            index -= (items - batch) * SET_JOBS;
            bool is_above = index < batch * ABOVE_JOBS;
            uint32_t each = is_above ? ABOVE_JOBS : DIAGONAL_JOBS;
            index -= is_above ? 0 : batch * ABOVE_JOBS;
            item = items - batch + index / each;
            own = (is_above ? 0 : ABOVE_JOBS) + index % each;
        }
        *job = find_tiles(item % SETS, own);
        uint32_t stages = (spectra + STAGE_SPECTRA - 1) / STAGE_SPECTRA, slice = item / SETS;
        job->first_stage = slice * (stages / slices) + min(slice, stages % slices);
        job->stages = stages / slices + (slice < stages % slices);
        return true;
    }

    __device__ __forceinline__ void copy_jobs() const
    {
        struct job job;
        for (struct progress at; find_job(at.jobs, &job); at.jobs++)
#pragma unroll 1
            for (int stage = 0; stage < job.stages; stage++, at.ring.advance()) {
                int64_t first = (int64_t)(job.first_stage + stage) * STAGE_SPECTRA;
                int count = (int)min(spectra - first, (int64_t)STAGE_SPECTRA);
                at.ring.await_empty(tables().read);
                if constexpr (HAS_INPUTS_INNERMOST)
                    copy_spectra(job, in + first * SPECTRUM_PITCH, count, at.packed());
                else
                    copy_runs(job, in + first * TIME_BYTES, spectra * TIME_BYTES, count, at.packed());
                signal_arrive_after_copies(at.ring.signal(tables().copied));
            }
    }

    __device__ void note_arrival(uint32_t, int) const
    {
    }
};

KERNEL void __launch_bounds__(128 * WARPGROUPS, 1)
    correlate(const uint8_t *RESTRICT in, sum_t *out, uint32_t *tickets, int64_t spectra, int32_t slices)
{
    run_block(schedule{in, tickets, spectra, (uint32_t)slices}, out);
}
