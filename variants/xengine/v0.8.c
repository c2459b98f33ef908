#include "variants/xengine/fused.h"
#include "variants/xengine/stream.h"

static const struct parameter piece_mib = STREAM_PIECE_MIB(16);

static void launch(struct plan *plan, struct piece piece)
{
    stream_begin_adding(plan, piece);
    fused_launch(plan, piece.input, piece.output, piece.spectra);
}

static void describe(struct plan *plan)
{
    stream_describe(plan, (struct correlator){.launch = launch});
}

const struct variant xengine_v0_8 = {
    .workload = &xengine_workload,
    .name = "v0.8",
    .parent = "v0.7",
    .idea = "Copies overlap kernels",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&fused_block_size, &fused_blocks_per_unit, &piece_mib, &stream_copy_streams),
    .describe = describe,
};
