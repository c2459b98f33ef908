#include "harness/spec/steps.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/text.h"

struct loader {
    struct steps *steps;
    struct path folder;
    const cJSON **culprit;
    struct error *error;
};

#define REFUSE(loader, item, ...) \
    (*(loader)->culprit = (item), FAIL((loader)->error, ERROR_INPUT, __VA_ARGS__))

bool steps_are_in(const cJSON *definition)
{
    return json_member(definition, "steps") || json_member(definition, "spec");
}

/* Commas and colons separate names on the command line, and names become parts of file names. */
static bool check_name(struct loader *loader, const cJSON *item)
{
    const char *name = cJSON_GetStringValue(item);
    bool ok = name && name[0] && strlen(name) < VALUE_NAME_BYTES && !strpbrk(name, ",:/") &&
              !text_equal(name, "all");
    for (const char *at = name; ok && *at; at++)
        ok = (unsigned char)*at >= ' ';
    return ok ||
           REFUSE(loader, item,
                  "\"%s\" must be a text of 1 to %d bytes other than \"all\", with no comma, colon or slash",
                  item->string, VALUE_NAME_BYTES - 1);
}

static bool check_workload(struct loader *loader, const cJSON *item, const cJSON *list)
{
    if (!item)
        return !list || REFUSE(loader, list, "a ladder needs a name; add \"workload\"");
    if (!check_name(loader, item))
        return false;
    return (!workload_is_built_in(item->valuestring) &&
            !(list && text_equal(item->valuestring, USER_WORKLOAD))) ||
           REFUSE(loader, item, "%s is the name of a built-in workload; give the ladder another",
                  item->valuestring);
}

static const cJSON *find_step(const cJSON *list, const char *name)
{
    const cJSON *step = list->child;
    while (step && !text_equal(json_text(step, "name"), name))
        step = step->next;
    return step;
}

static bool check_step(struct loader *loader, const cJSON *list, const cJSON *step)
{
    if (!cJSON_IsObject(step) || !json_member(step, "name") || !json_member(step, "spec"))
        return REFUSE(loader, step, "a step must be an object with a \"name\" and a \"spec\"");
    for (const cJSON *member = step->child; member; member = member->next) {
        const char *key = member->string;
        bool is_switch = text_equal(key, "baseline"),
             is_optional = text_equal(key, "parent") || text_equal(key, "idea");
        if (!is_switch && !is_optional && !text_equal(key, "name") && !text_equal(key, "spec"))
            return REFUSE(loader, member,
                          "unknown key \"%s\" of a step; use name, spec, parent, idea or baseline", key);
        if (is_switch ? !cJSON_IsBool(member)
                      : !cJSON_IsString(member) && !(is_optional && cJSON_IsNull(member)))
            return REFUSE(loader, member, "\"%s\" must be %s", key, is_switch ? "true or false" : "a string");
    }
    const cJSON *name = json_member(step, "name");
    return check_name(loader, name) &&
           (find_step(list, name->valuestring) == step ||
            REFUSE(loader, name, "there are two steps named %s; rename one", name->valuestring));
}

static bool check_parent(struct loader *loader, const cJSON *list, const cJSON *step)
{
    const cJSON *item = json_member(step, "parent"), *ancestor = step;
    if (cJSON_IsString(item) && !find_step(list, item->valuestring))
        return REFUSE(loader, item, "unknown parent \"%s\"; give the name of a step", item->valuestring);
    for (int i = 0; ancestor && i < VARIANTS_MAX; i++) {
        ancestor = find_step(list, json_text(ancestor, "parent"));
        if (ancestor == step)
            return REFUSE(loader, item, "the parents of %s form a loop; leave the first step without one",
                          json_text(step, "name"));
    }
    return true;
}

static bool check_list(struct loader *loader, const cJSON *list)
{
    if (!cJSON_IsArray(list) || !list->child || cJSON_GetArraySize(list) > VARIANTS_MAX)
        return REFUSE(loader, list, "\"steps\" must be a list of 1 to %d steps", VARIANTS_MAX);
    const cJSON *step;
    cJSON_ArrayForEach (step, list)
        if (!check_step(loader, list, step))
            return false;
    cJSON_ArrayForEach (step, list)
        if (!check_parent(loader, list, step))
            return false;
    return true;
}

/* A shape sets the sizes of ProblemSize. A spec without that has one shape only. */
static bool can_share_shapes(const struct spec *a, const struct spec *b)
{
    return values_have_same_names(&a->shape, &b->shape) &&
           (!values_find(&a->shape, "elements") || values_equal(&a->shape, &b->shape));
}

static bool add_spec(struct loader *loader, const cJSON *item)
{
    struct steps *steps = loader->steps;
    *loader->culprit = item;
    if (!cJSON_IsString(item) || !item->valuestring[0])
        return REFUSE(loader, item, "\"spec\" must be the path of a spec");
    struct spec *spec = spec_load(path_join(loader->folder.text, item->valuestring).text, loader->error);
    if (!spec)
        return false;
    steps->user.steps[steps->count] = &spec->variant;
    steps->specs[steps->count++] = spec;
    spec->variant.workload = &steps->user.workload;
    return spec_enumerate(spec, loader->error) && spec_read_files(spec, loader->error) &&
           (can_share_shapes(spec, steps->specs[0]) ||
            REFUSE(loader, item,
                   "%s has the shape %s, and %s has %s; give all steps a \"ProblemSize\" with as many sizes",
                   spec->path, values_describe(&spec->shape).text, steps->specs[0]->path,
                   values_describe(&steps->specs[0]->shape).text));
}

