#include "harness/run/experiment.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/run/parts.h"

enum { SHAPES_MAX = 10000 };

/* Each reader is given its member, or NULL if the file has none, and may narrow `culprit` to a part of it. */
struct reader {
    struct experiment *experiment;
    const cJSON *culprit;
    struct error *error;
};

static bool read_text(struct reader *reader, const cJSON *item, const char **text)
{
    if (item && !cJSON_IsString(item))
        return FAIL(reader->error, ERROR_INPUT, "\"%s\" must be a string", item->string);
    if (item)
        *text = item->valuestring;
    return true;
}

/* For keys that only the commands interpret. */
static bool read_any_text(struct reader *reader, const cJSON *item)
{
    const char *unused;
    return read_text(reader, item, &unused);
}

static bool read_workload(struct reader *reader, const cJSON *item)
{
    const char *name = NULL;
    reader->experiment->workload = read_text(reader, item, &name) ? workload_find(name, reader->error) : NULL;
    return reader->experiment->workload != NULL;
}

static bool read_variants(struct reader *reader, const cJSON *item)
{
    struct experiment *experiment = reader->experiment;
    if (!item)
        return variant_list_add(&experiment->variants, experiment->workload, "all", reader->error);
    bool is_list = cJSON_IsArray(item) && item->child;
    for (const cJSON *name = is_list ? item->child : item; name; name = is_list ? name->next : NULL) {
        reader->culprit = name;
        if (!cJSON_IsString(name))
            return FAIL(reader->error, ERROR_INPUT,
                        "\"variants\" must be a name, \"all\" or a list of names");
        if (!variant_list_add(&experiment->variants, experiment->workload, name->valuestring, reader->error))
            return false;
    }
    return true;
}

static bool read_device(struct reader *reader, const cJSON *item)
{
    reader->experiment->device_id = "auto";
    return read_text(reader, item, &reader->experiment->device_id) &&
           device_id_check(reader->experiment->device_id, reader->error);
}

static bool read_pattern(struct reader *reader, const cJSON *item)
{
    const char *name = NULL;
    if (read_text(reader, item, &name))
        reader->experiment->pattern = workload_pattern(reader->experiment->workload, name, reader->error);
    return reader->experiment->pattern != NULL;
}

static bool read_seed(struct reader *reader, const cJSON *item)
{
    int64_t seed = 1;
    if (item && (!json_to_integer(item, &seed) || seed < 0))
        return FAIL(reader->error, ERROR_INPUT, "the seed must be a whole number from 0 to below 10^15");
    reader->experiment->seed = (uint64_t)seed;
    return true;
}

static bool read_sweep(struct reader *reader, const cJSON *item)
{
    reader->experiment->is_sweep = cJSON_IsTrue(item);
    return !item || cJSON_IsBool(item) || FAIL(reader->error, ERROR_INPUT, "\"sweep\" must be true or false");
}

static bool read_seconds(struct reader *reader, const cJSON *item, double fallback, double *seconds)
{
    *seconds = item ? cJSON_GetNumberValue(item) : fallback;
    return !item || (*seconds > 0 && *seconds <= 1e6) ||
           FAIL(reader->error, ERROR_INPUT, "%s must be a number above 0 and at most 1000000", item->string);
}

static bool read_sample_seconds(struct reader *reader, const cJSON *item)
{
    return read_seconds(reader, item, 0.1, &reader->experiment->sample_seconds);
}

static bool read_timeout_seconds(struct reader *reader, const cJSON *item)
{
    return read_seconds(reader, item, 120, &reader->experiment->timeout_seconds);
}

static bool read_shape_axes(struct reader *reader, const cJSON *object, struct axes *axes)
{
    const struct workload *workload = reader->experiment->workload;
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        reader->culprit = member;
        const struct dimension *dimension = workload_dimension(workload, member->string, reader->error);
        struct axis *axis = dimension ? axes_add(axes, member->string) : NULL;
        if (!axis || !axis_from_json(axis, member, reader->error))
            return false;
        for (int i = 0; i < axis->count; i++)
            if (!dimension_check(dimension, axis->values[i], reader->error))
                return false;
    }
    if (reader->experiment->is_sweep && !json_member(object, workload->length)) {
        struct axis *axis = axes_add(axes, workload->length);
        for (const int64_t *length = workload->sweep_lengths; *length; length++)
            axis_add(axis, *length);
    }
    return true;
}

