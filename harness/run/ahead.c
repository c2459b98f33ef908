#include "harness/run/ahead.h"

#include <string.h>

#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "harness/measure/ceilings.h"

/* An assembled source names its file in the first #line. */
static cJSON *name_kernel(const struct plan_kernel *kernel)
{
    char file[256] = "";
    const char *line = strstr(kernel->source, "#line 1 \"");
    if (line)
        sscanf(line, "#line 1 \"%255[^\"]", file);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", file);
    cJSON_AddStringToObject(object, "entry", kernel->entry);
    return object;
}

static bool is_listed(const cJSON *kernels, const cJSON *kernel)
{
    const cJSON *known;
    cJSON_ArrayForEach (known, kernels)
        if (text_equal(json_text(known, "file"), json_text(kernel, "file")) &&
            text_equal(json_text(known, "entry"), json_text(kernel, "entry")))
            return true;
    return false;
}

static bool compile_kernel(const struct plan *plan, int index, cJSON *object, struct error *error)
{
    struct build build = plan_build(plan, index);
    struct resources resources;
    if (!device_resources_ahead(&plan->device, &build, &resources, error))
        return false;
    int64_t threads = 0, shared_bytes = resources.shared_bytes;
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        if (step->kind == STEP_LAUNCH && step->kernel == index) {
            const int64_t *block = step->geometry.threads;
            threads = max_i64(threads, block[0] * max_i64(block[1], 1) * max_i64(block[2], 1));
            shared_bytes = max_i64(shared_bytes, resources.shared_bytes + step->geometry.shared_bytes);
        }
    cJSON_AddNumberToObject(object, "registers", (double)resources.registers);
    cJSON_AddNumberToObject(object, "spill_bytes", (double)resources.spill_bytes);
    if (threads > 0) /* else host code launches it */
        cJSON_AddNumberToObject(object, "threads", (double)threads);
    cJSON_AddNumberToObject(object, "shared_bytes", (double)shared_bytes);
    if (shared_bytes > plan->device.shared_bytes)
        return FAIL(error, ERROR_INPUT, "%s needs %s of shared memory, and %s allows %s", build.entry,
                    text_bytes((double)shared_bytes).text, plan->device.id,
                    text_bytes((double)plan->device.shared_bytes).text);
    return resources.registers < 0 || threads <= resources.max_block_threads ||
           FAIL(error, ERROR_INPUT, "%s has %d threads of %d registers, which is more than a block can hold",
                build.entry, (int)threads, (int)resources.registers);
}

static bool compile_plan(const struct plan *plan, bool only_new, cJSON *kernels, struct error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < plan->kernel_count; i++) {
        cJSON *kernel = name_kernel(&plan->kernels[i]);
        if (only_new && is_listed(kernels, kernel)) {
            cJSON_Delete(kernel);
            continue;
        }
        cJSON_AddItemToArray(kernels, kernel);
        ok = compile_kernel(plan, i, kernel, error);
    }
    return ok;
}

static cJSON *conclude(cJSON *kernels, bool ok)
{
    if (!ok)
        cJSON_Delete(kernels);
    return ok ? kernels : NULL;
}

cJSON *ahead_compile_ceilings(const struct device_info *card, struct error *error)
{
    cJSON *kernels = cJSON_CreateArray();
    struct plan *plan = ceilings_plan(card, error);
    bool ok = plan && compile_plan(plan, false, kernels, error);
    plan_destroy(plan);
    return conclude(kernels, ok);
}

struct survey {
    const struct variant *variant;
    const struct device_info *card;
    cJSON *kernels;
    bool is_taken;       /* some plan was not declined */
    struct error reason; /* of the first that was */
};

/* What the objects leave out has its default. */
static bool compile_point(struct survey *survey, const cJSON *shape, const cJSON *params, bool only_new,
                          struct error *error)
{
    cJSON *object = cJSON_CreateObject();
    const struct workload *workload = survey->variant->workload;
    cJSON_AddStringToObject(object, "workload", workload->name);
    cJSON_AddStringToObject(object, "variant", survey->variant->name);
    cJSON_AddStringToObject(object, "pattern", workload->patterns[0]);
    cJSON_AddNumberToObject(object, "seed", 1);
    json_set(object, "shape", shape ? cJSON_Duplicate(shape, true) : cJSON_CreateObject());
    json_set(object, "params", params ? cJSON_Duplicate(params, true) : cJSON_CreateObject());
    struct point point;
    struct plan *plan =
        point_from_json(&point, object, error) ? plan_for_point(&point, survey->card, error) : NULL;
    cJSON_Delete(object);
    if (plan && !plan->is_declined)
        survey->is_taken = true;
    else if (plan && survey->reason.kind == ERROR_NONE)
        survey->reason = plan->failure;
    bool ok = plan && (plan->is_declined || compile_plan(plan, only_new, survey->kernels, error));
    plan_destroy(plan);
    return ok;
}

static bool compile_rules(struct survey *survey, struct error *error)
{
    char path[256];
    text_format(path, sizeof path, "variants/%s/defaults.json", survey->variant->workload->name);
    cJSON *rules = cJSON_Parse(embedded_text(path));
    bool ok = true;
    for (const cJSON *rule = rules ? rules->child : NULL; ok && rule; rule = rule->next)
        if (text_equal(json_text(rule, "variant"), survey->variant->name) &&
            (json_member(rule, "at_least") || json_member(rule, "params")))
            ok = compile_point(survey, json_member(rule, "at_least"), json_member(rule, "params"), false,
                               error);
    cJSON_Delete(rules);
    return ok;
}

cJSON *ahead_compile_variant(const struct variant *variant, const struct device_info *card,
                             struct error *reason, struct error *error)
{
    struct survey survey = {.variant = variant, .card = card, .kernels = cJSON_CreateArray()};
    bool ok = compile_point(&survey, NULL, NULL, false, error) && compile_rules(&survey, error);
    for (const char *const *text = variant->workload->awkward; ok && *text; text++) {
        cJSON *shape = cJSON_Parse(*text);
        ok = compile_point(&survey, shape, NULL, true, error);
        cJSON_Delete(shape);
    }
    *reason = survey.is_taken ? (struct error){0} : survey.reason;
    if (!ok)
        error_prefix(error, "%s %s", variant->workload->name, variant->name);
    return conclude(survey.kernels, ok);
}
