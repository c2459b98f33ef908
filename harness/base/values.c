#include "harness/base/values.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

const struct value *values_find(const struct values *values, const char *name)
{
    for (int i = 0; i < values->count; i++)
        if (text_equal(values->items[i].name, name))
            return &values->items[i];
    return NULL;
}

int64_t values_get_or(const struct values *values, const char *name, int64_t fallback)
{
    const struct value *value = values_find(values, name);
    return value ? value->number : fallback;
}

int64_t values_get(const struct values *values, const char *name)
{
    const struct value *value = values_find(values, name);
    assert(value);
    return value->number;
}

void values_set(struct values *values, const char *name, int64_t number)
{
    const struct value *existing = values_find(values, name);
    ptrdiff_t index = existing ? existing - values->items : values->count++;
    assert(index < VALUES_MAX);
    text_copy(values->items[index].name, VALUE_NAME_BYTES, name);
    values->items[index].number = number;
    values->items[index].word = NULL;
}

void values_set_word(struct values *values, const char *name, int64_t number, const char *word)
{
    values_set(values, name, number);
    values->items[values_find(values, name) - values->items].word = word;
}

bool values_have_same_names(const struct values *a, const struct values *b)
{
    bool ok = a->count == b->count;
    for (int i = 0; ok && i < a->count; i++)
        ok = values_find(b, a->items[i].name) != NULL;
    return ok;
}

bool values_equal(const struct values *a, const struct values *b)
{
    for (int i = 0; i < a->count; i++) {
        const struct value *other = values_find(b, a->items[i].name);
        if (!other || other->number != a->items[i].number)
            return false;
    }
    return a->count == b->count;
}

cJSON *values_to_json(const struct values *values)
{
    cJSON *object = cJSON_CreateObject();
    for (const struct value *value = values->items; value < values->items + values->count; value++)
        json_set(object, value->name,
                 value->word ? cJSON_CreateString(value->word) : cJSON_CreateNumber((double)value->number));
    return object;
}

bool values_from_json(struct values *values, const cJSON *object)
{
    values->count = 0;
    if (!cJSON_IsObject(object) || cJSON_GetArraySize(object) > VALUES_MAX)
        return false;
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        int64_t number;
        if (!json_to_integer(member, &number) || strlen(member->string) >= VALUE_NAME_BYTES)
            return false;
        values_set(values, member->string, number);
    }
    return true;
}

struct values_text values_describe_json(const cJSON *object)
{
    struct values_text result = {{0}};
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        char *printed = cJSON_IsString(member) ? strdup(member->valuestring) : cJSON_PrintUnformatted(member);
        text_append(result.text, sizeof result.text, "%s%s=%s", result.text[0] ? " " : "",
                    member->string ? member->string : "", printed ? printed : "?");
        free(printed);
    }
    text_flatten(result.text);
    return result;
}

struct values_text values_describe(const struct values *values)
{
    cJSON *object = values_to_json(values);
    struct values_text result = values_describe_json(object);
    cJSON_Delete(object);
    return result;
}
