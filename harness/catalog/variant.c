#include "harness/catalog/variant.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static bool is_version(const char *name)
{
    return name[0] == 'v' && isdigit((unsigned char)name[1]);
}

int variant_name_order(const char *a, const char *b)
{
    if (is_version(a) != is_version(b))
        return is_version(a) ? -1 : 1;
    return strverscmp(a, b);
}

static int compare_variants(const void *a, const void *b)
{
    const struct variant *const *first = a, *const *second = b;
    return variant_name_order((*first)->name, (*second)->name);
}

struct variant_list variants_of(const struct workload *workload)
{
    struct variant_list list = {0};
    for (const struct variant *const *variant = workload->steps ? workload->steps : all_variants; *variant;
         variant++) {
        if ((*variant)->workload != workload)
            continue;
        assert(list.count < VARIANTS_MAX);
        list.items[list.count++] = *variant;
    }
    if (!workload->steps)
        qsort(list.items, (size_t)list.count, sizeof list.items[0], compare_variants);
    return list;
}

const struct variant *variant_find(const struct workload *workload, const char *name, struct error *error)
{
    struct variant_list list = variants_of(workload);
    char known[1024] = "";
    for (int i = 0; i < list.count; i++) {
        if (text_equal(list.items[i]->name, name))
            return list.items[i];
        text_list(known, sizeof known, list.items[i]->name);
    }
    FAIL(error, ERROR_INPUT, "unknown variant \"%s\" of %s; use one of %s", name, workload->name, known);
    return NULL;
}

static void add_once(struct variant_list *list, const struct variant *variant)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == variant)
            return;
    list->items[list->count++] = variant;
}

static bool add_named(struct variant_list *list, const struct workload *workload, const char *name,
                      struct error *error)
{
    if (text_equal(name, "all")) {
        struct variant_list all = variants_of(workload);
        for (int i = 0; i < all.count; i++)
            if (!all.items[i]->is_slow)
                add_once(list, all.items[i]);
        return true;
    }
    const struct variant *variant = variant_find(workload, name, error);
    if (variant)
        add_once(list, variant);
    return variant != NULL;
}

bool variant_list_add(struct variant_list *list, const struct workload *workload, const char *names,
                      struct error *error)
{
    for (;; names++) {
        char name[128];
        size_t length = strcspn(names, ",");
        text_copy(name, length < sizeof name ? length + 1 : sizeof name, names);
        if (!add_named(list, workload, name, error))
            return false;
        names += length;
        if (!*names)
            return true;
    }
}

int variant_parameter_count(const struct variant *variant)
{
    int count = 0;
    while (variant->parameters && variant->parameters[count])
        count++;
    return count;
}

const struct parameter *variant_parameter(const struct variant *variant, const char *name)
{
    for (int i = 0; i < variant_parameter_count(variant); i++)
        if (text_equal(variant->parameters[i]->name, name))
            return variant->parameters[i];
    return NULL;
}

struct values variant_defaults(const struct variant *variant)
{
    struct values params = {0};
    for (int i = 0; i < variant_parameter_count(variant); i++)
        values_set(&params, variant->parameters[i]->name, variant->parameters[i]->default_value);
    return params;
}

bool parameter_allows(const struct parameter *parameter, int64_t value)
{
    for (int i = 0; i < parameter->allowed.count; i++)
        if (parameter->allowed.values[i] == value)
            return true;
    return false;
}

struct values_text choices_describe(const struct choices *choices)
{
    struct values_text result = {{0}};
    for (int i = 0; i < choices->count; i++)
        text_append(result.text, sizeof result.text, "%s%" PRId64, i ? ", " : "", choices->values[i]);
    return result;
}
