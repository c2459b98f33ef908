#include "variants/scan/tree.h"

struct tree_scan tree_scan_prepare(struct plan *plan, bool only_workers)
{
    plan_define(plan, "only_workers", only_workers);
    return (struct tree_scan){only_workers, plan_kernel(plan, "kernels/scan/tree.cu", "sweep_up"),
                              plan_kernel(plan, "kernels/scan/tree.cu", "sweep_down")};
}

static void launch_level(struct plan *plan, const struct tree_scan *scan, int kernel, int values,
                         int64_t length, int64_t child_width)
{
    plan_launch(plan, kernel,
                arrays_grid(plan, scan->only_workers ? divide_up(length, 2 * child_width) : length),
                ARGUMENTS(ARG_BUFFER(values), ARG_I64(length), ARG_I64(child_width)));
}

void tree_scan_launch(struct plan *plan, const struct tree_scan *scan, int values, int64_t length)
{
    if (length == 1) { /* a tree without nodes */
        plan_clear(plan, values);
        return;
    }
    int64_t child_width = 1;
    for (; 2 * child_width < length; child_width *= 2)
        launch_level(plan, scan, scan->sweep_up, values, length, child_width);
    for (; child_width > 0; child_width /= 2)
        launch_level(plan, scan, scan->sweep_down, values, length, child_width);
}

void tree_scan_describe(struct plan *plan, bool only_workers)
{
    struct arrays arrays = arrays_copy_in(plan);
    plan_stage(plan, "scan");
    plan_launch(plan, plan_kernel(plan, "kernels/scan/copy.cu", "copy"), arrays_grid(plan, arrays.length),
                ARGUMENTS(ARG_BUFFER(arrays.input), ARG_BUFFER(arrays.output), ARG_I64(arrays.length)));
    struct tree_scan scan = tree_scan_prepare(plan, only_workers);
    tree_scan_launch(plan, &scan, arrays.output, arrays.length);
    arrays_copy_out(plan, &arrays);
}
