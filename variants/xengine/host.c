#include "variants/xengine/host.h"

#include <omp.h>

const struct parameter host_block_spectra = {"block_spectra", "spectra unpacked at a time; 0 chooses", 0,
                                             CHOICES(0, 16, 32, 64, 128), CHOICES(32, 64, 128)};
const struct parameter host_isa = {"isa",
                                   "instructions: 0 the best here, 1 portable, 2 AVX2, 3 AVX-512 VNNI",
                                   ISA_BEST,
                                   CHOICES(ISA_BEST, ISA_PORTABLE, ISA_AVX2, ISA_AVX512_VNNI),
                                   {0}};
const struct parameter host_threads = {
    "threads",
    "host threads; 0 follows OMP_NUM_THREADS",
    0,
    CHOICES(0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256),
    {0}};
const struct parameter host_tile = {
    "tile", "antennas along a tile of sums in registers; 0 chooses", 0, CHOICES(0, 2, 3, 4), {0}};
const struct parameter host_group_antennas = {
    "group_antennas", "antennas along a block of sums in the cache", 128, CHOICES(16, 32, 64, 128, 256), {0}};

bool host_read_settings(struct plan *plan, struct host_settings *settings)
{
    enum host_isa isa = (enum host_isa)plan_value(plan, "isa");
    int threads = (int)plan_value(plan, "threads");
    *settings = (struct host_settings){.kernel = host_isa_kernel(isa),
                                       .threads = threads ? threads : omp_get_max_threads(),
                                       .tile = (int)plan_value(plan, "tile"),
                                       .block_spectra = plan_value(plan, "block_spectra"),
                                       .group_antennas = plan_value(plan, "group_antennas")};
    if (!settings->kernel)
        return plan_decline(plan, "this processor lacks %s; isa=0 takes the best that it has",
                            host_isa_name(isa));
    if (settings->tile > settings->kernel->tile_max)
        return plan_decline(plan, "these instructions have registers for a tile of %d, not %d",
                            settings->kernel->tile_max, settings->tile);
    return true;
}
