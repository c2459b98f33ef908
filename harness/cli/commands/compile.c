#include "harness/cli/command.h"
#include "harness/run/ahead.h"

/* Takes the kernels. The ceilings have no variant. */
static bool print_json(const struct device_info *card, const struct variant *variant, cJSON *kernels,
                       const struct error *reason, struct error *error)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "compilation");
    cJSON_AddStringToObject(line, "compiler", card->compiler);
    cJSON_AddStringToObject(line, "flags", card->flags);
    if (variant) {
        cJSON_AddStringToObject(line, "workload", variant->workload->name);
        cJSON_AddStringToObject(line, "variant", variant->name);
    }
    if (reason->kind != ERROR_NONE)
        cJSON_AddStringToObject(line, "message", reason->message);
    cJSON_AddItemToObject(line, "kernels", kernels);
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool compile_one(const struct device_info *card, const struct variant *variant, bool is_json,
                        struct error *error)
{
    struct error reason = {0};
    cJSON *kernels =
        variant ? ahead_compile_variant(variant, card, &reason, error) : ahead_compile_ceilings(card, error);
    if (!kernels || is_json)
        return kernels && print_json(card, variant, kernels, &reason, error);
    if (variant)
        printf("%s %s %s: %s\n", card->id, variant->workload->name, variant->name,
               kernels->child ? "compiled" : "no kernel for this card");
    cJSON_Delete(kernels);
    return true;
}

static bool compile(const struct invocation *invocation, struct error *error)
{
    const char *name = option_text(invocation, "workload");
    const struct workload *only = name ? workload_find(name, error) : NULL;
    bool is_json = option_is_given(invocation, "json");
    struct device_info card;
    bool ok = (!name || only) && device_imagine_cuda(invocation->operands[0], &card, error) &&
              compile_one(&card, NULL, is_json, error);
    for (const struct variant *const *variant = all_variants; ok && *variant; variant++)
        if ((*variant)->backends & BACKEND_CUDA && (!only || (*variant)->workload == only))
            ok = compile_one(&card, *variant, is_json, error);
    return ok;
}

const struct command compile_command = {
    .name = "compile",
    .summary =
        "Compile ahead every CUDA kernel that a card supports, and check that it fits; it needs no GPU",
    .operands = "ARCHITECTURE",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const struct option[]){{"workload", "NAME", "only this workload (default: all)", 0},
                                       OPTION_JSON,
                                       {0}},
    .run = compile,
};
