/* A libcuda.so.1 whose cards run nothing. Compiled against an old cuda.h, it has only that driver's names.
 *   STAND_IN_CARDS   their architectures, such as "70 86"
 *   STAND_IN_DRIVER  the CUDA level, such as 12040
 *   STAND_IN_START   what cuInit returns
 *   STAND_IN_IMAGE   a file that gets the last PTX loaded */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/* 0 past the last. */
static int number_in(const char *variable, int index)
{
    char *rest = getenv(variable);
    long number = 0;
    for (int i = 0; rest && i <= index; i++)
        number = strtol(rest, &rest, 10);
    return (int)number;
}

CUresult cuInit(unsigned flags)
{
    (void)flags;
    return (CUresult)number_in("STAND_IN_START", 0);
}

CUresult cuDriverGetVersion(int *level)
{
    *level = number_in("STAND_IN_DRIVER", 0);
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult result, const char **text)
{
    *text = result == CUDA_ERROR_NO_DEVICE ? "no device" : "a mismatch";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    for (*count = 0; number_in("STAND_IN_CARDS", *count);)
        ++*count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *card, int index)
{
    *card = number_in("STAND_IN_CARDS", index);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice card)
{
    snprintf(name, (size_t)size, "Stand-in %d", card);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *size_bytes, CUdevice card)
{
    (void)card;
    *size_bytes = (size_t)80 << 30;
    return CUDA_SUCCESS;
}

/* Apart from its architecture, each card is an H100. */
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice card)
{
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = card / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = card % 10,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 132,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = 50 << 20,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 227 << 10,
    };
    *value = which < CU_DEVICE_ATTRIBUTE_MAX ? values[which] : 0;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute which, CUfunction function)
{
    (void)function;
    *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **memory, size_t size_bytes, unsigned flags)
{
    (void)flags;
    *memory = calloc(size_bytes, 1);
    return *memory ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFreeHost(void *memory)
{
    free(memory);
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    const char *path = getenv("STAND_IN_IMAGE");
    FILE *file = path && memcmp(image, "\177ELF", 4) != 0 ? fopen(path, "w") : NULL;
    if (file) {
        fputs(image, file);
        fclose(file);
    }
    *module = NULL;
    return CUDA_SUCCESS;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
