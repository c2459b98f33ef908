#include "harness/measure/request.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/plan/edits.h"

struct request request_for(const struct point *point, const struct device_info *device, double sample_seconds)
{
    return (struct request){.point = *point, .device = *device, .sample_seconds = sample_seconds};
}

cJSON *request_to_json(const struct request *request)
{
    const struct spec *spec = spec_of(request->point.variant);
    cJSON *object = cJSON_CreateObject();
    point_to_json(&request->point, object);
    if (spec) {
        json_set(object, "params", values_to_json(&request->point.params));
        cJSON_AddStringToObject(object, "spec", spec->path);
        cJSON_AddStringToObject(object, "source_hash", spec->sources_hash.text);
    }
    if (!spec)
        json_set(object, "edits",
                 request->point.edits ? cJSON_Duplicate(request->point.edits, true)
                                      : edits_of_checkout(request->point.variant));
    json_set(object, "device", device_info_to_json(&request->device));
    cJSON_AddNumberToObject(object, "sample_seconds", request->sample_seconds);
    method_add(object, request->method);
    cJSON_AddNumberToObject(object, "checked_launches", request->checked_launches);
    cJSON_AddBoolToObject(object, "is_build_only", request->is_build_only);
    cJSON_AddBoolToObject(object, "is_under_profiler", request->is_under_profiler);
    cJSON_AddBoolToObject(object, "measures_energy", request->measures_energy);
    cJSON_AddNumberToObject(object, "rival_ms", request->rival_ms);
    cJSON_AddBoolToObject(object, "races_resident", request->races_resident);
    return object;
}

void spec_list_release(struct spec_list *specs)
{
    for (size_t i = 0; i < specs->count; i++)
        spec_destroy(specs->items[i]);
    free(specs->items);
}

static const struct spec *find_spec(struct spec_list *specs, const char *path, const char *hash,
                                    struct error *error)
{
    for (size_t i = 0; i < specs->count; i++)
        if (text_equal(specs->items[i]->path, path) && text_equal(specs->items[i]->sources_hash.text, hash))
            return specs->items[i];
    struct spec *spec = spec_load(path, error);
    if (spec && spec_read_files(spec, error) &&
        (text_equal(spec->sources_hash.text, hash) ||
         FAIL(error, ERROR_INPUT, "%s or its kernel changed during the run; run again", path)) &&
        grow(&specs->items, specs->count, sizeof(struct spec *), error))
        return specs->items[specs->count++] = spec;
    spec_destroy(spec);
    return NULL;
}

static bool read_spec_point(struct point *point, const cJSON *object, struct spec_list *specs,
                            struct error *error)
{
    const struct spec *spec =
        find_spec(specs, json_text(object, "spec"), json_text(object, "source_hash"), error);
    if (!spec)
        return false;
    *point = spec_point(spec, (int[VALUES_MAX]){0}, (uint64_t)json_number(object, "seed"));
    return (values_from_json(&point->shape, json_member(object, "shape")) &&
            values_from_json(&point->params, json_member(object, "params"))) ||
           FAIL(error, ERROR_INPUT, "a point needs a shape and params");
}

bool request_from_json(struct request *request, const cJSON *object, struct spec_list *specs,
                       struct error *error)
{
    device_info_from_json(&request->device, json_member(object, "device"));
    request->sample_seconds = json_number(object, "sample_seconds");
    request->is_build_only = cJSON_IsTrue(json_member(object, "is_build_only"));
    request->is_under_profiler = cJSON_IsTrue(json_member(object, "is_under_profiler"));
    request->measures_energy = cJSON_IsTrue(json_member(object, "measures_energy"));
    request->rival_ms = json_number(object, "rival_ms");
    request->races_resident = cJSON_IsTrue(json_member(object, "races_resident"));
    request->checked_launches = (int)json_number(object, "checked_launches");
    return method_from_json(&request->method, json_member(object, "method"), error) &&
           (json_member(object, "spec") ? read_spec_point(&request->point, object, specs, error)
                                        : point_from_json(&request->point, object, error));
}
