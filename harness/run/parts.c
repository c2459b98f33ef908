#include "harness/run/parts.h"

#include <string.h>

#include "harness/base/text.h"

static bool is_key_of_part(const char *key)
{
    return text_equal(key, "description") || text_equal(key, "workload") || text_equal(key, "variants") ||
           text_equal(key, "shape") || text_equal(key, "params");
}

/* `names` is a text or a list of them, each with any number of names between commas. NULL has every name. */
static bool selects(const cJSON *names, const char *name)
{
    bool is_list = cJSON_IsArray(names);
    for (const cJSON *item = is_list ? names->child : names; item; item = is_list ? item->next : NULL) {
        char all[1024], one[160];
        text_format(all, sizeof all, ",%s,", cJSON_IsString(item) ? item->valuestring : "");
        text_format(one, sizeof one, ",%s,", name);
        if (strstr(all, one) || strstr(all, ",all,"))
            return true;
    }
    return !names;
}

/* Sets each member of `from` in an object, or in each of a list of them. */
static void overrule(cJSON *target, const cJSON *from)
{
    bool is_list = cJSON_IsArray(target);
    for (cJSON *object = is_list ? target->child : target; cJSON_IsObject(object);
         object = is_list ? object->next : NULL)
        for (const cJSON *member = from->child; member; member = member->next)
            json_set(object, member->string, cJSON_Duplicate(member, true));
}

/* One workload of a part as a plain experiment, under the keys of the whole. */
static cJSON *define(const cJSON *whole, const cJSON *part, const cJSON *workload)
{
    cJSON *definition = cJSON_Duplicate(part, true);
    json_set(definition, "workload", cJSON_Duplicate(workload, true));
    for (const cJSON *member = whole->child; member; member = member->next) {
        cJSON *own = json_member(definition, member->string);
        if (own && cJSON_IsObject(member))
            overrule(own, member);
        else if (!text_equal(member->string, "parts") && !text_equal(member->string, "workload") &&
                 !text_equal(member->string, "variants"))
            json_set(definition, member->string, cJSON_Duplicate(member, true));
    }
    return definition;
}

/* The whole gains each of the part's variants that it selects, and the part loses the others. */
static bool share_variants(struct experiment *whole, struct experiment *part, const cJSON *names,
                           struct error *error)
{
    int kept = 0;
    for (int v = 0; v < part->variants.count; v++) {
        const struct variant *variant = part->variants.items[v];
        int at = 0;
        while (at < whole->variants.count && whole->variants.items[at] != variant)
            at++;
        struct space space = part->spaces[v];
        part->spaces[v] = (struct space){0};
        if (!selects(names, variant->name)) {
            space_release(&space);
            continue;
        }
        part->spaces[kept] = space;
        if (at == VARIANTS_MAX)
            return FAIL(error, ERROR_INPUT, "the parts have over %d variants in all; split the experiment",
                        VARIANTS_MAX);
        whole->variants.count += at == whole->variants.count;
        whole->variants.items[at] = part->variants.items[kept++] = variant;
    }
    part->variants.count = kept;
    return true;
}

static bool add_workload(struct experiment *whole, const cJSON *root, const cJSON *part,
                         const cJSON *workload, struct error *error)
{
    if (cJSON_IsString(workload) && !selects(json_member(root, "workload"), workload->valuestring))
        return true;
    if (!grow(&whole->parts, whole->part_count, sizeof *whole->parts, error))
        return false;
    const cJSON *in_the_copy;
    cJSON *definition = define(root, part, workload);
    struct experiment *added = whole->parts[whole->part_count++] =
        experiment_create(definition, &in_the_copy, error);
    cJSON_Delete(definition);
    return added && share_variants(whole, added, json_member(root, "variants"), error);
}

static bool read_part(struct experiment *whole, const cJSON *root, const cJSON *part, const cJSON **culprit,
                      struct error *error)
{
    const cJSON *workloads = json_member(part, "workload");
    *culprit = part;
    if (!workloads)
        return FAIL(error, ERROR_INPUT, "a part must be an object with a \"workload\"");
    for (*culprit = part->child; *culprit; *culprit = (*culprit)->next)
        if (!is_key_of_part((*culprit)->string))
            return FAIL(error, ERROR_INPUT,
                        "unknown key \"%s\" of a part; use description, workload, variants, shape or params",
                        (*culprit)->string);
    *culprit = part;
    bool is_list = cJSON_IsArray(workloads) && workloads->child;
    for (const cJSON *workload = is_list ? workloads->child : workloads; workload;
         workload = is_list ? workload->next : NULL)
        if (!add_workload(whole, root, part, workload, error))
            return false;
    return true;
}

bool parts_read(struct experiment *whole, const cJSON *definition, const cJSON **culprit, struct error *error)
{
    const cJSON *parts = *culprit = json_member(definition, "parts");
    if (!cJSON_IsArray(parts))
        return FAIL(error, ERROR_INPUT, "\"parts\" must be a list of objects");
    for (const cJSON *part = parts->child; part; part = part->next)
        if (!read_part(whole, definition, part, culprit, error))
            return false;
    *culprit = parts;
    if (whole->variants.count == 0)
        return FAIL(error, ERROR_INPUT,
                    "no part has such a workload and variant; see the experiment's \"parts\"");
    const struct experiment *first = whole->parts[0];
    whole->workload = first->workload;
    whole->device_id = first->device_id;
    whole->method = first->method;
    whole->sample_seconds = first->sample_seconds;
    whole->timeout_seconds = first->timeout_seconds;
    return true;
}
