#include "harness/library/choose.h"

#include <math.h>

#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "harness/plan/plan.h"
#include "harness/store/results.h"

bool choice_is_automatic(const char *name)
{
    return !name || text_equal(name, "auto");
}

/* Fills in the choice, and says whether its variant takes this shape on its device. */
static bool try_point(const struct choice_request *request, const char *variant, const cJSON *params,
                      struct choice *choice, struct error *error)
{
    cJSON *object = cJSON_CreateObject(),
          *merged = params ? cJSON_Duplicate(params, true) : cJSON_CreateObject();
    for (int i = 0; i < request->params.count; i++)
        json_set(merged, request->params.items[i].name,
                 cJSON_CreateNumber((double)request->params.items[i].number));
    cJSON_AddStringToObject(object, "workload", request->workload->name);
    cJSON_AddStringToObject(object, "variant", variant);
    cJSON_AddStringToObject(object, "pattern", request->workload->patterns[0]);
    cJSON_AddNumberToObject(object, "seed", 1);
    json_set(object, "shape", values_to_json(&request->shape));
    json_set(object, "params", merged);
    bool ok = point_from_json(&choice->point, object, error) &&
              device_find(choice_is_automatic(request->device_id) ? "auto" : request->device_id,
                          choice->point.variant->backends, &choice->device, error);
    cJSON_Delete(object);

    struct plan_use use = {.is_resident = request->is_resident};
    struct plan *plan = ok ? plan_for_use(&choice->point, &choice->device, use, error) : NULL;
    ok = plan && (!plan->is_declined ||
                  FAIL(error, ERROR_INPUT, "%s cannot run this: %s", variant, plan->failure.message));
    ok = ok && !(use.is_resident && plan->is_streamed && choice_is_automatic(request->variant));
    plan_destroy(plan);
    return ok;
}

/* A resident caller runs one integration at a time, so a stream of them says nothing of its speed. */
static bool has_shape(const struct choice_request *request, const struct result *result)
{
    if (!request->is_resident)
        return workload_shapes_agree(request->workload, &result->shape, &request->shape, true);
    struct values shape = result->shape;
    values_set(&shape, request->workload->length, values_get(&request->shape, request->workload->length));
    return values_equal(&shape, &request->shape);
}

static bool is_candidate(const struct choice_request *request, const struct result *result)
{
    return (result->is_best || request->is_resident) && !result->is_stale && result->variant &&
           (choice_is_automatic(request->variant) ? !result->variant->is_slow
                                                  : text_equal(result->name, request->variant)) &&
           has_shape(request, result);
}

/* NAN if it has none. */
static double resident_rate(const struct result *result)
{
    return result->rate * result->median_ms / json_number(result->record, "resident_ms");
}

static bool is_faster(const struct choice_request *request, const struct result *a, const struct result *b)
{
    if (request->is_resident && !isnan(resident_rate(a)) && !isnan(resident_rate(b)))
        return resident_rate(a) > resident_rate(b);
    return a->rate > b->rate;
}

static void choose_from_log(const struct choice_request *request, const struct results *results,
                            struct choice *choice)
{
    const char *length = request->workload->length;
    const struct result *best = NULL;
    double least_distance = INFINITY;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        double distance = fabs(log((1.0 + (double)values_get_or(&result->shape, length, 0)) /
                                   (1.0 + (double)values_get_or(&request->shape, length, 0))));
        bool is_better = !best || distance < least_distance ||
                         (distance == least_distance && is_faster(request, result, best));
        struct choice candidate = {.is_from_log = true};
        struct error declined;
        if (is_better && is_candidate(request, result) &&
            try_point(request, result->name, json_member(result->record, "params"), &candidate, &declined) &&
            text_equal(candidate.device.name, json_text(result->record, "device")) &&
            text_equal(backend_name(candidate.device.backend), json_text(result->record, "backend"))) {
            *choice = candidate;
            least_distance = distance;
            best = result;
        }
    }
}

/* A rule is {"variant", "params", "at_least": {dimension: n}, "needs_gpu"}; all but the first are optional.
 */
static bool rule_fits(const cJSON *rule, const struct values *shape, const struct device_info *device)
{
    const cJSON *bound;
    cJSON_ArrayForEach (bound, json_member(rule, "at_least"))
        if ((double)values_get_or(shape, bound->string, 0) < bound->valuedouble)
            return false;
    return device->is_gpu || !cJSON_IsTrue(json_member(rule, "needs_gpu"));
}

static bool choose_from_defaults(const struct choice_request *request, struct choice *choice,
                                 struct error *error)
{
    char path[256];
    text_format(path, sizeof path, "variants/%s/defaults.json", request->workload->name);
    cJSON *rules = cJSON_Parse(embedded_text(path));
    FAIL(error, ERROR_INPUT, "no variant of %s is known to run this; name one with --variant",
         request->workload->name);
    bool is_found = false;
    for (const cJSON *rule = rules ? rules->child : NULL; rule && !is_found; rule = rule->next) {
        const char *variant = json_text(rule, "variant");
        is_found = (choice_is_automatic(request->variant) || text_equal(variant, request->variant)) &&
                   try_point(request, variant, json_member(rule, "params"), choice, error) &&
                   rule_fits(rule, &request->shape, &choice->device);
    }
    cJSON_Delete(rules);
    return is_found || (!choice_is_automatic(request->variant) &&
                        try_point(request, request->variant, NULL, choice, error));
}

bool choose_point(const struct choice_request *request, struct choice *choice, struct error *error)
{
    struct results *results = results_load(request->db_path, request->workload, error);
    if (!results)
        return false;
    *choice = (struct choice){0};
    choose_from_log(request, results, choice);
    results_destroy(results);
    struct error reason; /* why the latest variant was passed over */
    if (choice->is_from_log || choose_from_defaults(request, choice, &reason))
        return true;
    *error = reason;
    return false;
}
