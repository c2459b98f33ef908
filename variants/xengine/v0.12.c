#include "harness/plan/needs.h"
#include "variants/xengine/native.h"

enum {
    ANTENNAS_MIN = 33,
    STAGE_SPECTRA = 64,
    SECTOR_BYTES = 32,
    TASK_BYTES = STAGE_SPECTRA * 128,
    PLACE_COUNTS_BYTES = 256
};

static const struct parameter depth = {"depth",
                                       "stages of every block that the ring in the L2 cache holds, at 4 bits",
                                       16,
                                       CHOICES(8, 12, 16, 24),
                                       {0}};

/* All blocks work on `sets` sets of channels at once, and on `interleave` stages of each. */
struct wave {
    int64_t sets, channels, interleave, blocks, places;
};

static struct wave wave_with(const struct plan *plan, const struct native_tiling *tiling, int64_t sets)
{
    sets = min_i64(sets, tiling->sets);
    int64_t interleave = plan->device.compute_units / (sets * tiling->set_jobs);
    return (struct wave){sets, sets * tiling->squares, interleave, sets * tiling->set_jobs * interleave,
                         plan_value(plan, "depth") * 4 / plan_value(plan, "bits")};
}

/* The widest of the waves that leave the fewest blocks idle. It reads whole sectors of each row, and pairs of
 * them where it can. It has no sets if not one sector's fit. */
static struct wave wave_of(const struct plan *plan)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    struct native_tiling tiling = native_tiling_of(&shape);
    int64_t sector_sets = SECTOR_BYTES * 4 / shape.bits / tiling.squares;
    int64_t sectors = plan->device.compute_units / tiling.set_jobs / sector_sets;
    if (sectors == 0)
        return (struct wave){0};
    struct wave best = wave_with(plan, &tiling, sector_sets);
    for (int64_t pairs = 1; pairs <= sectors / 2; pairs++) {
        struct wave wave = wave_with(plan, &tiling, 2 * pairs * sector_sets);
        if (pairs == 1 || divide_up(tiling.sets, wave.sets) * best.interleave <=
                              divide_up(tiling.sets, best.sets) * wave.interleave)
            best = wave;
    }
    return best;
}

static int64_t ring_bytes(struct plan *plan, int64_t spectra)
{
    (void)spectra;
    struct wave wave = wave_of(plan);
    return wave.places * wave.interleave * wave.channels * plan_value(plan, "antennas") * STAGE_SPECTRA *
           plan_value(plan, "bits") / 4;
}

static void launch(struct plan *plan, struct piece piece)
{
    struct wave wave = wave_of(plan);
    int64_t rounds = divide_up(piece.spectra, STAGE_SPECTRA * wave.interleave);
    int64_t slices = divide_up(rounds, SLICE_SPECTRA_MAX / STAGE_SPECTRA);
    plan_define(plan, "wave_sets", wave.sets);
    plan_define(plan, "interleave", wave.interleave);
    plan_define(plan, "ring_places", wave.places);

    /* A second warpgroup turns where the multipliers leave it the registers. */
    struct native_copiers copiers = {plan_value(plan, "antennas") <= NATIVE_TILE_ROWS ? 2 : 1,
                                     .stage_spectra = STAGE_SPECTRA};
    copiers.shared_bytes = (4 * copiers.warpgroups - 1) * TASK_BYTES;
    struct geometry geometry = native_begin(plan, piece, copiers, wave.blocks, slices * wave.interleave);
    geometry.is_cooperative = true;
    plan_clear(plan, piece.counts);
    plan_launch(plan, plan_kernel(plan, "kernels/xengine/correlate_turning.cu", "correlate"), geometry,
                ARGUMENTS(ARG_BUFFER(piece.input), ARG_BUFFER(piece.output), ARG_BUFFER(piece.counts),
                          ARG_BUFFER(piece.scratch), ARG_I64(piece.spectra), ARG_I32(slices),
                          ARG_I32(divide_up(rounds, slices))));
}

static bool is_supported(struct plan *plan)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    if (shape.layout != LAYOUT_TIME_INPUT_CHANNEL)
        return plan_decline(plan, "it turns the default layout; v0.11 reads this one as it lies");
    if (shape.antennas < ANTENNAS_MIN)
        return plan_decline(plan, "it takes %d antennas or more; v0.9 turns fewer within a block",
                            ANTENNAS_MIN);
    if (shape.channels * shape.bits / 4 % 16 != 0)
        return plan_decline(plan,
                            "an antenna's channels must be a multiple of 16 bytes; v0.10 takes any number");
    return plan_need_wgmma(plan) &&
           (wave_of(plan).sets > 0 ||
            plan_decline(
                plan, "the card cannot hold the sums of %d bytes of channels at once; v0.10 takes any array",
                SECTOR_BYTES));
}

static void describe(struct plan *plan)
{
    if (is_supported(plan))
        stream_describe(plan,
                        (struct correlator){ring_bytes, launch, wave_of(plan).places * PLACE_COUNTS_BYTES});
}

const struct variant xengine_v0_12 = {
    .workload = &xengine_workload,
    .name = "v0.12",
    .parent = "v0.10",
    .idea = "The corner turn stays in the L2 cache",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .parameters = PARAMETERS(&depth, &tensor_piece_mib, &stream_copy_streams),
    .describe = describe,
};
