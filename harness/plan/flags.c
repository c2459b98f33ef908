#include "harness/plan/flags.h"

#include <fnmatch.h>

#include "harness/base/text.h"
#include "harness/device/c_compiler.h"
#include "harness/plan/source.h"

static bool matches_any(const char *pattern, const struct source_list *sources)
{
    for (int i = 0; i < sources->count; i++)
        if (fnmatch(pattern, sources->files[i]->path, FNM_PATHNAME) == 0)
            return true;
    return false;
}

static bool is_users_function(const struct variant *variant, const struct device_info *device)
{
    return variant->sources && device->backend == BACKEND_CPU;
}

const char *compiler_describe(const struct variant *variant, const struct device_info *device)
{
    return is_users_function(variant, device) ? c_compiler_name() : device->compiler;
}

struct flags_text flags_describe(const struct variant *variant, const struct device_info *device)
{
    struct flags_text flags;
    bool is_built_in = !variant->source_hash;
    struct source_list sources = is_built_in ? source_closure(variant->file) : (struct source_list){0};
    text_copy(flags.text, sizeof flags.text,
              is_users_function(variant, device) ? C_COMPILER_FLAGS : device->flags);
    for (const struct file_flags *rule = build_file_flags; rule->pattern; rule++)
        if (matches_any(rule->pattern, &sources))
            text_append(flags.text, sizeof flags.text, "; %s: %s", rule->pattern, rule->flags);
    return flags;
}
