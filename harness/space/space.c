#include "harness/space/space.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static const int64_t STEPS_MAX = 200 * 1000 * 1000;

void space_release(struct space *space)
{
    for (int p = 0; p < space->parameter_count; p++) {
        struct space_parameter *parameter = &space->parameters[p];
        for (int i = 0; i < parameter->count; i++)
            if (parameter->values[i].kind == DATUM_TEXT)
                free((char *)parameter->values[i].text);
        free(parameter->values);
        free(parameter->by_rank);
        free(parameter->ranks);
    }
    free(space->codes);
    *space = (struct space){0};
}

static int compare_places(const void *first, const void *second, void *values)
{
    int a = *(const int *)first, b = *(const int *)second;
    int order = datum_compare(((const struct datum *)values)[a], ((const struct datum *)values)[b]);
    return order ? order : a - b;
}

static void sort_places(int *places, const struct datum *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        places[i] = (int)i;
    qsort_r(places, count, sizeof *places, compare_places, (void *)values);
}

static bool copy_distinct(struct space_parameter *parameter, const struct datum *values, size_t count,
                          struct error *error)
{
    int *places = parameter->by_rank, *is_repeat = parameter->ranks;
    sort_places(places, values, count);
    for (size_t i = 1; i < count; i++)
        is_repeat[places[i]] = datum_compare(values[places[i]], values[places[i - 1]]) == 0;
    for (size_t i = 0; i < count; i++) {
        if (is_repeat[i])
            continue;
        struct datum *value = &parameter->values[parameter->count++];
        *value = values[i];
        if (value->kind == DATUM_TEXT)
            value->text = strdup(value->text);
        if (value->kind == DATUM_TEXT && !value->text)
            return FAIL_MEMORY(error);
    }
    sort_places(parameter->by_rank, parameter->values, (size_t)parameter->count);
    for (int rank = 0; rank < parameter->count; rank++)
        parameter->ranks[parameter->by_rank[rank]] = rank;
    return true;
}

bool space_add_parameter(struct space *space, const char *name, const struct datum *values, size_t count,
                         struct error *error)
{
    if (space->parameter_count == VALUES_MAX || strlen(name) >= VALUE_NAME_BYTES)
        return FAIL(error, ERROR_INPUT, "a space may have %d parameters, with names of up to %d bytes",
                    VALUES_MAX, VALUE_NAME_BYTES - 1);
    if (count == 0)
        return FAIL(error, ERROR_INPUT, "%s has no values; give at least one", name);
    struct space_parameter *parameter = &space->parameters[space->parameter_count++];
    text_copy(parameter->name, sizeof parameter->name, name);
    parameter->stride = 1;
    parameter->values = allocate(count, sizeof *values, error);
    parameter->by_rank = allocate(count, sizeof(int), error);
    parameter->ranks = allocate(count, sizeof(int), error);
    if (!parameter->values || !parameter->by_rank || !parameter->ranks ||
        !copy_distinct(parameter, values, count, error))
        return false;
    if ((double)space->parameters[0].stride * space->parameters[0].count * parameter->count > 1e19)
        return FAIL(error, ERROR_INPUT,
                    "the space is past the limit of 10^19 combinations; give fewer values");
    for (struct space_parameter *earlier = space->parameters; earlier < parameter; earlier++)
        earlier->stride *= (uint64_t)parameter->count;
    return true;
}

static bool add_code(struct space *space, uint64_t code, struct error *error)
{
    if (space->count == SPACE_POINTS_MAX)
        return FAIL(error, ERROR_INPUT,
                    "the space is past the limit of %s points; give fewer values or more conditions",
                    text_count(SPACE_POINTS_MAX).text);
    if (!grow(&space->codes, (size_t)space->count, sizeof code, error))
        return false;
    space->codes[space->count++] = code;
    return true;
}

struct walk {
    struct space *space;
    struct expression *const *conditions;
    int condition_count;
    int *depths; /* how many parameters each condition needs to have a value */
    struct datum values[VALUES_MAX];
    int64_t steps;
    int *culprit;
    struct error *error;
};

