#include "harness/device/opencl_driver.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/host.h"

#define SYMBOL(name) LIBRARY_SYMBOL(opencl, name)

struct opencl_driver opencl;
static struct error load_failure;
static struct {
    int platform, device;
} places[DEVICES_MAX];

static const char *explain(cl_int result)
{
    switch (result) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "not enough device memory";
    case CL_OUT_OF_HOST_MEMORY:
        return "not enough host memory";
    case CL_OUT_OF_RESOURCES:
        return "out of resources, or an illegal access";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return "the block is too large for this kernel";
    case CL_INVALID_KERNEL_NAME:
        return "the source has no kernel of that name";
    case CL_INVALID_KERNEL_ARGS:
    case CL_INVALID_ARG_INDEX:
    case CL_INVALID_ARG_SIZE:
        return "the arguments do not match the kernel's";
    default:
        return "see CL/cl.h for the code";
    }
}

bool opencl_check(cl_int result, const char *action, struct error *error)
{
    if (result != CL_SUCCESS && error->kind == ERROR_NONE)
        FAIL(error, ERROR_SYSTEM, "OpenCL failed to %s: %s (%d)", action, explain(result), result);
    return result == CL_SUCCESS;
}

/* Some loaders cut OCL_ICD_FILENAMES short as they parse it, which would hide devices from the worker. */
static cl_uint find_platforms(cl_platform_id platforms[DEVICES_MAX])
{
    static const char variable[] = "OCL_ICD_FILENAMES";
    const char *value = getenv(variable);
    char *original = value ? strdup(value) : NULL;
    cl_uint count = 0;
    if (opencl.clGetPlatformIDs(DEVICES_MAX, platforms, &count) != CL_SUCCESS)
        count = 0;
    if (original && !text_equal(getenv(variable), original))
        setenv(variable, original, 1);
    free(original);
    return count;
}

static void load(void)
{
    static const char *const names[] = {"libOpenCL.so.1", NULL};
    const struct library_symbol symbols[] = {OPENCL_FUNCTIONS(SYMBOL)};
    if (!library_load(names, symbols, COUNT_OF(symbols), &load_failure)) {
        text_append(load_failure.message, sizeof load_failure.message,
                    "; Debian has it in ocl-icd-libopencl1");
        return;
    }
    cl_platform_id platforms[DEVICES_MAX];
    cl_uint platform_count = find_platforms(platforms);
    for (int i = 0; i < min_i64(platform_count, DEVICES_MAX) && opencl.device_count < DEVICES_MAX; i++) {
        cl_uint room = (cl_uint)(DEVICES_MAX - opencl.device_count), count = 0;
        if (opencl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room,
                                  opencl.devices + opencl.device_count, &count) != CL_SUCCESS)
            continue;
        for (int n = 0; n < min_i64(count, room); n++) {
            places[opencl.device_count].platform = i;
            places[opencl.device_count++].device = n;
        }
    }
    if (opencl.device_count == 0)
        FAIL(&load_failure, ERROR_SYSTEM,
             "no OpenCL driver has a device; pocl-opencl-icd is one for the CPU");
}

/* Every integer property is unsigned and at most 64 bits wide, and the hosts are little-endian. */
static int64_t integer_property(cl_device_id id, cl_device_info which)
{
    uint64_t value = 0;
    opencl.clGetDeviceInfo(id, which, sizeof value, &value, NULL);
    return (int64_t)value;
}

static void text_property(cl_device_id id, cl_device_info which, char *text, size_t size)
{
    char whole[1024] = "";
    opencl.clGetDeviceInfo(id, which, sizeof whole, whole, NULL);
    text_append(text, size, "%s", whole);
}

static bool has_extension(cl_device_id id, const char *name)
{
    size_t size_bytes = 0;
    opencl.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size_bytes);
    char *names = calloc(size_bytes + 1, 1);
    bool is_found = names &&
                    opencl.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, size_bytes, names, NULL) == CL_SUCCESS &&
                    strstr(names, name);
    free(names);
    return is_found;
}

static void find_bus_id(cl_device_id id, struct device_info *info)
{
    enum { PCI_BUS_INFO_KHR = 0x410F };
    cl_uint address[4]; /* domain, bus, device and function */
    if (has_extension(id, "cl_khr_pci_bus_info") &&
        opencl.clGetDeviceInfo(id, PCI_BUS_INFO_KHR, sizeof address, address, NULL) == CL_SUCCESS)
        text_format(info->bus_id, sizeof info->bus_id, "%04x:%02x:%02x.%x", address[0], address[1],
                    address[2], address[3]);
}

static void check_usable(cl_device_id id, struct device_info *info)
{
    if (!integer_property(id, CL_DEVICE_AVAILABLE))
        text_copy(info->unusable, sizeof info->unusable,
                  "its driver calls it unavailable; check its permissions, and that nothing else holds it");
    else if (!integer_property(id, CL_DEVICE_COMPILER_AVAILABLE) ||
             text_starts_with(info->compiler, "OpenCL C 1.0") ||
             text_starts_with(info->compiler, "OpenCL C 1.1"))
        text_format(info->unusable, sizeof info->unusable,
                    "%s cannot compile OpenCL C 1.2; install a driver that can", info->driver);
}

static void describe(cl_device_id id, struct device_info *info)
{
    enum { SVM_CAPABILITIES = 0x1053 }; /* of OpenCL 2.0 */
    cl_platform_id platform = NULL;
    opencl.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    opencl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info->driver, info->driver, NULL);
    text_append(info->driver, sizeof info->driver, " ");
    text_property(id, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    text_property(id, CL_DEVICE_NAME, info->name, sizeof info->name);
    text_property(id, CL_DEVICE_OPENCL_C_VERSION, info->compiler, sizeof info->compiler);
    text_copy(info->flags, sizeof info->flags, "-cl-std=CL1.2");
    find_bus_id(id, info);
    check_usable(id, info);
    info->is_gpu = integer_property(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    info->has_double = integer_property(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    info->lacks_atomics_64 = !has_extension(id, "cl_khr_int64_base_atomics");
    info->compute_units = (int)integer_property(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->max_block_threads = (int)integer_property(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->memory_bytes = integer_property(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_buffer_bytes = integer_property(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->shared_bytes = integer_property(id, CL_DEVICE_LOCAL_MEM_SIZE);
    info->clock_mhz = (int)integer_property(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->constant_bytes = integer_property(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->has_fma = integer_property(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_FMA;
    info->has_svm = integer_property(id, SVM_CAPABILITIES) != 0;
    /* GPU drivers report their first-level caches here, so assume a last level as large as any card's. */
    info->cache_bytes = info->is_gpu
                            ? max_i64(integer_property(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), 128 << 20)
                            : host_assumed_cache_bytes();
}

int opencl_list(struct device_info devices[DEVICES_MAX], struct error *why_none)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *why_none = load_failure;
    for (int i = 0; i < opencl.device_count; i++) {
        describe(opencl.devices[i], &devices[i]);
        text_format(devices[i].platform_id, sizeof devices[i].platform_id, "%d:%d", places[i].platform,
                    places[i].device);
    }
    return opencl.device_count;
}
