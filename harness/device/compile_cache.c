#include "harness/device/compile_cache.h"

#include <string.h>

#include "harness/base/cache.h"

static void absorb(struct digest *key, const char *text)
{
    struct digest both[] = {*key, digest_of(text, strlen(text))};
    *key = digest_of(both, sizeof both);
}

struct digest compile_cache_build_key(const struct device_info *info, const struct build *build)
{
    struct digest key = {{0}};
    absorb(&key, info->compiler);
    absorb(&key, info->flags);
    absorb(&key, build->source);
    if (build->options)
        absorb(&key, build->entry);
    for (const char *const *option = build->options; option && *option; option++)
        absorb(&key, *option);
    return key;
}

struct digest compile_cache_key(const struct device_info *info, const char *source)
{
    return compile_cache_build_key(info, &(struct build){.source = source});
}

char *compile_cache_load(const struct digest *key)
{
    return cache_load(key, "cubin");
}

void compile_cache_store(const struct digest *key, const char *code, size_t size_bytes)
{
    cache_store(key, "cubin", code, size_bytes);
}