static bool add_shape(struct experiment *experiment, struct values shape, struct error *error)
{
    struct footprint footprint = {0};
    if (!workload_complete_shape(experiment->workload, &shape, &shape, error) ||
        !experiment->workload->measure(&shape, &footprint, error))
        return false;
    for (size_t i = 0; i < experiment->shape_count; i++)
        if (values_equal(&experiment->shapes[i], &shape))
            return true;
    if (!grow(&experiment->shapes, experiment->shape_count, sizeof shape, error))
        return false;
    experiment->shapes[experiment->shape_count++] = shape;
    return true;
}

static bool read_shape_grid(struct reader *reader, const cJSON *object)
{
    reader->culprit = object;
    if (object && !cJSON_IsObject(object))
        return FAIL(reader->error, ERROR_INPUT,
                    "\"shape\" must be an object of sizes, or a list of such objects");
    struct axes axes = {0};
    if (!read_shape_axes(reader, object, &axes))
        return false;
    reader->culprit = object;
    if ((double)reader->experiment->shape_count + axes_size(&axes) > SHAPES_MAX)
        return FAIL(reader->error, ERROR_INPUT, "there are over %d shapes; split the experiment", SHAPES_MAX);
    for (int64_t i = 0; i < (int64_t)axes_size(&axes); i++)
        if (!add_shape(reader->experiment, axes_at(&axes, i), reader->error))
            return false;
    return true;
}

static bool read_shape(struct reader *reader, const cJSON *item)
{
    if (!cJSON_IsArray(item) || !item->child)
        return read_shape_grid(reader, item);
    for (const cJSON *object = item->child; object; object = object->next)
        if (!read_shape_grid(reader, object))
            return false;
    return true;
}

static bool is_all(const cJSON *item)
{
    return text_equal(cJSON_GetStringValue(item), "all");
}

static bool check_parameter_values(const struct variant *variant, const struct parameter *parameter,
                                   const cJSON *member, struct error *error)
{
    struct axis axis = {0};
    text_copy(axis.name, sizeof axis.name, parameter->name);
    if (!is_all(member) && !axis_from_json(&axis, member, error))
        return false;
    for (int i = 0; i < axis.count; i++)
        if (!parameter_allows(parameter, axis.values[i]))
            return FAIL(error, ERROR_INPUT, "%s of %s cannot be %" PRId64 "; use one of %s", parameter->name,
                        variant->name, axis.values[i], choices_describe(&parameter->allowed).text);
    return true;
}

/* A setting applies to the variants that have that parameter, and one of them must. */
static bool check_parameter(const struct variant_list *variants, const cJSON *member, struct error *error)
{
    struct values known = {0};
    bool is_used = false;
    for (int v = 0; v < variants->count; v++) {
        const struct variant *variant = variants->items[v];
        const struct parameter *parameter = variant_parameter(variant, member->string);
        if (parameter && !check_parameter_values(variant, parameter, member, error))
            return false;
        is_used |= parameter != NULL;
        for (int p = 0; p < variant_parameter_count(variant) && known.count < VALUES_MAX; p++)
            values_set(&known, variant->parameters[p]->name, 0);
    }
    char names[512] = "";
    for (int i = 0; i < known.count; i++)
        text_list(names, sizeof names, known.items[i].name);
    return is_used || FAIL(error, ERROR_INPUT, "unknown parameter \"%s\"; %s%s", member->string,
                           names[0] ? "use one of " : "the variant has none", names);
}

static bool read_params(struct reader *reader, const cJSON *item)
{
    if (item && !cJSON_IsObject(item))
        return FAIL(reader->error, ERROR_INPUT, "\"params\" must be an object");
    const cJSON *member;
    cJSON_ArrayForEach (member, item) {
        reader->culprit = member;
        if (!check_parameter(&reader->experiment->variants, member, reader->error))
            return false;
    }
    return true;
}

