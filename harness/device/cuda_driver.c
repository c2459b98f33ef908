#include "harness/device/cuda_driver.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/cuda_target.h"
#include "harness/device/device.h"

#define SYMBOL(name) LIBRARY_SYMBOL(cuda, name)

struct cuda_driver cuda;
static struct error load_failure;
static bool is_loaded;
static bool is_broken; /* there is a driver, so most likely a card, but it does not start */

bool cuda_check(CUresult result, const char *action, struct error *error)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *reason = NULL;
    cuda.cuGetErrorString(result, &reason);
    if (error->kind == ERROR_NONE)
        FAIL(error, ERROR_SYSTEM, "CUDA failed to %s: %s", action, reason ? reason : "unknown error");
    return false;
}

static void start(void)
{
    CUresult result = cuda.cuInit(0);
    if (cuda_check(result, "start", &load_failure))
        return;
    is_broken = result != CUDA_ERROR_NO_DEVICE && result != CUDA_ERROR_STUB_LIBRARY;
    text_append(load_failure.message, sizeof load_failure.message, "; %s",
                result == CUDA_ERROR_NO_DEVICE ? "check CUDA_VISIBLE_DEVICES, or ask the scheduler for a GPU"
                : result == CUDA_ERROR_STUB_LIBRARY
                    ? "take the toolkit's stubs directory out of LD_LIBRARY_PATH"
                    : "see what nvidia-smi says, and restart after a driver update");
}

static void load_table(void)
{
    static const char *const names[] = {"libcuda.so.1", NULL};
    const struct library_symbol symbols[] = {CUDA_FUNCTIONS(SYMBOL)};
    is_loaded = library_load(names, symbols, COUNT_OF(symbols), &load_failure);
    library_load(names, &(struct library_symbol){"cuFuncGetParamInfo", &cuda.parameter_info}, 1,
                 &(struct error){0});
}

/* Loading the driver's functions does not start it. */
static bool has_table(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_table);
    return is_loaded;
}

static void load(void)
{
    if (has_table()) {
        start();
    } else {
        is_broken = cuda.cuInit != NULL;
        text_append(load_failure.message, sizeof load_failure.message,
                    "; a card needs NVIDIA's driver, 520 or later");
    }
}

struct memory_place device_locate(const void *address)
{
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                   CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0, is_managed = 0;
    int card = 0;
    CUdeviceptr first = 0, at = (uintptr_t)address;
    size_t size_bytes = 0;
    void *answers[] = {&type, &is_managed, &card, &first, &size_bytes};
    if (!has_table() || cuda.cuPointerGetAttributes(COUNT_OF(asked), asked, answers, at) != CUDA_SUCCESS ||
        type == 0)
        return (struct memory_place){.kind = PLACE_PAGEABLE};
    return (struct memory_place){is_managed                   ? PLACE_MANAGED
                                 : type == CU_MEMORYTYPE_HOST ? PLACE_PINNED
                                                              : PLACE_CARD,
                                 card, (int64_t)(first + size_bytes - at)};
}

static int attribute(CUdevice card, CUdevice_attribute which)
{
    int value = 0;
    cuda.cuDeviceGetAttribute(&value, which, card);
    return value;
}

/* The API gives only the CUDA level. The kernel module knows the release, such as 580.65.06. */
static void describe_driver(int level, char *driver, size_t size)
{
    char release[32] = "";
    FILE *file = fopen("/proc/driver/nvidia/version", "re");
    while (file && fscanf(file, "%31s", release) == 1 && strspn(release, "0123456789.") != strlen(release))
        release[0] = '\0';
    if (file)
        fclose(file);
    text_format(driver, size, "%s%sCUDA %d.%d", release, release[0] ? ", " : "", level / 1000,
                level % 1000 / 10);
}

static bool describe(int index, struct device_info *info, struct error *error)
{
    CUdevice card;
    size_t memory_bytes;
    if (!cuda_check(cuda.cuDeviceGet(&card, index), "find a card", error) ||
        !cuda_check(cuda.cuDeviceGetName(info->name, sizeof info->name, card), "name a card", error) ||
        !cuda_check(cuda.cuDeviceTotalMem(&memory_bytes, card), "size a card", error))
        return false;
    int level = 0;
    cuda.cuDriverGetVersion(&level);
    describe_driver(level, info->driver, sizeof info->driver);
    if (cuda.cuDeviceGetPCIBusId(info->bus_id, sizeof info->bus_id, card) != CUDA_SUCCESS)
        info->bus_id[0] = '\0';
    info->is_gpu = info->has_double = true;
    info->cuda_arch = 10 * attribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                      attribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    info->compute_units = attribute(card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info->max_block_threads = attribute(card, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    info->memory_bytes = info->max_buffer_bytes = (int64_t)memory_bytes;
    info->cache_bytes = attribute(card, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    info->shared_bytes = attribute(card, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    info->clock_mhz = attribute(card, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
    info->constant_bytes = attribute(card, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY);
    info->has_fma = true;
    info->has_svm = attribute(card, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY);
    return cuda_target_choose(info, level, error);
}

int cuda_list(struct device_info devices[DEVICES_MAX], struct error *why_none)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *why_none = load_failure;
    if (is_broken) {
        text_copy(devices->name, sizeof devices->name, "NVIDIA card");
        text_copy(devices->unusable, sizeof devices->unusable, load_failure.message);
        return 1;
    }
    int count = 0;
    if (why_none->kind != ERROR_NONE || !cuda_check(cuda.cuDeviceGetCount(&count), "count cards", why_none))
        return 0;
    if (count == 0)
        FAIL(why_none, ERROR_SYSTEM, "the driver sees no card");
    count = (int)min_i64(count, DEVICES_MAX);
    for (int i = 0; i < count; i++) {
        struct error reason = {0};
        if (!describe(i, &devices[i], &reason))
            text_copy(devices[i].unusable, sizeof devices[i].unusable, reason.message);
    }
    return count;
}