static bool add_steps(struct loader *loader, const cJSON *list)
{
    struct steps *steps = loader->steps;
    steps->list = cJSON_Duplicate(list, true);
    if (!steps->list)
        return FAIL_MEMORY(loader->error);
    for (const cJSON *step = list->child, *copy = steps->list->child; step;
         step = step->next, copy = copy->next) {
        if (!add_spec(loader, json_member(step, "spec")))
            return false;
        step_label(&steps->specs[steps->count - 1]->variant, copy);
    }
    return true;
}

struct steps *steps_load(const cJSON *definition, const cJSON **culprit, struct error *error)
{
    const cJSON *list = json_member(definition, "steps"), *lone = json_member(definition, "spec"),
                *name = json_member(definition, "workload");
    struct loader loader = {allocate(1, sizeof(struct steps), error),
                            path_folder(json_text(definition, "file")), culprit, error};
    struct steps *steps = loader.steps;
    if (!steps || !(!list || !lone || REFUSE(&loader, lone, "give \"steps\" or \"spec\", not both")) ||
        !check_workload(&loader, name, list) ||
        !(list ? check_list(&loader, list) && add_steps(&loader, list) : add_spec(&loader, lone))) {
        steps_destroy(steps);
        return NULL;
    }
    const struct values *shape = &steps->specs[0]->shape;
    user_workload_define(&steps->user, name ? name->valuestring : USER_WORKLOAD, shape);
    struct dimension *first = steps->user.dimensions;
    if (values_find(shape, "elements"))
        first->minimum = first->maximum = first->default_value;
    return steps;
}

void steps_destroy(struct steps *steps)
{
    if (!steps)
        return;
    for (int i = 0; i < steps->count; i++)
        spec_destroy(steps->specs[i]);
    cJSON_Delete(steps->list);
    free(steps);
}

static bool find_level(const struct spec *spec, int p, const cJSON *item, int *level, struct error *error)
{
    const struct space_parameter *parameter = &spec->space.parameters[p];
    struct datum value;
    *level = datum_from_json(&value, item) ? space_level_of(parameter, value) : -1;
    char known[512] = "";
    for (int i = 0; *level < 0 && i < parameter->count && i < 32; i++)
        text_list(known, sizeof known, datum_spell(parameter->values[i]).text);
    return *level >= 0 ||
           FAIL(error, ERROR_INPUT, "%s of %s must be one of %s", parameter->name, spec->variant.name, known);
}

/* The default's, if a point has that; or else the first point's. */
static int usual_level(const struct spec *spec, int p)
{
    int wanted = space_level_of(&spec->space.parameters[p], spec->defaults[p]), levels[VALUES_MAX] = {0};
    for (int64_t point = spec->space.count - 1; point >= 0; point--) {
        space_levels(&spec->space, point, levels);
        if (levels[p] == wanted)
            break;
    }
    return levels[p];
}

/* Keeps the item's value or list of them, or with no item the usual one. */
static bool keep_values(struct spec *spec, int p, const cJSON *item, struct error *error)
{
    bool *is_kept = allocate((size_t)spec->space.parameters[p].count, sizeof *is_kept, error);
    bool ok = is_kept != NULL, is_list = item && cJSON_IsArray(item) && item->child;
    if (ok && !item)
        is_kept[usual_level(spec, p)] = true;
    for (const cJSON *value = is_list ? item->child : item; ok && value;
         value = is_list ? value->next : NULL) {
        int level;
        ok = find_level(spec, p, value, &level, error);
        if (ok)
            is_kept[level] = true;
    }
    if (ok)
        space_keep(&spec->space, p, is_kept);
    free(is_kept);
    return ok;
}

bool step_narrow(struct spec *spec, const cJSON *params, bool is_sweep, const cJSON **culprit,
                 struct error *error)
{
    const struct space *space = &spec->space;
    for (int p = 0; p < space->parameter_count; p++) {
        const cJSON *given = *culprit = json_member(params, space->parameters[p].name);
        if (given && !text_equal(cJSON_GetStringValue(given), "all") && !keep_values(spec, p, given, error))
            return false;
    }
    for (int p = 0; !is_sweep && p < space->parameter_count; p++)
        if (!json_member(params, space->parameters[p].name) && !keep_values(spec, p, NULL, error))
            return false;
    *culprit = params;
    return space->count > 0 ||
           FAIL(error, ERROR_INPUT, "%s: no point meets the conditions; loosen them", spec->path);
}

bool step_point(const struct spec *spec, const cJSON *record, struct point *point, struct error *error)
{
    int levels[VALUES_MAX];
    for (int p = 0; p < spec->space.parameter_count; p++)
        if (!find_level(spec, p, json_member(json_member(record, "params"), spec->space.parameters[p].name),
                        &levels[p], error))
            return false;
    int64_t seed = 1;
    json_to_integer(json_member(record, "seed"), &seed);
    *point = spec_point(spec, levels, (uint64_t)seed);
    return values_from_json(&point->shape, json_member(record, "shape")) ||
           FAIL(error, ERROR_INPUT, "a point needs a shape of integers");
}
