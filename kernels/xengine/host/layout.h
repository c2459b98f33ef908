/* How a shape is cut up for the host's vectors and caches. */
#pragma once

#include "kernels/xengine/host/strip.h"
#include "reference/xengine.h"

/* The values are those of the parameter `isa`. */
enum host_isa { ISA_BEST, ISA_PORTABLE, ISA_AVX2, ISA_AVX512_VNNI };

const char *host_isa_name(enum host_isa isa);

/* NULL if this processor lacks the instructions. */
const struct strip_kernel *host_isa_kernel(enum host_isa isa);

struct host_settings {
    const struct strip_kernel *kernel;
    int threads;
    int tile;              /* from 2 to the kernel's limit, or 0 to choose */
    int64_t block_spectra; /* a multiple of 4 up to STRIP_SPECTRA_MAX, or 0 to choose */
    int64_t group_antennas;
};

/* Channels are cut into bands of strips, and antennas into groups. A region is one band of one pair of
 * groups. */
struct host_layout {
    struct xengine_shape shape;
    const struct strip_kernel *kernel;
    struct strip_format format;
    int tile;
    int64_t sample_bytes, strip_bytes;
    int64_t fold; /* with few channels, this many spectra lie side by side in a strip */
    int64_t block_spectra;
    int64_t band_strips, bands;
    int64_t group_antennas, groups;
    int64_t slots;    /* the most antennas in a region */
    bool is_in_place; /* a block of the input fits the cache, and is read where it lies */
};

struct host_region {
    int64_t first_channel, channels;
    int64_t first_row, rows, first_column, columns; /* antennas */
};

struct host_layout host_layout_of(const struct xengine_shape *shape, const struct host_settings *settings);

int64_t host_region_count(const struct host_layout *layout);
struct host_region host_region_at(const struct host_layout *layout, int64_t index);