/* In the order that they depend on each other. */
static const struct {
    const char *key;
    bool (*read)(struct reader *reader, const cJSON *item);
} READERS[] = {
    {"description", read_any_text},
    {"table", read_any_text},
    {"workload", read_workload},
    {"variants", read_variants},
    {"device", read_device},
    {"pattern", read_pattern},
    {"seed", read_seed},
    {"sweep", read_sweep},
    {"shape", read_shape},
    {"params", read_params},
    {"sample_seconds", read_sample_seconds},
    {"timeout_seconds", read_timeout_seconds},
};

static bool check_key(const char *key, struct error *error)
{
    char known[512] = "";
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        if (text_equal(READERS[i].key, key))
            return true;
        text_list(known, sizeof known, READERS[i].key);
    }
    return text_equal(key, "parts") ||
           FAIL(error, ERROR_INPUT, "unknown key \"%s\"; use one of %s, parts", key, known);
}

static bool read_all(struct reader *reader, const cJSON *definition)
{
    if (!cJSON_IsObject(definition))
        return FAIL(reader->error, ERROR_INPUT,
                    "an experiment must be a JSON object; see experiments/ for examples");
    for (reader->culprit = definition->child; reader->culprit; reader->culprit = reader->culprit->next)
        if (!check_key(reader->culprit->string, reader->error))
            return false;
    if (json_member(definition, "parts"))
        return parts_read(reader->experiment, definition, &reader->culprit, reader->error);
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        reader->culprit = json_member(definition, READERS[i].key);
        if (!READERS[i].read(reader, reader->culprit))
            return false;
    }
    return true;
}

struct experiment *experiment_create(const cJSON *definition, const cJSON **culprit, struct error *error)
{
    struct reader reader = {allocate(1, sizeof(struct experiment), error), definition, error};
    struct experiment *experiment = reader.experiment;
    if (experiment && read_all(&reader, definition)) {
        experiment->definition = cJSON_Duplicate(definition, true);
        if (json_member(experiment->definition, "device"))
            experiment->device_id = json_text(experiment->definition, "device");
        if (experiment->definition)
            return experiment;
        FAIL_MEMORY(error);
    }
    *culprit = reader.culprit;
    experiment_destroy(experiment);
    return NULL;
}

void experiment_destroy(struct experiment *experiment)
{
    if (experiment) {
        cJSON_Delete(experiment->definition);
        free(experiment->shapes);
        for (size_t i = 0; i < experiment->part_count; i++)
            experiment_destroy(experiment->parts[i]);
        free(experiment->parts);
    }
    free(experiment);
}

void experiment_axes(const struct experiment *experiment, const struct variant *variant, struct axes *axes)
{
    axes->count = 0;
    for (int p = 0; p < variant_parameter_count(variant); p++) {
        const struct parameter *parameter = variant->parameters[p];
        const cJSON *given = json_member(json_member(experiment->definition, "params"), parameter->name);
        const struct choices *choices = is_all(given) ? &parameter->allowed : &parameter->swept;
        struct axis *axis = axes_add(axes, parameter->name);
        struct error checked_before;
        if (given && !is_all(given))
            axis_from_json(axis, given, &checked_before);
        else if (given || experiment->is_sweep)
            for (int i = 0; i < choices->count; i++)
                axis_add(axis, choices->values[i]);
        if (axis->count == 0)
            axis_add(axis, parameter->default_value);
    }
}

int64_t experiment_point_count(const struct experiment *experiment)
{
    int64_t count = 0;
    for (size_t i = 0; i < experiment->part_count; i++)
        count += experiment_point_count(experiment->parts[i]);
    for (int v = 0; experiment->part_count == 0 && v < experiment->variants.count; v++) {
        struct axes axes;
        experiment_axes(experiment, experiment->variants.items[v], &axes);
        count += (int64_t)axes_size(&axes) * (int64_t)experiment->shape_count;
    }
    return count;
}
