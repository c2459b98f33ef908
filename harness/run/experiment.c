#include "harness/run/experiment.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/run/parts.h"

enum { SHAPES_MAX = 10000, LIST_MAX = 128 };

/* Each reader is given its member, or NULL if the file has none, and may narrow `culprit` to a part of it. */
struct reader {
    struct experiment *experiment;
    const cJSON *definition, *culprit;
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

/* For keys that another reader takes. */
static bool read_nothing(struct reader *reader, const cJSON *item)
{
    (void)reader, (void)item;
    return true;
}

static bool read_workload(struct reader *reader, const cJSON *item)
{
    const char *name = NULL;
    if (steps_are_in(reader->definition)) {
        struct steps *steps = reader->experiment->steps =
            steps_load(reader->definition, &reader->culprit, reader->error);
        reader->experiment->workload = steps ? &steps->user.workload : NULL;
        return steps != NULL;
    }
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

static bool read_method(struct reader *reader, const cJSON *item)
{
    return method_read(&reader->experiment->method, item, reader->error);
}

static bool read_timeout_seconds(struct reader *reader, const cJSON *item)
{
    return read_seconds(reader, item, 120, &reader->experiment->timeout_seconds);
}

/* The parameter takes the item's integer or list of them, or if there is no item the choices. The
 * dimension, which may be NULL, has a range and may have words. */
static bool add_integers(struct space *space, const char *name, const struct dimension *dimension,
                         const cJSON *item, struct choices choices, struct error *error)
{
    struct datum values[LIST_MAX];
    bool is_list = cJSON_IsArray(item);
    int count = is_list ? cJSON_GetArraySize(item) : item ? 1 : choices.count;
    if (count < 1 || count > LIST_MAX)
        return FAIL(error, ERROR_INPUT, "%s has %d values; give from 1 to %d", name, count, LIST_MAX);
    for (int i = 0; i < count; i++) {
        values[i] = datum_integer(item ? 0 : choices.values[i]);
        const cJSON *given = is_list ? cJSON_GetArrayItem(item, i) : item;
        if (dimension && !dimension_read(dimension, given, &values[i].integer, error))
            return false;
        if (!dimension && given && !json_to_integer(given, &values[i].integer))
            return FAIL(error, ERROR_INPUT, "%s must be a whole number below 10^15, or a list of them", name);
    }
    return space_add_parameter(space, name, values, (size_t)count, error);
}

static bool read_sizes(struct reader *reader, const cJSON *object, struct space *grid)
{
    const struct workload *workload = reader->experiment->workload;
    struct choices lengths = {0, workload->sweep_lengths};
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        reader->culprit = member;
        const struct dimension *dimension = workload_dimension(workload, member->string, reader->error);
        if (!dimension || !add_integers(grid, member->string, dimension, member, lengths, reader->error))
            return false;
    }
    reader->culprit = object;
    while (reader->experiment->is_sweep && !json_member(object, workload->length) &&
           lengths.values[lengths.count])
        lengths.count++;
    if (lengths.count > 0 && !add_integers(grid, workload->length, NULL, NULL, lengths, reader->error))
        return false;
    double count = grid->parameter_count ? (double)grid->parameters->stride * grid->parameters->count : 1;
    if ((double)reader->experiment->shape_count + count > SHAPES_MAX)
        return FAIL(reader->error, ERROR_INPUT, "there are over %d shapes; split the experiment", SHAPES_MAX);
    return space_enumerate(grid, NULL, 0, &(int){0}, reader->error);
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
    struct space grid = {0};
    bool ok = read_sizes(reader, object, &grid);
    for (int64_t i = 0; ok && i < grid.count; i++)
        ok = add_shape(reader->experiment, space_values(&grid, i), reader->error);
    space_release(&grid);
    return ok;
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

/* Only `compare` uses these shapes, in place of the others. */
static bool read_awkward(struct reader *reader, const cJSON *item)
{
    bool ok = !item || read_shape(reader, item);
    reader->experiment->shape_count = 0;
    return ok;
}

static bool add_parameter(struct reader *reader, const struct variant *variant,
                          const struct parameter *parameter, const cJSON *given, struct space *space)
{
    const struct experiment *experiment = reader->experiment;
    const struct space_parameter *added = &space->parameters[space->parameter_count];
    bool is_all = text_equal(cJSON_GetStringValue(given), "all");
    struct choices choices = is_all ? parameter->allowed
                             : experiment->is_sweep && parameter->swept.count
                                 ? parameter->swept
                                 : (struct choices){1, &parameter->default_value};
    reader->culprit = given;
    if (!add_integers(space, parameter->name, NULL, is_all ? NULL : given, choices, reader->error))
        return false;
    for (int i = 0; given && i < added->count; i++)
        if (!parameter_allows(parameter, added->values[i].integer))
            return FAIL(reader->error, ERROR_INPUT, "%s of %s cannot be %" PRId64 "; use one of %s",
                        parameter->name, variant->name, added->values[i].integer,
                        choices_describe(&parameter->allowed).text);
    return true;
}

/* A setting applies to the variants that have that parameter, and one of them must. */
static bool check_parameter(const struct variant_list *variants, const cJSON *member, struct error *error)
{
    struct values known = {0};
    bool is_used = false;
    for (int v = 0; v < variants->count; v++) {
        const struct variant *variant = variants->items[v];
        const struct space *own = spec_of(variant) ? &spec_of(variant)->space : NULL;
        for (int p = 0; p < (own ? own->parameter_count : variant_parameter_count(variant)); p++) {
            const char *name = own ? own->parameters[p].name : variant->parameters[p]->name;
            is_used |= text_equal(name, member->string);
            if (known.count < VALUES_MAX)
                values_set(&known, name, 0);
        }
    }
    char names[512] = "";
    for (int i = 0; i < known.count; i++)
        text_list(names, sizeof names, known.items[i].name);
    return is_used || FAIL(error, ERROR_INPUT, "unknown parameter \"%s\"; %s%s", member->string,
                           names[0] ? "use one of " : "the variant has none", names);
}

/* A spec's errors have their own position. */
static bool narrow_steps(struct reader *reader, const cJSON *params)
{
    const struct experiment *experiment = reader->experiment;
    bool ok = true;
    for (int v = 0; ok && v < experiment->variants.count; v++) {
        struct spec *spec = (struct spec *)spec_of(experiment->variants.items[v]);
        if (!step_narrow(spec, params, experiment->is_sweep, &reader->culprit, reader->error))
            return false;
        reader->culprit = NULL;
        for (size_t s = 0; ok && s < experiment->shape_count; s++)
            ok = spec_check(spec, &experiment->shapes[s], reader->error);
    }
    return ok;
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
    struct experiment *experiment = reader->experiment;
    if (experiment->steps)
        return narrow_steps(reader, item);
    experiment->spaces = allocate((size_t)experiment->variants.count, sizeof(struct space), reader->error);
    bool ok = experiment->spaces != NULL;
    for (int v = 0; ok && v < experiment->variants.count; v++) {
        const struct variant *variant = experiment->variants.items[v];
        for (int p = 0; ok && p < variant_parameter_count(variant); p++)
            ok = add_parameter(reader, variant, variant->parameters[p],
                               json_member(item, variant->parameters[p]->name), &experiment->spaces[v]);
        ok = ok && space_enumerate(&experiment->spaces[v], NULL, 0, &(int){0}, reader->error);
    }
    return ok;
}

/* In the order that they depend on each other. */
static const struct {
    const char *key;
    bool (*read)(struct reader *reader, const cJSON *item);
} READERS[] = {
    {"description", read_any_text},
    {"table", read_any_text},
    {"file", read_any_text},
    {"workload", read_workload},
    {"steps", read_nothing},
    {"spec", read_nothing},
    {"variants", read_variants},
    {"device", read_device},
    {"pattern", read_pattern},
    {"seed", read_seed},
    {"sweep", read_sweep},
    {"awkward", read_awkward},
    {"shape", read_shape},
    {"params", read_params},
    {"sample_seconds", read_sample_seconds},
    {"samples", read_method},
    {"warm_up", read_method},
    {"cache", read_method},
    {"profile", read_method},
    {"timeout_seconds", read_timeout_seconds},
};

static bool check_key(const char *key, struct error *error)
{
    char known[512] = "";
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        if (text_equal(READERS[i].key, key))
            return true;
        if (!text_equal(READERS[i].key, "file")) /* the loader adds it */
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
    reader->culprit = json_member(definition, "parts");
    if (reader->culprit && steps_are_in(definition))
        return FAIL(reader->error, ERROR_INPUT,
                    "a ladder cannot have \"parts\"; give each a file of its own");
    if (reader->culprit)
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
    struct reader reader = {allocate(1, sizeof(struct experiment), error), definition, definition, error};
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
        for (int v = 0; experiment->spaces && v < experiment->variants.count; v++)
            space_release(&experiment->spaces[v]);
        free(experiment->spaces);
        steps_destroy(experiment->steps);
        for (size_t i = 0; i < experiment->part_count; i++)
            experiment_destroy(experiment->parts[i]);
        free(experiment->parts);
    }
    free(experiment);
}

const struct space *experiment_space(const struct experiment *experiment, int v)
{
    return experiment->steps ? &spec_of(experiment->variants.items[v])->space : &experiment->spaces[v];
}

struct point experiment_point(const struct experiment *experiment, int v, int64_t index,
                              const struct values *shape)
{
    struct point point = {
        .variant = experiment->variants.items[v], .pattern = experiment->pattern, .seed = experiment->seed};
    if (experiment->steps) {
        int levels[VALUES_MAX];
        space_levels(experiment_space(experiment, v), index, levels);
        point = spec_point(spec_of(point.variant), levels, point.seed);
    } else {
        point.params = space_values(&experiment->spaces[v], index);
    }
    point.shape = *shape;
    return point;
}

bool experiment_read_point(const struct experiment *experiment, const cJSON *record, struct point *point,
                           struct error *error)
{
    if (!experiment->steps)
        return point_from_json(point, record, error);
    const struct variant *variant = variant_find(experiment->workload, json_text(record, "variant"), error);
    return variant && step_point(spec_of(variant), record, point, error);
}

int64_t experiment_point_count(const struct experiment *experiment)
{
    int64_t count = 0;
    for (size_t i = 0; i < experiment->part_count; i++)
        count += experiment_point_count(experiment->parts[i]);
    for (int v = 0; experiment->part_count == 0 && v < experiment->variants.count; v++)
        count += experiment_space(experiment, v)->count * (int64_t)experiment->shape_count;
    return count;
}
