#include "harness/measure/method.h"

#include "harness/base/text.h"

static const char *const CACHE_NAMES[] = {[CACHE_WARM] = "warm", [CACHE_COLD] = "cold"};

static bool read_count(const cJSON *item, const char *what, int least, int most, int *count,
                       struct error *error)
{
    int64_t value;
    if (!json_to_integer(item, &value) || value < least || value > most)
        return FAIL(error, ERROR_INPUT, "the number of %s must be a whole number from %d to %d", what, least,
                    most);
    *count = (int)value;
    return true;
}

bool method_read(struct method *method, const cJSON *item, struct error *error)
{
    if (!item)
        return true;
    if (text_equal(item->string, "samples"))
        return read_count(item, "samples", 1, SAMPLES_MAX, &method->samples, error);
    if (text_equal(item->string, "warm_up")) {
        method->has_warm_up = true;
        return read_count(item, "warm-up runs", 0, WARM_UP_MAX, &method->warm_up, error);
    }
    if (text_equal(item->string, "profile")) {
        method->profiles = cJSON_IsTrue(item);
        return cJSON_IsBool(item) || FAIL(error, ERROR_INPUT, "\"profile\" must be true or false");
    }
    for (method->cache = CACHE_WARM; method->cache <= CACHE_COLD; method->cache++)
        if (text_equal(cJSON_GetStringValue(item), CACHE_NAMES[method->cache]))
            return true;
    return FAIL(error, ERROR_INPUT, "the cache must be warm or cold");
}

bool method_from_json(struct method *method, const cJSON *object, struct error *error)
{
    *method = (struct method){0};
    return method_read(method, json_member(object, "samples"), error) &&
           method_read(method, json_member(object, "warm_up"), error) &&
           method_read(method, json_member(object, "cache"), error) &&
           method_read(method, json_member(object, "profile"), error);
}

void method_add(cJSON *record, struct method method)
{
    cJSON *object = method.samples || method.has_warm_up || method.cache || method.profiles
                        ? cJSON_AddObjectToObject(record, "method")
                        : NULL;
    if (method.samples)
        cJSON_AddNumberToObject(object, "samples", method.samples);
    if (method.has_warm_up)
        cJSON_AddNumberToObject(object, "warm_up", method.warm_up);
    if (method.cache)
        cJSON_AddStringToObject(object, "cache", CACHE_NAMES[method.cache]);
    if (method.profiles)
        cJSON_AddTrueToObject(object, "profile");
}

void method_mark_pattern(cJSON *record, const char *pattern, struct method method)
{
    char marked[128];
    text_format(marked, sizeof marked, "%s, %s cache", pattern, CACHE_NAMES[method.cache]);
    json_set(record, "pattern", cJSON_CreateString(marked));
}
