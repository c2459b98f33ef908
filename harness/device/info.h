/* Which devices there are, and what each can do. */
#pragma once

#include "harness/base/json.h"

/* Bits, so that a variant can name several. */
enum backend { BACKEND_CUDA = 1, BACKEND_OPENCL = 2, BACKEND_CPU = 4 };

struct device_info {
    enum backend backend;
    int index;
    char id[24]; /* as --device takes it */
    char name[160];
    char driver[160];
    char compiler[160];
    char flags[256];
    bool is_gpu;
    bool has_double;
    bool lacks_atomics_64;
    bool lacks_sm_90a; /* a Hopper card without wgmma and TMA: under CUDA 11.8, or through PTX */
    int cuda_arch;     /* 90 for sm_90; 0 on other back ends */
    int compute_units;
    int max_block_threads;
    int64_t memory_bytes;
    int64_t max_buffer_bytes;
    int64_t cache_bytes;  /* the last level */
    int64_t shared_bytes; /* the most that one block can have */
    char bus_id[24];      /* its PCI address, or "" if that is not known */

    /* Only for listing. */
    char unusable[512];   /* the cause and the cure; "" for a device that works */
    char platform_id[24]; /* OpenCL: "PLATFORM:DEVICE", as other programs number it */
    int64_t constant_bytes;
    int clock_mhz;
    bool has_fma, has_svm;
};

enum { DEVICES_MAX = 32 };

const char *backend_name(enum backend backend);

/* Lists a back end's devices and returns their count. With none, `why_none` gives the reason. */
int device_list_all(enum backend backend, struct device_info devices[DEVICES_MAX], struct error *why_none);

/* The same without the unusable ones, of which it warns on stderr, once in a process. */
int device_list(enum backend backend, struct device_info devices[DEVICES_MAX], struct error *why_none);

/* Checks the spelling of "auto", "cuda:N", "opencl:N" or "cpu" without touching a driver. */
bool device_id_check(const char *id, struct error *error);

/* Finds a device by id. "auto" is the best device of the wanted back ends: CUDA, then an OpenCL GPU, then
 * any OpenCL device, then the host. If none of them has a device, it is the best device of any. */
bool device_find(const char *id, unsigned wanted_backends, struct device_info *info, struct error *error);

/* Describes a CUDA card that need not be present, given as "sm_86", so as to compile for it. */
bool device_imagine_cuda(const char *architecture, struct device_info *info, struct error *error);

/* A description for another process of this program. */
cJSON *device_info_to_json(const struct device_info *info);
void device_info_from_json(struct device_info *info, const cJSON *object);

/* The host's memory, or less under a limit of a container or batch job. */
int64_t host_memory_bytes(void);
