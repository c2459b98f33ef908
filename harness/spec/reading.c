#include "harness/spec/reading.h"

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
    const cJSON *misspelt = json_member(object, key) ? NULL : cJSON_GetObjectItem(object, key);
    if (misspelt)
        return REJECT(reader, misspelt, "\"%s\" would be ignored; write \"%s\"", misspelt->string, key);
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

void list_names(const struct spec *spec, const char *names[SPEC_NAMES])
{
    for (int i = 0; i < SPEC_NAMES; i++)
        names[i] = i < spec->space.parameter_count ? spec->space.parameters[i].name : "";
    for (int axis = 0; axis < spec->problem_rank; axis++) {
        names[NAME_PROBLEM_SIZE] = "ProblemSize";
        names[NAME_SIZES + axis] = SIZE_NAMES[axis];
    }
}

bool read_formula_of(struct reader *reader, const cJSON *item, const char *const names[SPEC_NAMES],
                     struct formula *formula)
{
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
    *formula = (struct formula){expression_parse(text, names, SPEC_NAMES, reader->error), item};
    return formula->expression || blame_formula(reader->spec, item, reader->error);
}

bool read_formula(struct reader *reader, const cJSON *item, struct formula *formula)
{
    static const char *const block_sizes[] = {"block_size_x", "block_size_y", "block_size_z"};
    const char *names[SPEC_NAMES];
    if (!item)
        return true;
    list_names(reader->spec, names);
    /* In X, Y and Z, Kernel Tuner's files rely on its defaults for block sizes that are not parameters. */
    if (reader->spec->problem_rank > 0 && item->string && strlen(item->string) == 1)
        memcpy(&names[NAME_BLOCK_SIZES], block_sizes, sizeof block_sizes);
    return read_formula_of(reader, item, names, formula);
}

bool read_problem_items(struct reader *reader, const cJSON *object, const cJSON *items[3])
{
    const cJSON *member;
    if (!read_member(reader, object, "ProblemSize", cJSON_Array | cJSON_Number | cJSON_String, OPTIONAL,
                     &member))
        return false;
    for (int axis = 0; axis < 3; axis++)
        items[axis] = cJSON_IsArray(member) ? cJSON_GetArrayItem(member, axis) : axis ? NULL : member;
    return !items[2] || !items[2]->next || REJECT(reader, items[2]->next, "\"ProblemSize\" may have 3 sizes");
}

const char *spec_resolve(const struct spec *spec, const char *path, char resolved[PATH_MAX])
{
    int folder_length = path[0] == '/' ? 0 : (int)(spec->variant.file - spec->path);
    text_format(resolved, PATH_MAX, "%.*s%s", folder_length, spec->path, path);
    return resolved;
}
