#include "harness/space/axes.h"

#include <assert.h>

#include "harness/base/text.h"

struct axis *axes_add(struct axes *axes, const char *name)
{
    assert(axes->count < VALUES_MAX);
    struct axis *axis = &axes->items[axes->count++];
    text_copy(axis->name, sizeof axis->name, name);
    axis->count = 0;
    return axis;
}

void axis_add(struct axis *axis, int64_t value)
{
    for (int i = 0; i < axis->count; i++)
        if (axis->values[i] == value)
            return;
    assert(axis->count < AXIS_VALUES_MAX);
    axis->values[axis->count++] = value;
}

bool axis_from_json(struct axis *axis, const cJSON *item, struct error *error)
{
    bool is_list = cJSON_IsArray(item);
    if (is_list && (!item->child || cJSON_GetArraySize(item) > AXIS_VALUES_MAX))
        return FAIL(error, ERROR_INPUT, "%s has %d values; give from 1 to %d", axis->name,
                    cJSON_GetArraySize(item), AXIS_VALUES_MAX);
    for (const cJSON *element = is_list ? item->child : item; element;
         element = is_list ? element->next : NULL) {
        int64_t value;
        if (!json_to_integer(element, &value))
            return FAIL(error, ERROR_INPUT, "%s must be a whole number below 10^15, or a list of them",
                        axis->name);
        axis_add(axis, value);
    }
    return true;
}

double axes_size(const struct axes *axes)
{
    double size = 1;
    for (int i = 0; i < axes->count; i++)
        size *= axes->items[i].count;
    return size;
}

struct values axes_at(const struct axes *axes, int64_t index)
{
    struct values values = {.count = axes->count};
    for (int i = axes->count - 1; i >= 0; i--) {
        const struct axis *axis = &axes->items[i];
        text_copy(values.items[i].name, VALUE_NAME_BYTES, axis->name);
        values.items[i].number = axis->values[index % axis->count];
        index /= axis->count;
    }
    return values;
}
