#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/measure/ceilings.h"

/* Takes the plan. */
static bool compile_plan(struct plan *plan, int *kernel_count, struct error *error)
{
    bool ok = plan != NULL;
    for (int i = 0; ok && !plan->is_declined && i < plan->kernel_count; i++, ++*kernel_count)
        ok = device_compile_ahead(&plan->device, plan->kernels[i].source, error);
    plan_destroy(plan);
    return ok;
}

static bool compile_shape(struct point *point, const char *shape, const struct device_info *card,
                          int *kernel_count, struct error *error)
{
    cJSON *object = cJSON_Parse(shape);
    values_from_json(&point->shape, object);
    cJSON_Delete(object);
    return workload_complete_shape(point->variant->workload, &point->shape, &point->shape, error) &&
           compile_plan(plan_for_point(point, card, error), kernel_count, error);
}

/* For the default shape; or if it declines that, for the first awkward shape that it takes. */
static bool compile_variant(const struct variant *variant, const struct device_info *card,
                            struct error *error)
{
    struct point point = {.variant = variant, .params = variant_defaults(variant)};
    int kernel_count = 0;
    bool ok = compile_shape(&point, "{}", card, &kernel_count, error);
    for (const char *const *shape = variant->workload->awkward; ok && kernel_count == 0 && *shape; shape++)
        ok = compile_shape(&point, *shape, card, &kernel_count, error);
    if (ok)
        printf("%s %s %s: %s\n", card->id, variant->workload->name, variant->name,
               kernel_count ? "compiled" : "no kernel for this card");
    else
        error_prefix(error, "%s %s", variant->workload->name, variant->name);
    return ok;
}

static bool compile(const struct invocation *invocation, struct error *error)
{
    struct device_info card;
    if (!device_imagine_cuda(invocation->operands[0], &card, error) || !ceilings_compile_ahead(&card, error))
        return false;
    for (const struct variant *const *variant = all_variants; *variant; variant++)
        if ((*variant)->backends & BACKEND_CUDA && !compile_variant(*variant, &card, error))
            return false;
    return true;
}

const struct command compile_command = {
    .name = "compile",
    .summary = "Compile ahead every CUDA kernel that a card supports; it needs no GPU",
    .operands = "ARCHITECTURE",
    .min_operands = 1,
    .max_operands = 1,
    .run = compile,
};
