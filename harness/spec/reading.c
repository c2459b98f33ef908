#include "harness/spec/reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/text.h"

bool blame_formula(const struct spec *spec, const cJSON *item, struct error *error)
{
    const char *text = cJSON_GetStringValue(item);
    if (text)
        FAIL(error, error->kind, "in \"%.100s%s\", %s", text, strlen(text) > 100 ? "..." : "",
             error->message);
    json_file_blame(&spec->file, item, error);
    return false;
}

bool read_member(struct reader *reader, const cJSON *object, const char *key, int types,
                 enum presence presence, const cJSON **member)
{
    static const struct {
        int type;
        const char *name;
    } names[] = {{cJSON_Object, "an object"},
                 {cJSON_Number, "a number"},
                 {cJSON_String, "a string"},
                 {cJSON_Array, "a list"}};
    if (!cJSON_IsObject(object))
        return REJECT(reader, object, "expected an object with \"%s\" here", key);
    *member = cJSON_IsNull(json_member(object, key)) ? NULL : json_member(object, key);
    if (!*member)
        return presence == OPTIONAL || REJECT(reader, object, "\"%s\" is missing; add it", key);
    if ((*member)->type & types)
        return true;
    char wanted[64] = "";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].type & types)
            text_append(wanted, sizeof wanted, "%s%s", wanted[0] ? " or " : "", names[i].name);
    return REJECT(reader, *member, "\"%s\" must be %s", key, wanted);
}

bool read_choice(struct reader *reader, const cJSON *object, const char *key, const char *const *choices,
                 enum presence presence, int *choice)
{
    const cJSON *member;
    char known[256] = "";
    if (!read_member(reader, object, key, cJSON_String, presence, &member))
        return false;
    for (int i = 0; member && choices[i]; i++) {
        if (strcasecmp(member->valuestring, choices[i]) == 0) {
            *choice = i;
            return true;
        }
        text_list(known, sizeof known, choices[i]);
    }
    return !member ||
           REJECT(reader, member, "\"%s\" cannot be \"%s\"; use one of %s", key, member->valuestring, known);
}

static bool append_term(char *text, size_t size, const cJSON *item)
{
    struct datum value;
    if (!datum_from_json(&value, item))
        return false;
    text_append(text, size, "%s", value.kind == DATUM_TEXT ? value.text : datum_spell(value).text);
    return strlen(text) + 1 < size;
}

bool read_formula(struct reader *reader, const cJSON *item, struct formula *formula)
{
    static const char *const block_sizes[] = {"block_size_x", "block_size_y", "block_size_z"};
    const struct spec *spec = reader->spec;
    if (!item)
        return true;
    char text[8192] = "";
    bool ok = cJSON_IsArray(item) ? append_term(text, sizeof text, &(cJSON){.type = cJSON_True})
                                  : append_term(text, sizeof text, item);
    for (const cJSON *factor = item->child; ok && factor; factor = factor->next) {
        text_append(text, sizeof text, "*(");
        ok = append_term(text, sizeof text, factor);
        text_append(text, sizeof text, ")");
    }
    if (!ok)
        return REJECT(reader, item, "expected a number, or an expression of under 8000 bytes");
    const char *names[SPEC_NAMES];
    for (int i = 0; i < SPEC_NAMES; i++)
        names[i] = i < spec->space.parameter_count ? spec->space.parameters[i].name : "";
    if (spec->problem_rank > 0) {
        names[NAME_PROBLEM_SIZE] = "ProblemSize";
        /* Kernel Tuner's files rely on its defaults for the block sizes that are not parameters. */
        if (item->string && strlen(item->string) == 1)
            memcpy(&names[NAME_BLOCK_SIZES], block_sizes, sizeof block_sizes);
    }
    *formula = (struct formula){expression_parse(text, names, SPEC_NAMES, reader->error), item};
    return formula->expression || blame_formula(spec, item, reader->error);
}

void spec_complete_values(const struct spec *spec, struct datum values[SPEC_NAMES])
{
    values[NAME_PROBLEM_SIZE] = (struct datum){
        .kind = DATUM_LIST, .count = (uint32_t)spec->problem_rank, .items = spec->problem_size};
    for (int axis = 0; axis < 3; axis++)
        values[NAME_BLOCK_SIZES + axis] = datum_integer(axis == 0 ? 256 : 1);
}

bool formula_size(const struct spec *spec, struct formula formula, const struct datum values[SPEC_NAMES],
                  int64_t least, int64_t *size, struct error *error)
{
    struct datum result;
    if (!formula.expression)
        return true;
    if (!expression_evaluate(formula.expression, values, &result, error))
        return blame_formula(spec, formula.item, error);
    if (result.kind == DATUM_LIST && result.count == 1 && result.items == spec->problem_size)
        result = result.items[0];
    double number = datum_is_number(result) ? ceil(datum_number(result)) : NAN;
    if (number >= (double)least && number <= JSON_MAX_INTEGER) {
        *size = (int64_t)number;
        return true;
    }
    FAIL(error, ERROR_INPUT, "the size is %s; it must be a number from %d to 10^15",
         result.kind == DATUM_LIST ? "a list (try max(NAME))" : datum_spell(result).text, (int)least);
    return blame_formula(spec, formula.item, error);
}

bool read_fixed_size(struct reader *reader, const cJSON *item, int64_t *size)
{
    const struct space *space = &reader->spec->space;
    struct datum values[SPEC_NAMES];
    for (int p = 0; p < space->parameter_count; p++) {
        const struct space_parameter *parameter = &space->parameters[p];
        struct datum all = {
            .kind = DATUM_LIST, .count = (uint32_t)parameter->count, .items = parameter->values};
        values[p] = parameter->count == 1 ? parameter->values[0] : all;
    }
    spec_complete_values(reader->spec, values);
    struct formula formula = {0};
    bool ok = read_formula(reader, item, &formula) &&
              formula_size(reader->spec, formula, values, 1, size, reader->error);
    expression_destroy(formula.expression);
    return ok;
}

char *spec_resolve(const struct spec *spec, const char *path, struct error *error)
{
    const char *slash = strrchr(spec->path, '/');
    int prefix_length = slash && path[0] != '/' ? (int)(slash - spec->path) + 1 : 0;
    char *resolved;
    if (asprintf(&resolved, "%.*s%s", prefix_length, spec->path, path) >= 0)
        return resolved;
    FAIL_MEMORY(error);
    return NULL;
}
