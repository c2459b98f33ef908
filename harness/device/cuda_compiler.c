#include "harness/device/cuda_compiler.h"

#include <assert.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/compile_cache.h"
#include "harness/device/toolkit.h"

/* clang-format off */
#define NVRTC_FUNCTIONS(X) \
    X(nvrtcVersion) X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) \
    X(nvrtcGetErrorString) X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) \
    X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcAddNameExpression) X(nvrtcGetLoweredName) \
    X(nvrtcGetPTXSize) X(nvrtcGetPTX) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs)
/* clang-format on */
#define SYMBOL(name) LIBRARY_SYMBOL(api, name)

static struct {
    NVRTC_FUNCTIONS(LIBRARY_MEMBER)
} api;
static struct cuda_compiler compiler;
static struct error load_failure;

static void load(void)
{
    const struct library_symbol symbols[] = {NVRTC_FUNCTIONS(SYMBOL)};
    if (!toolkit_load("nvrtc", symbols, COUNT_OF(symbols), &load_failure))
        return;
    api.nvrtcVersion(&compiler.major, &compiler.minor);
    api.nvrtcGetNumSupportedArchs(&compiler.arch_count);
    assert(compiler.arch_count <= (int)COUNT_OF(compiler.archs));
    api.nvrtcGetSupportedArchs(compiler.archs);
}

const struct cuda_compiler *cuda_compiler_find(struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (load_failure.kind == ERROR_NONE)
        return &compiler;
    *error = load_failure;
    return NULL;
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
    bool is_ptx = image_bytes == 0;
    if (is_ptx)
        api.nvrtcGetPTXSize(program, &image_bytes);
    *size_bytes = offset + image_bytes;
    char *memory = allocate(*size_bytes + 1, 1, error);
    if (!memory)
        return NULL;
    memcpy(stpcpy(memory, log) + 1, symbol, strlen(symbol) + 1);
    (is_ptx ? api.nvrtcGetPTX : api.nvrtcGetCUBIN)(program, memory + offset);
    return memory;
}

static bool names_standard(const struct build *build)
{
    for (const char *const *option = build->options; option && *option; option++)
        if (text_starts_with(*option, "-std") || text_starts_with(*option, "--std"))
            return true;
    return false;
}

static nvrtcResult run_compiler(nvrtcProgram program, const struct device_info *info,
                                const struct build *build)
{
    const char *options[OPTIONS_MAX] = {info->flags, "--ptxas-options=-v"},
               *headers = toolkit_find()->headers;
    char includes[2][PATH_MAX + 8];
    int count = 2;
    if (compiler.major >= 13)
        options[count++] = "--no-cache"; /* what comes from NVRTC's own cache has no statistics */
    if (compiler.major < 12 && !names_standard(build))
        options[count++] = "--std=c++17"; /* the later ones' default */
    for (const char *const *option = build->options; option && *option && count < OPTIONS_MAX - 2; option++)
        options[count++] = *option;
    /* From CUDA 13 on, CUB, Thrust and libcu++ have a directory of their own. */
    for (int i = 0; build->options && headers[0] && i < 2; i++) {
        text_format(includes[i], sizeof includes[i], "-I%s%s", headers, i ? "/cccl" : "");
        options[count++] = includes[i];
    }
    if (build->options)
        api.nvrtcAddNameExpression(program, build->entry);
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

/* The number before `unit`, if that comes before `end`. */
static int64_t figure_before(const char *text, const char *end, const char *unit, int64_t otherwise)
{
    const char *digits = strstr(text, unit);
    if (!digits || digits > end)
        return otherwise;
    while (digits > text && digits[-1] != ' ')
        digits--;
    return strtoll(digits, NULL, 10);
}

/* From "Function properties for SYMBOL\n 0 bytes stack frame, 0 bytes spill stores ...\n ... Used 40
 * registers, 1024 bytes smem\n". */
static struct resources find_resources(const char *log, const char *symbol)
{
    enum { PARTITIONS = 4, PARTITION_REGISTERS = 16384, WARP = 32 };
    char heading[1024];
    text_format(heading, sizeof heading, "Function properties for %s\n", symbol ? symbol : "");
    const char *section = strstr(log, heading), *used = section ? strstr(section, ": Used ") : NULL;
    if (!used)
        return (struct resources){-1, -1, -1, -1, -1};
    const char *end = used + strcspn(used, "\n");
    int64_t registers = figure_before(used, end, " registers", 1);
    return (struct resources){.registers = registers,
                              .spill_bytes = figure_before(section, end, " bytes spill stores", -1),
                              .local_bytes = figure_before(section, end, " bytes stack frame", -1),
                              .shared_bytes = figure_before(used, end, " bytes smem", 0),
                              .max_block_threads = PARTITION_REGISTERS /
                                                   (round_up(max_i64(registers, 1), 8) * WARP) * PARTITIONS *
                                                   WARP};
}

bool cuda_compile(const struct device_info *info, const struct build *build, struct cuda_code *code,
                  struct error *error)
{
    struct digest key = compile_cache_build_key(info, build);
    code->memory = compile_cache_load(&key);
    if (!code->memory) {
        size_t size_bytes = 0;
        code->memory = cuda_compiler_find(error) ? compile(info, build, &size_bytes, error) : NULL;
        if (!code->memory)
            return false;
        compile_cache_store(&key, code->memory, size_bytes);
    }
    const char *log = code->memory, *symbol = log + strlen(log) + 1;
    code->image = code->memory + image_offset(log, symbol);
    code->symbol = symbol[0] ? symbol : build->entry;
    code->resources = find_resources(log, code->symbol);
    return true;
}

bool device_resources_ahead(const struct device_info *info, const struct build *build,
                            struct resources *resources, struct error *error)
{
    struct cuda_code code = {0};
    bool ok = cuda_compile(info, build, &code, error);
    *resources = code.resources;
    free(code.memory);
    return ok;
}
