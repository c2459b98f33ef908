#include "variants/scan/tiled.h"

#include <assert.h>

struct tiled_scan tiled_scan_prepare(struct plan *plan, int64_t length, int64_t threads)
{
    plan_define(plan, "scan_threads", threads);
    struct tiled_scan scan = {.scan_tiles = plan_kernel(plan, "kernels/scan/tiled.cu", "scan_tiles"),
                              .add_starts = plan_kernel(plan, "kernels/scan/tiled.cu", "add_starts"),
                              .threads = threads};
    do {
        assert(scan.level_count < TILED_LEVELS_MAX);
        int64_t tiles = max_i64(divide_up(length, 2 * threads), 1);
        scan.levels[scan.level_count++] =
            (struct tiled_level){length, tiles, arrays_words(plan, "sums", tiles)};
        length = tiles;
    } while (length > 1);
    return scan;
}

void tiled_scan_launch(struct plan *plan, const struct tiled_scan *scan, int input, int output)
{
    for (int i = 0; i < scan->level_count; i++) {
        const struct tiled_level *level = &scan->levels[i];
        int from = i > 0 ? level[-1].sums : input, to = i > 0 ? from : output;
        plan_launch(
            plan, scan->scan_tiles, GRID(level->tiles, scan->threads),
            ARGUMENTS(ARG_BUFFER(from), ARG_BUFFER(to), ARG_BUFFER(level->sums), ARG_I64(level->length)));
    }
    for (int i = scan->level_count - 2; i >= 0; i--) {
        const struct tiled_level *level = &scan->levels[i];
        plan_launch(plan, scan->add_starts, GRID(level->tiles, scan->threads),
                    ARGUMENTS(ARG_BUFFER(i > 0 ? level[-1].sums : output), ARG_BUFFER(level->sums),
                              ARG_I64(level->length)));
    }
}
