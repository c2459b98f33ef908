#include "harness/device/cuda_compiler.h"

#include <nvrtc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/library.h"
#include "harness/base/text.h"
#include "harness/device/compile_cache.h"
#include "harness/device/device.h"

#define NVRTC_FUNCTIONS(X) \
    X(nvrtcVersion)        \
    X(nvrtcCreateProgram)  \
    X(nvrtcDestroyProgram) \
    X(nvrtcCompileProgram) \
    X(nvrtcGetErrorString) \
    X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
#define SYMBOL(name) LIBRARY_SYMBOL(api, name)

static struct {
    NVRTC_FUNCTIONS(LIBRARY_MEMBER)
} api;
static struct error load_failure;

static void load(void)
{
    static const char in_toolkit[] = CUDA_LIBRARY_DIRECTORY "/libnvrtc.so";
    static const char *const names[] = {"libnvrtc.so",      "libnvrtc.so.13", "libnvrtc.so.12",
                                        "libnvrtc.so.11.2", in_toolkit,       NULL};
    const struct library_symbol symbols[] = {NVRTC_FUNCTIONS(SYMBOL)};
    library_load(names, symbols, COUNT_OF(symbols), &load_failure);
}

bool cuda_compiler_describe(struct device_info *info, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (load_failure.kind != ERROR_NONE)
        return FAIL(error, ERROR_SYSTEM, "%s; it comes with the CUDA Toolkit", load_failure.message);
    int major = 0, minor = 0;
    api.nvrtcVersion(&major, &minor);
    text_format(info->compiler, sizeof info->compiler, "NVRTC %d.%d", major, minor);
    /* Only the "a" target has Hopper's own instructions. */
    text_format(info->flags, sizeof info->flags, "--gpu-architecture=sm_%d%s", info->cuda_arch,
                info->cuda_arch == 90 ? "a" : "");
    return true;
}

static void report_log(nvrtcProgram program, nvrtcResult result, struct error *error)
{
    size_t size_bytes = 0;
    api.nvrtcGetProgramLogSize(program, &size_bytes);
    char *log = allocate(size_bytes + 1, 1, error);
    if (!log)
        return;
    api.nvrtcGetProgramLog(program, log);
    FAIL(error, ERROR_INPUT, "%s", log[0] ? log : api.nvrtcGetErrorString(result));
    free(log);
}

static char *compile(const struct device_info *info, const char *source, size_t *size_bytes,
                     struct error *error)
{
    nvrtcProgram program;
    nvrtcResult result = api.nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL);
    if (result != NVRTC_SUCCESS) {
        FAIL(error, ERROR_SYSTEM, "NVRTC: %s", api.nvrtcGetErrorString(result));
        return NULL;
    }
    const char *options[] = {info->flags};
    char *code = NULL;
    result = api.nvrtcCompileProgram(program, COUNT_OF(options), options);
    if (result == NVRTC_SUCCESS)
        result = api.nvrtcGetCUBINSize(program, size_bytes);
    if (result != NVRTC_SUCCESS)
        report_log(program, result, error);
    else
        code = allocate(*size_bytes, 1, error);
    if (code)
        api.nvrtcGetCUBIN(program, code);
    api.nvrtcDestroyProgram(&program);
    return code;
}

char *cuda_compile(const struct device_info *info, const char *source, struct error *error)
{
    struct digest key = compile_cache_key(info, source);
    char *code = compile_cache_load(&key);
    if (code)
        return code;
    size_t size_bytes = 0;
    code = compile(info, source, &size_bytes, error);
    if (code)
        compile_cache_store(&key, code, size_bytes);
    return code;
}

bool device_compile_ahead(const struct device_info *info, const char *source, struct error *error)
{
    if (info->backend != BACKEND_CUDA)
        return true;
    char *code = cuda_compile(info, source, error);
    bool ok = code != NULL;
    free(code);
    return ok;
}

bool device_imagine_cuda(const char *architecture, struct device_info *info, struct error *error)
{
    char *end = NULL;
    long arch = text_starts_with(architecture, "sm_") ? strtol(architecture + 3, &end, 10) : 0;
    if (arch < 50 || arch > 999 || (*end && !text_equal(end, "a")))
        return FAIL(error, ERROR_INPUT, "unknown architecture \"%s\"; write it like sm_86", architecture);
    int64_t shared_kib = arch == 90 || arch == 100 ? 227 : arch == 80 ? 163 : arch > 80 ? 99 : 48;
    *info = (struct device_info){.backend = BACKEND_CUDA,
                                 .is_gpu = true,
                                 .has_double = true,
                                 .cuda_arch = (int)arch,
                                 .compute_units = 84,
                                 .max_block_threads = 1024,
                                 .memory_bytes = 48ll << 30,
                                 .max_buffer_bytes = 48ll << 30,
                                 .cache_bytes = 6 << 20,
                                 .shared_bytes = shared_kib << 10};
    text_copy(info->id, sizeof info->id, architecture);
    text_copy(info->name, sizeof info->name, architecture);
    return cuda_compiler_describe(info, error);
}
