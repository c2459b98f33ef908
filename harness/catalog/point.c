#include "harness/catalog/point.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/text.h"

void point_to_json(const struct point *point, cJSON *object)
{
    cJSON_AddStringToObject(object, "workload", point->variant->workload->name);
    cJSON_AddStringToObject(object, "variant", point->variant->name);
    json_set(object, "shape", values_to_json(&point->shape));
    if (point->variant->spell_params)
        point->variant->spell_params(point->variant, &point->params, object);
    else
        json_set(object, "params", values_to_json(&point->params));
    cJSON_AddStringToObject(object, "pattern", point->pattern);
    cJSON_AddNumberToObject(object, "seed", (double)point->seed);
}

static bool read_params(struct point *point, const struct values *given, struct error *error)
{
    point->params = variant_defaults(point->variant);
    for (int i = 0; i < given->count; i++) {
        const struct value *value = &given->items[i];
        const struct parameter *parameter = variant_parameter(point->variant, value->name);
        if (!parameter || !parameter_allows(parameter, value->number))
            return FAIL(error, ERROR_INPUT, "%s does not take %s=%" PRId64 "; see `harness list`",
                        point->variant->name, value->name, value->number);
        values_set(&point->params, value->name, value->number);
    }
    return true;
}

bool point_from_json(struct point *point, const cJSON *object, struct error *error)
{
    const struct workload *workload = workload_find(json_text(object, "workload"), error);
    point->variant = workload ? variant_find(workload, json_text(object, "variant"), error) : NULL;
    char pattern[128]; /* without any remark on the cache */
    text_copy(pattern, sizeof pattern, json_text(object, "pattern"));
    pattern[strcspn(pattern, ",")] = '\0';
    point->pattern = point->variant ? workload_pattern(workload, pattern, error) : NULL;
    if (!point->pattern)
        return false;
    struct values params;
    int64_t seed;
    if (!values_from_json(&params, json_member(object, "params")) ||
        !json_to_integer(json_member(object, "seed"), &seed))
        return FAIL(error, ERROR_INPUT, "a point needs params and a seed, all of integers");
    point->seed = (uint64_t)seed;
    point->edits = json_member(object, "edits");
    return workload_read_shape(workload, json_member(object, "shape"), &point->shape, error) &&
           read_params(point, &params, error);
}