static bool blame(struct walk *walk, int condition)
{
    char values[512] = "";
    for (int p = 0; p < walk->depths[condition]; p++)
        if (expression_names_used(walk->conditions[condition]) >> p & 1)
            text_append(values, sizeof values, "%s %s=%s", values[0] ? "" : " with",
                        walk->space->parameters[p].name, datum_spell(walk->values[p]).text);
    *walk->culprit = condition;
    return FAIL(walk->error, walk->error->kind, "%s%s", walk->error->message, values);
}

/* A condition is tried as soon as its parameters have values, which cuts off whole branches. */
static bool descend(struct walk *walk, int depth, uint64_t code)
{
    walk->steps += 1 + walk->condition_count / 16;
    for (int c = 0; c < walk->condition_count && walk->steps <= STEPS_MAX; c++) {
        struct datum holds;
        if (walk->depths[c] != depth)
            continue;
        if (!expression_evaluate(walk->conditions[c], walk->values, &holds, walk->error))
            return blame(walk, c);
        walk->steps += expression_steps(walk->conditions[c]);
        if (!datum_is_true(holds))
            return true;
    }
    if (walk->steps > STEPS_MAX)
        return FAIL(walk->error, ERROR_INPUT,
                    "listing the space is past the limit of %s steps; give fewer values, or put the "
                    "parameters that the conditions use first",
                    text_count(STEPS_MAX).text);
    if (depth == walk->space->parameter_count)
        return add_code(walk->space, code, walk->error);
    const struct space_parameter *parameter = &walk->space->parameters[depth];
    for (int level = 0; level < parameter->count; level++) {
        walk->values[depth] = parameter->values[level];
        if (!descend(walk, depth + 1, code + (uint64_t)level * parameter->stride))
            return false;
    }
    return true;
}

bool space_enumerate(struct space *space, struct expression *const *conditions, int condition_count,
                     int *culprit, struct error *error)
{
    struct walk walk = {.space = space,
                        .conditions = conditions,
                        .condition_count = condition_count,
                        .depths = allocate((size_t)condition_count, sizeof(int), error),
                        .culprit = culprit,
                        .error = error};
    *culprit = -1;
    for (int c = 0; walk.depths && c < condition_count; c++)
        while (expression_names_used(conditions[c]) >> walk.depths[c])
            walk.depths[c]++;
    bool ok = walk.depths && descend(&walk, 0, 0);
    free(walk.depths);
    return ok;
}

int space_level_of(const struct space_parameter *parameter, struct datum value)
{
    for (int low = 0, high = parameter->count; low < high;) {
        int middle = (low + high) / 2, level = parameter->by_rank[middle];
        int order = datum_compare(value, parameter->values[level]);
        if (order == 0)
            return level;
        *(order < 0 ? &high : &low) = middle + (order > 0);
    }
    return -1;
}

static bool read_levels(const struct space *space, const cJSON *params, int levels[VALUES_MAX])
{
    for (int p = 0; p < space->parameter_count; p++) {
        struct datum value;
        const struct space_parameter *parameter = &space->parameters[p];
        levels[p] = datum_from_json(&value, json_member(params, parameter->name))
                        ? space_level_of(parameter, value)
                        : -1;
        if (levels[p] < 0)
            return false;
    }
    return true;
}

static uint64_t code_of(const struct space *space, const int levels[VALUES_MAX])
{
    uint64_t code = 0;
    for (int p = 0; p < space->parameter_count; p++)
        code += (uint64_t)levels[p] * space->parameters[p].stride;
    return code;
}

