#include "harness/plan/needs.h"

bool plan_need_double(struct plan *plan)
{
    return plan->device.has_double ||
           plan_decline(plan, "it needs double precision, which %s lacks", plan->device.id);
}

bool plan_need_atomics_64(struct plan *plan)
{
    return !plan->device.lacks_atomics_64 ||
           plan_decline(plan, "it needs 64-bit atomics (cl_khr_int64_base_atomics), which %s lacks",
                        plan->device.id);
}

bool plan_need_wgmma(struct plan *plan)
{
    const struct device_info *card = &plan->device;
    if (card->cuda_arch != 90)
        return plan_decline(plan, "it needs Hopper (sm_90), and this card is sm_%d", card->cuda_arch);
    return !card->lacks_sm_90a ||
           plan_decline(
               plan,
               "it needs Hopper's sm_90a, which takes CUDA 12 or later and no HARNESS_CUDA_ARCH; this is %s",
               card->compiler);
}
