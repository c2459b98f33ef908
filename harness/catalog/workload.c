#include "harness/catalog/workload.h"

#include "harness/base/text.h"

const char *const OPERATION_TYPE_NAMES[OPERATION_TYPES + 1] = {"other", "int8", "fp32", "fp64"};

const struct workload *workload_find(const char *name, struct error *error)
{
    char known[1024] = "";
    for (const struct workload *const *workload = all_workloads; *workload; workload++) {
        if (name ? text_equal((*workload)->name, name) : (*workload)->is_default)
            return *workload;
        text_list(known, sizeof known, (*workload)->name);
    }
    FAIL(error, ERROR_INPUT, "unknown workload \"%s\"; use one of %s", name ? name : "", known);
    return NULL;
}

const struct dimension *workload_dimension(const struct workload *workload, const char *name,
                                           struct error *error)
{
    char known[512] = "";
    for (const struct dimension *dimension = workload->dimensions; dimension->name; dimension++) {
        if (text_equal(dimension->name, name))
            return dimension;
        text_list(known, sizeof known, dimension->name);
    }
    FAIL(error, ERROR_INPUT, "the shape of %s has no \"%s\"; use %s", workload->name, name, known);
    return NULL;
}

const char *workload_pattern(const struct workload *workload, const char *name, struct error *error)
{
    char known[512] = "";
    for (const char *const *pattern = workload->patterns; *pattern; pattern++) {
        if (!name || text_equal(*pattern, name))
            return *pattern;
        text_list(known, sizeof known, *pattern);
    }
    FAIL(error, ERROR_INPUT, "unknown pattern \"%s\"; use one of %s", name ? name : "", known);
    return NULL;
}

bool dimension_check(const struct dimension *dimension, int64_t value, struct error *error)
{
    if (value >= dimension->minimum && value <= dimension->maximum)
        return true;
    return FAIL(error, ERROR_INPUT, "%s is %s; give a number from %s to %s", dimension->name,
                text_count(value).text, text_count(dimension->minimum).text,
                text_count(dimension->maximum).text);
}

bool dimension_read_word(const struct dimension *dimension, const char *word, int64_t *value,
                         struct error *error)
{
    char known[512] = "";
    for (*value = 0; dimension->words[*value]; ++*value) {
        if (text_equal(dimension->words[*value], word))
            return true;
        text_append(known, sizeof known, "%s\"%s\"", known[0] ? ", " : "", dimension->words[*value]);
    }
    return FAIL(error, ERROR_INPUT, "%s is \"%s\"; use one of %s", dimension->name, word, known);
}

bool dimension_read(const struct dimension *dimension, const cJSON *item, int64_t *value, struct error *error)
{
    if (dimension->words && cJSON_IsString(item))
        return dimension_read_word(dimension, item->valuestring, value, error);
    if (!json_to_integer(item, value))
        return FAIL(error, ERROR_INPUT, "%s must be %s, or a list of them", dimension->name,
                    dimension->words ? "a name" : "a whole number below 10^15");
    return dimension_check(dimension, *value, error);
}

bool workload_read_shape(const struct workload *workload, const cJSON *object, struct values *shape,
                         struct error *error)
{
    struct values given = {0};
    if (!cJSON_IsObject(object))
        return FAIL(error, ERROR_INPUT, "a shape must be an object of sizes");
    for (const cJSON *member = object->child; member; member = member->next) {
        const struct dimension *dimension = workload_dimension(workload, member->string, error);
        int64_t value = 0;
        if (!dimension || !dimension_read(dimension, member, &value, error))
            return false;
        values_set(&given, dimension->name, value);
    }
    return workload_complete_shape(workload, &given, shape, error);
}

bool workload_complete_shape(const struct workload *workload, const struct values *given,
                             struct values *shape, struct error *error)
{
    for (int i = 0; i < given->count; i++) {
        const struct dimension *dimension = workload_dimension(workload, given->items[i].name, error);
        if (!dimension || !dimension_check(dimension, given->items[i].number, error))
            return false;
    }
    struct values complete = {0};
    for (const struct dimension *dimension = workload->dimensions; dimension->name; dimension++) {
        int64_t value = values_get_or(given, dimension->name, dimension->default_value);
        if (!dimension->is_implied || value != dimension->default_value)
            values_set_word(&complete, dimension->name, value,
                            dimension->words ? dimension->words[value] : NULL);
    }
    *shape = complete;
    return true;
}

bool workload_shapes_agree(const struct workload *workload, const struct values *a, const struct values *b,
                           bool any_length)
{
    for (const struct dimension *dimension = workload->dimensions; dimension->name; dimension++) {
        if ((dimension->is_implied && !dimension->is_distinct) ||
            (any_length && text_equal(dimension->name, workload->length)))
            continue;
        if (values_get_or(a, dimension->name, dimension->default_value) !=
            values_get_or(b, dimension->name, dimension->default_value))
            return false;
    }
    return true;
}

static int64_t sum(const int64_t *sizes, int count)
{
    int64_t total = 0;
    for (int i = 0; i < count; i++)
        total += sizes[i];
    return total;
}

int64_t footprint_input_bytes(const struct footprint *footprint)
{
    return sum(footprint->input_bytes, footprint->input_count);
}

int64_t footprint_output_bytes(const struct footprint *footprint)
{
    return sum(footprint->output_bytes, footprint->output_count);
}