static int compare_codes(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static int compare_values(const void *a, const void *b)
{
    return datum_compare(*(const struct datum *)a, *(const struct datum *)b);
}

/* Sorted, so that a search does not depend on the order in which the points were recorded. */
static bool gather_parameter(struct space *space, const char *name, const cJSON *configurations,
                             struct datum *values, struct error *error)
{
    size_t count = 0;
    for (const cJSON *params = configurations->child; params; params = params->next)
        if (!datum_from_json(&values[count++], json_member(params, name)))
            return FAIL(error, ERROR_INPUT, "point %zu has no number or string for %s", count, name);
    qsort(values, count, sizeof *values, compare_values);
    return space_add_parameter(space, name, values, count, error);
}

bool space_from_configurations(struct space *space, const cJSON *configurations, struct error *error)
{
    if (!configurations->child)
        return true;
    struct datum *values = allocate((size_t)cJSON_GetArraySize(configurations), sizeof *values, error);
    bool ok = values != NULL;
    for (const cJSON *member = configurations->child->child; ok && member; member = member->next)
        ok = gather_parameter(space, member->string, configurations, values, error);
    free(values);
    for (const cJSON *params = configurations->child; ok && params; params = params->next) {
        int levels[VALUES_MAX] = {0};
        read_levels(space, params, levels);
        ok = add_code(space, code_of(space, levels), error);
    }
    if (!ok)
        return false;
    qsort(space->codes, (size_t)space->count, sizeof *space->codes, compare_codes);
    int64_t kept = 1;
    for (int64_t i = 1; i < space->count; i++)
        if (space->codes[i] != space->codes[kept - 1])
            space->codes[kept++] = space->codes[i];
    space->count = kept;
    return true;
}

void space_levels(const struct space *space, int64_t point, int levels[VALUES_MAX])
{
    uint64_t code = space->codes[point];
    for (int p = 0; p < space->parameter_count; p++) {
        levels[p] = (int)(code / space->parameters[p].stride);
        code %= space->parameters[p].stride;
    }
}

int64_t space_find(const struct space *space, const int levels[VALUES_MAX])
{
    uint64_t code = code_of(space, levels);
    const uint64_t *found =
        space->count ? bsearch(&code, space->codes, (size_t)space->count, sizeof code, compare_codes) : NULL;
    return found ? found - space->codes : NO_POINT;
}

int64_t space_find_json(const struct space *space, const cJSON *params)
{
    int levels[VALUES_MAX] = {0};
    return read_levels(space, params, levels) ? space_find(space, levels) : NO_POINT;
}

struct values space_values(const struct space *space, int64_t point)
{
    int levels[VALUES_MAX];
    space_levels(space, point, levels);
    struct values values = {0};
    for (int p = 0; p < space->parameter_count; p++)
        values_set(&values, space->parameters[p].name, space->parameters[p].values[levels[p]].integer);
    return values;
}

cJSON *space_point_to_json(const struct space *space, int64_t point)
{
    int levels[VALUES_MAX];
    space_levels(space, point, levels);
    cJSON *object = cJSON_CreateObject();
    for (int p = 0; p < space->parameter_count; p++)
        json_set(object, space->parameters[p].name, datum_to_json(space->parameters[p].values[levels[p]]));
    return object;
}

int space_parameter_named(const struct space *space, const char *name)
{
    int p = space->parameter_count - 1;
    while (p >= 0 && !text_equal(space->parameters[p].name, name))
        p--;
    return p;
}

static int level_from_text(const struct space_parameter *parameter, const char *text)
{
    struct datum value;
    cJSON *item = cJSON_ParseWithOpts(text, NULL, true);
    int level = datum_from_json(&value, item) ? space_level_of(parameter, value) : -1;
    cJSON_Delete(item);
    return level >= 0 ? level : space_level_of(parameter, (struct datum){.kind = DATUM_TEXT, .text = text});
}

void space_keep(struct space *space, int p, const bool *is_kept)
{
    const struct space_parameter *parameter = &space->parameters[p];
    int64_t kept = 0;
    for (int64_t i = 0; i < space->count; i++)
        if (is_kept[space->codes[i] / parameter->stride % (uint64_t)parameter->count])
            space->codes[kept++] = space->codes[i];
    space->count = kept;
}

bool space_restrict(struct space *space, const char *name, const char *list, struct error *error)
{
    int p = space_parameter_named(space, name);
    if (p < 0)
        return FAIL(error, ERROR_INPUT, "unknown parameter \"%s\"; --dry-run --json lists them", name);
    if (text_equal(list, "all"))
        return true;
    const struct space_parameter *parameter = &space->parameters[p];
    bool *is_kept = allocate((size_t)parameter->count, sizeof *is_kept, error), ok = is_kept != NULL;
    for (const char *rest = list; ok && rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL) {
        char text[DATUM_TEXT_BYTES];
        text_format(text, sizeof text, "%.*s", (int)strcspn(rest, ","), rest);
        int level = level_from_text(parameter, text);
        ok = level >= 0 || FAIL(error, ERROR_INPUT, "%s cannot be \"%s\"; use one of its values", name, text);
        if (ok)
            is_kept[level] = true;
    }
    if (ok)
        space_keep(space, p, is_kept);
    free(is_kept);
    return ok;
}
