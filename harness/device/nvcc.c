#include "harness/device/nvcc.h"

#include "harness/base/text.h"
#include "harness/device/built_library.h"
#include "harness/device/compile_cache.h"
#include "harness/device/toolkit.h"

bool nvcc_is_present(void)
{
    return toolkit_find()->nvcc[0];
}

bool nvcc_load(const struct device_info *card, const char *source, struct library_symbol symbol,
               struct error *error)
{
    char architecture[32];
    text_format(architecture, sizeof architecture, "-arch=sm_%d", card->cuda_arch);
    struct library_recipe recipe = {
        compile_cache_key(card, source), "library.cu", source, (const char *[]){toolkit_find()->nvcc, NULL},
        (const char *[]){architecture, "-std=c++17", "-O3", "-DNDEBUG", "-shared", "-Xcompiler=-fPIC", NULL}};
    return built_library_load(&recipe, symbol, error);
}
