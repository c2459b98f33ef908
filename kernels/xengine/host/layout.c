#include "kernels/xengine/host/layout.h"

/* Two blocks of this size, one in use and one arriving, fit a second-level cache. */
enum { BLOCK_BYTES_MAX = 256 << 10 };

const char *host_isa_name(enum host_isa isa)
{
    static const char *const names[] = {"the best", "portable", "AVX2", "AVX-512 VNNI"};
    return names[isa];
}

const struct strip_kernel *host_isa_kernel(enum host_isa isa)
{
#if HOST_IS_X86
    if ((isa == ISA_BEST || isa == ISA_AVX512_VNNI) && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vnni"))
        return &strip_avx512;
    if ((isa == ISA_BEST || isa == ISA_AVX2) && __builtin_cpu_supports("avx2"))
        return &strip_avx2;
#endif
    return isa == ISA_BEST || isa == ISA_PORTABLE ? &strip_portable : NULL;
}

/* The tile with the fewest products and loads: large ones load less, and small ones waste less at the edge.
 */
static int choose_tile(int64_t antennas, int tile_max)
{
    int best = 2;
    int64_t least_cost = INT64_MAX;
    for (int tile = 2; tile <= tile_max; tile++) {
        int64_t side = divide_up(antennas, tile), cost = side * side * (tile * tile + 2 * tile);
        if (cost <= least_cost) {
            best = tile;
            least_cost = cost;
        }
    }
    return best;
}

/* Long blocks spread the cost of adding up a tile, which matters with many antennas. With few, it matters
 * more that the block stays in the cache. */
static int64_t choose_block_spectra(const struct xengine_shape *shape)
{
    if (shape->antennas > 16)
        return STRIP_SPECTRA_MAX;
    int64_t fitting = BLOCK_BYTES_MAX / xengine_spectrum_bytes(shape);
    return fitting >= 32 && fitting < 64 ? 32 : 64;
}

struct host_layout host_layout_of(const struct xengine_shape *shape, const struct host_settings *settings)
{
    struct host_layout layout = {.shape = *shape,
                                 .kernel = settings->kernel,
                                 .format = settings->kernel->formats[shape->bits == 8],
                                 .tile = settings->tile,
                                 .sample_bytes = shape->bits / 4,
                                 .block_spectra = settings->block_spectra};
    if (!layout.tile)
        layout.tile = choose_tile(shape->antennas, layout.kernel->tile_max);
    if (!layout.block_spectra)
        layout.block_spectra = choose_block_spectra(shape);
    layout.strip_bytes = layout.format.lanes * layout.sample_bytes;
    layout.fold = max_i64(1, layout.format.lanes / shape->channels);

    layout.groups = divide_up(shape->antennas, settings->group_antennas);
    int64_t multiple = xengine_interleaves_pols(shape) && layout.tile % 2 && layout.groups > 1
                           ? 2 * layout.tile
                           : layout.tile;
    layout.group_antennas = round_up(divide_up(shape->antennas, layout.groups), multiple);
    layout.groups = divide_up(shape->antennas, layout.group_antennas);
    layout.slots = min_i64(layout.groups, 2) * layout.group_antennas;

    int64_t strips = divide_up(shape->channels, layout.format.lanes);
    layout.is_in_place = shape->layout == LAYOUT_TIME_INPUT_CHANNEL && layout.fold == 1 &&
                         layout.groups == 1 &&
                         layout.block_spectra * xengine_spectrum_bytes(shape) <= BLOCK_BYTES_MAX;
    int64_t band_lines = max_i64(1, BLOCK_BYTES_MAX / (layout.block_spectra * layout.slots * LINE_BYTES));
    layout.band_strips =
        layout.is_in_place ? strips : min_i64(strips, band_lines * LINE_BYTES / layout.strip_bytes);
    layout.bands = divide_up(strips, layout.band_strips);
    return layout;
}

int64_t host_region_count(const struct host_layout *layout)
{
    return layout->bands * layout->groups * (layout->groups + 1) / 2;
}

/* Regions go diagonal by diagonal, from the corner in, so that the cheap triangles come last. */
struct host_region host_region_at(const struct host_layout *layout, int64_t index)
{
    int64_t row = index / layout->bands, distance = layout->groups - 1;
    for (; row >= layout->groups - distance; distance--)
        row -= layout->groups - distance;
    int64_t band_channels = layout->band_strips * layout->format.lanes;
    struct host_region region = {.first_channel = index % layout->bands * band_channels,
                                 .first_row = row * layout->group_antennas,
                                 .first_column = (row + distance) * layout->group_antennas};
    region.channels = min_i64(band_channels, layout->shape.channels - region.first_channel);
    region.rows = min_i64(layout->group_antennas, layout->shape.antennas - region.first_row);
    region.columns = min_i64(layout->group_antennas, layout->shape.antennas - region.first_column);
    return region;
}
