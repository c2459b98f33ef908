#include "harness/space/reals.h"

#include "harness/space/datum.h"

void reals_mark(cJSON *record, const char *name)
{
    int64_t whole;
    if (!json_to_integer(json_member(json_member(record, "params"), name), &whole))
        return;
    cJSON *names = json_member(record, "real_params");
    cJSON_AddItemToArray(names ? names : cJSON_AddArrayToObject(record, "real_params"),
                         cJSON_CreateString(name));
}

cJSON *reals_restore(const cJSON *record)
{
    cJSON *params = cJSON_Duplicate(json_member(record, "params"), true);
    const cJSON *name;
    int64_t whole;
    cJSON_ArrayForEach (name, json_member(record, "real_params"))
        if (cJSON_IsString(name) && json_to_integer(json_member(params, name->valuestring), &whole))
            cJSON_ReplaceItemInObjectCaseSensitive(
                params, name->valuestring, cJSON_CreateRaw(datum_spell(datum_real((double)whole)).text));
    return params;
}
