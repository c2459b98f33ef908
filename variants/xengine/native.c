#include "variants/xengine/native.h"

enum { WARPGROUP_THREADS = 128, BAND_ROWS = 64, ONE_TILE_ROWS_MAX = 176 };

/* The rows of a group of channels, with the most that can come before them in a piece of 16 bytes. */
static int64_t window_of(const struct xengine_shape *shape, int64_t group_channels)
{
    int64_t rows = group_channels * shape->antennas, piece_rows = 64 / shape->bits;
    bool has_lead = shape->layout == LAYOUT_TIME_CHANNEL_INPUT && group_channels < shape->channels;
    return round_up(rows + (has_lead ? piece_rows - min_i64(rows & -rows, piece_rows) : 0), 16);
}

static int64_t most_channels(const struct xengine_shape *shape, int64_t window_max)
{
    int64_t channels = min_i64(window_max / shape->antennas, shape->channels);
    while (channels > 1 && window_of(shape, channels) > window_max)
        channels--;
    return channels > 1 ? channels : 1;
}

/* Small arrays share two squares of 64 rows, or one of 128 if that takes fewer jobs. */
static int64_t choose_group_channels(const struct xengine_shape *shape)
{
    int64_t small = most_channels(shape, BAND_ROWS), large = most_channels(shape, NATIVE_TILE_ROWS);
    return window_of(shape, small) > BAND_ROWS ||
                   divide_up(shape->channels, large) < divide_up(shape->channels, 2 * small)
               ? large
               : small;
}

struct native_tiling native_tiling_of(const struct xengine_shape *shape)
{
    bool is_turned = shape->layout == LAYOUT_TIME_INPUT_CHANNEL;
    struct native_tiling tiling = {.group_channels = is_turned ? 1 : choose_group_channels(shape)};
    tiling.window = window_of(shape, tiling.group_channels);
    tiling.tile = tiling.window <= ONE_TILE_ROWS_MAX ? tiling.window : NATIVE_TILE_ROWS;
    tiling.squares = tiling.window <= BAND_ROWS ? 2 : 1;
    /* Blocks that turn the input for each other keep pace, and a folded tile is half the work of another. */
    int64_t side = divide_up(tiling.window, tiling.tile);
    tiling.job_diagonals = is_turned && shape->bits == 4 && side > 1 ? 2 : 1;
    tiling.sets = divide_up(shape->channels, tiling.squares * tiling.group_channels);
    tiling.set_jobs = side * (side - 1) / 2 + divide_up(side, tiling.job_diagonals);
    return tiling;
}

struct geometry native_begin(struct plan *plan, struct piece piece, struct native_copiers copiers,
                             int64_t blocks, int64_t parts)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    struct native_tiling tiling = native_tiling_of(&shape);
    plan_define(plan, "group_channels", tiling.group_channels);
    plan_define(plan, "window", tiling.window);
    plan_define(plan, "tile", tiling.tile);
    plan_define(plan, "squares", tiling.squares);
    plan_define(plan, "job_diagonals", tiling.job_diagonals);
    plan_define(plan, "copiers", copiers.warpgroups);
    plan_define(plan, "copier_bytes", copiers.shared_bytes);
    plan_define(plan, "stage_spectra", copiers.stage_spectra);
    plan_define(plan, "shared_bytes", plan->device.shared_bytes);
    plan_define(plan, "adds", piece.adds || parts > 1);
    plan_stage(plan, "correlate");
    if (parts > 1)
        stream_begin_adding(plan, piece);
    int64_t warpgroups = copiers.warpgroups + 1 + tiling.squares * divide_up(tiling.tile, BAND_ROWS);
    struct geometry geometry = GRID(blocks, warpgroups * WARPGROUP_THREADS);
    geometry.shared_bytes = plan->device.shared_bytes;
    return geometry;
}
