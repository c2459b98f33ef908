/* "ConfigurationSpace": the parameters and the conditions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

enum parameter_type { TYPE_INT, TYPE_UINT, TYPE_FLOAT, TYPE_BOOL, TYPE_STRING };

static bool convert(struct datum *value, enum parameter_type type)
{
    if (type == TYPE_STRING || !datum_is_number(*value))
        return type == TYPE_STRING && value->kind == DATUM_TEXT && !strpbrk(value->text, "\\\r\n") &&
               strlen(value->text) < DATUM_TEXT_BYTES;
    double number = datum_number(*value);
    if (type == TYPE_FLOAT) {
        *value = datum_real(number);
        return true;
    }
    if (number != floor(number) || fabs(number) > (type == TYPE_BOOL ? 1 : (double)JSON_MAX_INTEGER) ||
        (type != TYPE_INT && number < 0))
        return false;
    *value = type == TYPE_BOOL ? datum_boolean(number != 0) : datum_integer((int64_t)number);
    return true;
}

/* The values are the list's items, or else the JSON array's. */
static bool add_values(struct reader *reader, const char *name, enum parameter_type type, struct datum list,
                       const cJSON *item)
{
    size_t count = cJSON_IsArray(item) ? (size_t)cJSON_GetArraySize(item) : list.count;
    struct datum *values = allocate(count, sizeof *values, reader->error);
    const cJSON *element = item->child;
    bool ok = values != NULL;
    for (size_t i = 0; ok && i < count; i++, element = element ? element->next : NULL) {
        if (i < list.count)
            values[i] = list.items[i];
        ok = ((!element || datum_from_json(&values[i], element)) && convert(&values[i], type)) ||
             FAIL(reader->error, ERROR_INPUT, "value %zu of %s does not fit its \"Type\"; change one of them",
                  i + 1, name);
    }
    ok = ok && space_add_parameter(&reader->spec->space, name, values, count, reader->error);
    free(values);
    return ok || blame(reader, item);
}

static bool read_values(struct reader *reader, const char *name, enum parameter_type type, const cJSON *item)
{
    struct datum list = {0};
    if (cJSON_IsArray(item))
        return add_values(reader, name, type, list, item);
    struct expression *expression = expression_parse(item->valuestring, NULL, 0, reader->error);
    bool ok = (expression && expression_evaluate(expression, NULL, &list, reader->error) &&
               (list.kind == DATUM_LIST ||
                FAIL(reader->error, ERROR_INPUT, "the values must be a list, such as [1, 2, 4]"))) ||
              blame_formula(reader->spec, item, reader->error);
    ok = ok && add_values(reader, name, type, list, item);
    expression_destroy(expression);
    return ok;
}

static bool read_parameter(struct reader *reader, const cJSON *object)
{
    struct space *space = &reader->spec->space;
    const cJSON *name, *values;
    int type = TYPE_INT;
    if (!read_member(reader, object, "Name", cJSON_String, REQUIRED, &name) ||
        !read_choice(reader, object, "Type", WORDS("int", "uint", "float", "bool", "string"), REQUIRED,
                     &type) ||
        !read_member(reader, object, "Values", cJSON_String | cJSON_Array, REQUIRED, &values))
        return false;
    if (!text_is_identifier(name->valuestring))
        return REJECT(reader, name, "\"%s\" cannot be a macro's name; use letters, digits and _",
                      name->valuestring);
    if (space_parameter_named(space, name->valuestring) >= 0)
        return REJECT(reader, name, "there are two parameters named %s; keep one", name->valuestring);
    if (!read_values(reader, name->valuestring, type, values))
        return false;
    struct datum *usual = &reader->spec->defaults[space->parameter_count - 1];
    if (!datum_from_json(usual, json_member(object, "Default")) || !convert(usual, type))
        *usual = space->parameters[space->parameter_count - 1].values[0];
    return true;
}

bool read_configuration_space(struct reader *reader, const cJSON *object)
{
    struct spec *spec = reader->spec;
    const cJSON *parameters, *conditions, *item, *expression;
    if (!read_member(reader, object, "TuningParameters", cJSON_Array, REQUIRED, &parameters) ||
        !read_member(reader, object, "Conditions", cJSON_Array, OPTIONAL, &conditions))
        return false;
    cJSON_ArrayForEach (item, parameters)
        if (!read_parameter(reader, item))
            return false;
    spec->conditions =
        allocate((size_t)cJSON_GetArraySize(conditions), sizeof *spec->conditions, reader->error);
    cJSON_ArrayForEach (item, conditions)
        if (!spec->conditions ||
            !read_member(reader, item, "Expression", cJSON_String, REQUIRED, &expression) ||
            !read_formula(reader, expression, &spec->conditions[spec->condition_count++]))
            return false;
    return spec->conditions != NULL;
}

bool spec_enumerate(struct spec *spec, struct error *error)
{
    struct expression **conditions = allocate((size_t)spec->condition_count, sizeof *conditions, error);
    if (!conditions)
        return false;
    for (int i = 0; i < spec->condition_count; i++)
        conditions[i] = spec->conditions[i].expression;
    int culprit;
    bool ok = space_enumerate(&spec->space, conditions, spec->condition_count, &culprit, error);
    free(conditions);
    return ok || blame_formula(spec,
                               culprit >= 0 ? spec->conditions[culprit].item
                                            : json_member(spec->file.root, "ConfigurationSpace"),
                               error);
}
