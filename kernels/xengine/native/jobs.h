/* How the work is cut up.
 *
 * A group is GROUP_CHANNELS neighbouring channels, more than one where several small arrays fit a tile. Its
 * rows are (channel, antenna). Within a spectrum, copies start at a multiple of 16 bytes, so some rows of the
 * group before may come first. WINDOW, a multiple of 16, holds those and the group's own.
 *
 * A window of TILE rows is one square tile, and a job is a set of SQUARES neighbouring groups over a slice of
 * time. A larger window is cut into tiles, and a job is one above the diagonal, or JOB_DIAGONALS on it. */
#pragma once

#include "kernels/xengine/forms.h"
#include "kernels/xengine/tensor.h"

constexpr int STEPS = STAGE_SPECTRA / 32; /* a step is the 32 spectra of one instruction */
constexpr int SIDE = (WINDOW + TILE - 1) / TILE, EDGE = WINDOW - (SIDE - 1) * TILE;
constexpr uint32_t SET_CHANNELS = SQUARES * GROUP_CHANNELS;
constexpr uint32_t ABOVE_JOBS = SIDE * (SIDE - 1) / 2,
                   DIAGONAL_JOBS = (SIDE + JOB_DIAGONALS - 1) / JOB_DIAGONALS;
constexpr uint32_t SET_JOBS = ABOVE_JOBS + DIAGONAL_JOBS; /* in one slice */

/* The runs of TILE rows that a job reads: one for each square or diagonal tile, or a tile's columns and rows.
 */
constexpr int OPERANDS = SIDE > 1 ? 2 : SQUARES;

enum kind { ABOVE_DIAGONAL, ON_DIAGONAL, TWO_ON_DIAGONAL };

struct job {
    enum kind kind;
    int first_channel, tiles[2], stages;
    uint32_t first_stage;
};

/* Job `index` of a set, without its time. Those above the diagonal come first. */
INLINE struct job find_tiles(uint32_t set, uint32_t index)
{
    struct job job = {ON_DIAGONAL, (int)(set * SET_CHANNELS)};
    if (SIDE > 1 && index < ABOVE_JOBS) {
        job.kind = ABOVE_DIAGONAL;
        triangle_pair(index, SIDE - 1, job.tiles + 1, job.tiles);
        job.tiles[0]++;
    } else if (SIDE > 1) {
        job.tiles[0] = (index - ABOVE_JOBS) * JOB_DIAGONALS;
        job.tiles[1] = min(job.tiles[0] + JOB_DIAGONALS, SIDE) - 1;
        job.kind = job.tiles[1] > job.tiles[0] ? TWO_ON_DIAGONAL : ON_DIAGONAL;
    }
    return job;
}

/* Calls Role::run<WIDTH, KIND>(job, arguments...). Only the forms that this shape can have are compiled. */
template <class Role, class... Arguments>
INLINE void run_by_kind(const struct job &job, Arguments &...arguments)
{
    if (SIDE > 1 && job.kind == ABOVE_DIAGONAL) {
        if (EDGE < TILE && (SIDE == 2 || job.tiles[0] == SIDE - 1))
            Role::template run<EDGE, ABOVE_DIAGONAL>(job, arguments...);
        else
            Role::template run<TILE, ABOVE_DIAGONAL>(job, arguments...);
    } else if (JOB_DIAGONALS == 2 && (SIDE % 2 == 0 || job.kind == TWO_ON_DIAGONAL)) {
        Role::template run<TILE, TWO_ON_DIAGONAL>(job, arguments...);
    } else if (EDGE < TILE && (JOB_DIAGONALS == 2 || job.tiles[0] == SIDE - 1)) {
        Role::template run<EDGE, ON_DIAGONAL>(job, arguments...);
    } else {
        Role::template run<TILE, ON_DIAGONAL>(job, arguments...);
    }
}

/* TILE rows of a group, from `first_row` on, which may be negative. */
struct operand {
    int first_channel, first_row;
    int group_rows; /* that exist */
};

INLINE struct operand find_operand(const struct job &job, int number)
{
    int channel = job.first_channel + (SIDE > 1 ? 0 : number * GROUP_CHANNELS);
    int lead = HAS_INPUTS_INNERMOST ? (uint32_t)channel * ANTENNAS % (16 / SAMPLE_BYTES) : 0;
    int rows = max(min(CHANNELS - channel, GROUP_CHANNELS), 0) * ANTENNAS;
    return {channel, (number ? job.tiles[1] : job.tiles[0]) * TILE - lead, rows};
}

/* How many of its rows are to be copied. */
INLINE int count_copied_rows(const struct job &job, int number)
{
    struct operand operand = find_operand(job, number);
    bool is_used = operand.group_rows > 0 && (SIDE == 1 || number == 0 || job.kind != ON_DIAGONAL);
    return is_used ? max(min(operand.group_rows - operand.first_row, TILE), 0) : 0;
}

/* Which of the group's channels a row is in. */
INLINE int row_member(int row)
{
    return GROUP_CHANNELS > 1 ? (uint32_t)row / ANTENNAS : 0;
}
