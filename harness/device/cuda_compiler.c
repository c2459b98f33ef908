#include "harness/device/cuda_compiler.h"

#include <nvrtc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/library.h"
#include "harness/base/text.h"
#include "harness/device/compile_cache.h"

/* clang-format off */
#define NVRTC_FUNCTIONS(X) \
    X(nvrtcVersion) X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) \
    X(nvrtcGetErrorString) X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) \
    X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcAddNameExpression) X(nvrtcGetLoweredName)
/* clang-format on */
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

static bool ensure_loaded(struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return load_failure.kind == ERROR_NONE ||
           FAIL(error, ERROR_SYSTEM, "%s; it comes with the CUDA Toolkit", load_failure.message);
}

bool cuda_compiler_describe(struct device_info *info, struct error *error)
{
    if (!ensure_loaded(error))
        return false;
    int major = 0, minor = 0;
    api.nvrtcVersion(&major, &minor);
    text_format(info->compiler, sizeof info->compiler, "NVRTC %d.%d", major, minor);
    /* Only the "a" target has Hopper's own instructions. */
    text_format(info->flags, sizeof info->flags, "--gpu-architecture=sm_%d%s", info->cuda_arch,
                info->cuda_arch == 90 ? "a" : "");
    return true;
}

enum { OPTIONS_MAX = 80, IMAGE_ALIGNMENT = 64 };

/* The log without the assembler's statistics, from the first error on. */
static void report_log(const char *log, nvrtcResult result, struct error *error)
{
    const char *first = strstr(log, "error"), *line = first ? first : log;
    while (line > log && line[-1] != '\n')
        line--;
    const char *statistics = strstr(line, "ptxas info");
    int length = (int)(statistics && statistics > line ? (size_t)(statistics - line) : strlen(line));
    FAIL(error, ERROR_INPUT, "%.*s%s", length, line, length ? "" : api.nvrtcGetErrorString(result));
}

/* What the cache holds: the log and the entry's symbol, each ended by a zero, and then the aligned image. */
static size_t image_offset(const char *log, const char *symbol)
{
    return (size_t)round_up((int64_t)(strlen(log) + strlen(symbol) + 2), IMAGE_ALIGNMENT);
}

static char *pack(nvrtcProgram program, const char *log, const char *symbol, size_t *size_bytes,
                  struct error *error)
{
    size_t offset = image_offset(log, symbol), image_bytes = 0;
    api.nvrtcGetCUBINSize(program, &image_bytes);
    *size_bytes = offset + image_bytes;
    char *memory = allocate(*size_bytes + 1, 1, error);
    if (!memory)
        return NULL;
    memcpy(stpcpy(memory, log) + 1, symbol, strlen(symbol) + 1);
    api.nvrtcGetCUBIN(program, memory + offset);
    return memory;
}

static nvrtcResult run_compiler(nvrtcProgram program, const struct device_info *info,
                                const struct build *build)
{
    static const char toolkit_headers[] = "-I" CUDA_LIBRARY_DIRECTORY "/../include";
    const char *options[OPTIONS_MAX] = {info->flags, "--ptxas-options=-v"};
    int count = 2, major = 0, minor = 0;
    api.nvrtcVersion(&major, &minor);
    if (major >= 13)
        options[count++] = "--no-cache"; /* what comes from NVRTC's own cache has no statistics */
    if (build->options) {
        for (const char *const *option = build->options; *option && count < OPTIONS_MAX - 1; option++)
            options[count++] = *option;
        options[count++] = toolkit_headers;
        api.nvrtcAddNameExpression(program, build->entry);
    }
    return api.nvrtcCompileProgram(program, count, options);
}

static char *compile(const struct device_info *info, const struct build *build, size_t *size_bytes,
                     struct error *error)
{
    nvrtcProgram program;
    nvrtcResult result = api.nvrtcCreateProgram(&program, build->source, "kernel.cu", 0, NULL, NULL);
    if (result != NVRTC_SUCCESS) {
        FAIL(error, ERROR_SYSTEM, "NVRTC: %s", api.nvrtcGetErrorString(result));
        return NULL;
    }
    const char *symbol = "";
    size_t log_bytes = 0;
    result = run_compiler(program, info, build);
    if (result == NVRTC_SUCCESS && build->options)
        result = api.nvrtcGetLoweredName(program, build->entry, &symbol);
    api.nvrtcGetProgramLogSize(program, &log_bytes);
    char *log = allocate(log_bytes + 1, 1, error), *memory = NULL;
    if (log)
        api.nvrtcGetProgramLog(program, log);
    if (log && result == NVRTC_SUCCESS)
        memory = pack(program, log, symbol, size_bytes, error);
    else if (log)
        report_log(log, result, error);
    free(log);
    api.nvrtcDestroyProgram(&program);
    return memory;
}

/* From "Function properties for SYMBOL\n 0 bytes stack frame, 0 bytes spill stores". */
static int64_t find_spill_bytes(const char *log, const char *symbol)
{
    char heading[1024];
    text_format(heading, sizeof heading, "Function properties for %s\n", symbol);
    const char *section = strstr(log, heading), *figure = section ? strstr(section, "stack frame,") : NULL;
    return figure ? strtoll(figure + strlen("stack frame,"), NULL, 10) : -1;
}

bool cuda_compile(const struct device_info *info, const struct build *build, struct cuda_code *code,
                  struct error *error)
{
    struct digest key = compile_cache_build_key(info, build);
    code->memory = compile_cache_load(&key);
    if (!code->memory) {
        size_t size_bytes = 0;
        code->memory = ensure_loaded(error) ? compile(info, build, &size_bytes, error) : NULL;
        if (!code->memory)
            return false;
        compile_cache_store(&key, code->memory, size_bytes);
    }
    const char *log = code->memory, *symbol = log + strlen(log) + 1;
    code->image = code->memory + image_offset(log, symbol);
    code->symbol = symbol[0] ? symbol : build->entry;
    code->spill_bytes = code->symbol ? find_spill_bytes(log, code->symbol) : -1;
    return true;
}

bool device_build_ahead(const struct device_info *info, const struct build *build, struct error *error)
{
    struct cuda_code code = {0};
    bool ok = info->backend != BACKEND_CUDA || cuda_compile(info, build, &code, error);
    free(code.memory);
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
