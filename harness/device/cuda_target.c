#include "harness/device/cuda_target.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/device/cuda_compiler.h"

static bool parse_architecture(const char *text, int *arch, struct error *error)
{
    char *end = NULL;
    long number = text_starts_with(text, "sm_") ? strtol(text + 3, &end, 10) : 0;
    if (number < 50 || number > 999 || (*end && !text_equal(end, "a")))
        return FAIL(error, ERROR_INPUT, "unknown architecture \"%s\"; write it like sm_86", text);
    *arch = (int)number;
    return true;
}

/* The most that a block can have, from the CUDA C++ Programming Guide's table of compute capabilities. */
static int64_t shared_bytes_of(int arch)
{
    int64_t kib = arch >= 120                ? 99
                  : arch >= 90               ? 227
                  : arch == 80 || arch == 87 ? 163
                  : arch > 80                ? 99
                  : arch == 75               ? 64
                  : arch >= 70               ? 96
                                             : 48;
    return kib << 10;
}

/* The latest architecture that the compiler has, up to this one; or 0. */
static int latest_known(const struct cuda_compiler *compiler, int arch)
{
    int latest = 0;
    for (int i = 0; i < compiler->arch_count && compiler->archs[i] <= arch; i++)
        latest = compiler->archs[i];
    return latest;
}

static bool choose_flags(struct device_info *card, const struct cuda_compiler *compiler, bool is_ptx,
                         struct error *error)
{
    int arch = card->cuda_arch, known = latest_known(compiler, arch);
    text_format(card->compiler, sizeof card->compiler, "NVRTC %d.%d", compiler->major, compiler->minor);
    if (known == 0)
        return FAIL(error, ERROR_INPUT, "%s no longer compiles for sm_%d; set CUDA_HOME to a CUDA %d toolkit",
                    card->compiler, arch, arch < 50 ? 11 : 12);
    if (known != arch)
        return FAIL(
            error, ERROR_INPUT,
            "%s does not know sm_%d; set CUDA_HOME to a newer toolkit, or HARNESS_CUDA_ARCH=sm_%d to run "
            "that card's code",
            card->compiler, arch, known);
    /* Only the "a" target has Hopper's own instructions. */
    card->lacks_sm_90a = arch == 90 && (is_ptx || compiler->major < 12);
    text_format(card->flags, sizeof card->flags, "--gpu-architecture=%s_%d%s", is_ptx ? "compute" : "sm",
                arch, arch == 90 && !card->lacks_sm_90a ? "a" : "");
    return true;
}

/* The card gets another name, so that the log keeps its times apart. */
static bool take_older(struct device_info *card, const char *architecture, struct error *error)
{
    int arch;
    if (!parse_architecture(architecture, &arch, error))
        return false;
    if (arch > card->cuda_arch)
        return FAIL(error, ERROR_INPUT, "%s is later than this card's sm_%d; lower it or unset it",
                    architecture, card->cuda_arch);
    if (arch < card->cuda_arch)
        text_append(card->name, sizeof card->name, " as sm_%d", arch);
    card->cuda_arch = arch;
    card->shared_bytes = min_i64(card->shared_bytes, shared_bytes_of(arch));
    return true;
}

bool cuda_target_choose(struct device_info *card, int driver_level, struct error *error)
{
    const struct cuda_compiler *compiler = cuda_compiler_find(error);
    const char *older = getenv("HARNESS_CUDA_ARCH");
    int own_arch = card->cuda_arch, driver_major = driver_level / 1000,
        driver_minor = driver_level % 1000 / 10;
    if (!compiler)
        return false;
    if (older && older[0] && !take_older(card, older, error)) {
        error_prefix(error, "HARNESS_CUDA_ARCH");
        return false;
    }
    bool is_ptx = card->cuda_arch != own_arch;
    if (!choose_flags(card, compiler, is_ptx, error))
        return false;
    /* A driver loads the cubins of its whole major version, but PTX only up to its own minor one. */
    if (compiler->major > driver_major ||
        (is_ptx && compiler->major == driver_major && compiler->minor > driver_minor))
        return FAIL(
            error, ERROR_SYSTEM,
            "a driver for CUDA %d.%d cannot load what %s makes; set CUDA_HOME to a CUDA %d.%d toolkit, or "
            "update the driver",
            driver_major, driver_minor, card->compiler, driver_major, driver_minor);
    return true;
}

bool device_imagine_cuda(const char *architecture, struct device_info *info, struct error *error)
{
    int arch;
    if (!parse_architecture(architecture, &arch, error))
        return false;
    *info = (struct device_info){.backend = BACKEND_CUDA,
                                 .is_gpu = true,
                                 .has_double = true,
                                 .cuda_arch = arch,
                                 .compute_units = 84,
                                 .max_block_threads = 1024,
                                 .memory_bytes = 48ll << 30,
                                 .max_buffer_bytes = 48ll << 30,
                                 .cache_bytes = 6 << 20,
                                 .shared_bytes = shared_bytes_of(arch)};
    text_copy(info->id, sizeof info->id, architecture);
    text_copy(info->name, sizeof info->name, architecture);
    const struct cuda_compiler *compiler = cuda_compiler_find(error);
    return compiler && choose_flags(info, compiler, false, error);
}
