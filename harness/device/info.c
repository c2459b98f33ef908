#include "harness/device/info.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/backend.h"

static const enum backend BY_PREFERENCE[] = {BACKEND_CUDA, BACKEND_OPENCL, BACKEND_CPU};

const struct backend_calls *backend_calls_of(enum backend backend)
{
    return backend == BACKEND_CUDA ? &cuda_calls : backend == BACKEND_OPENCL ? &opencl_calls : &cpu_calls;
}

const char *backend_name(enum backend backend)
{
    return backend == BACKEND_CUDA ? "cuda" : backend == BACKEND_OPENCL ? "opencl" : "cpu";
}

int device_list_all(enum backend backend, struct device_info devices[DEVICES_MAX], struct error *why_none)
{
    memset(devices, 0, DEVICES_MAX * sizeof *devices);
    int count = backend_calls_of(backend)->list(devices, why_none);
    for (int i = 0; i < count; i++) {
        devices[i].backend = backend;
        devices[i].index = i;
        text_copy(devices[i].id, sizeof devices[i].id, backend_name(backend));
        if (backend != BACKEND_CPU)
            text_append(devices[i].id, sizeof devices[i].id, ":%d", i);
    }
    return count;
}

int device_list(enum backend backend, struct device_info devices[DEVICES_MAX], struct error *why_none)
{
    static atomic_uint warned_backends;
    int count = device_list_all(backend, devices, why_none), kept = 0;
    bool is_first = !(atomic_fetch_or(&warned_backends, backend) & backend);
    for (const struct device_info *info = devices; info < devices + count; info++) {
        if (!info->unusable[0]) {
            devices[kept++] = *info;
            continue;
        }
        FAIL(why_none, ERROR_SYSTEM, "%s", info->unusable);
        if (is_first)
            fprintf(stderr, "warning: passing over %s (%s): %s\n", info->id, info->name, info->unusable);
    }
    return kept;
}

static bool parse_id(const char *id, enum backend *backend, int64_t *index, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(BY_PREFERENCE); i++) {
        const char *name = backend_name(BY_PREFERENCE[i]);
        if (!text_starts_with(id, name))
            continue;
        const char *rest = id + strlen(name);
        *backend = BY_PREFERENCE[i];
        *index = 0;
        if (!rest[0] || (rest[0] == ':' && text_to_integer(rest + 1, index) && *index >= 0))
            return true;
    }
    return FAIL(error, ERROR_INPUT, "unknown device \"%s\"; use auto, cuda:N, opencl:N or cpu", id);
}

bool device_id_check(const char *id, struct error *error)
{
    enum backend backend;
    int64_t index;
    return text_equal(id, "auto") || parse_id(id, &backend, &index, error);
}

static bool find_best(unsigned backends, struct device_info *info)
{
    struct device_info devices[DEVICES_MAX];
    struct error why_none;
    for (size_t i = 0; i < COUNT_OF(BY_PREFERENCE); i++) {
        int count = backends & BY_PREFERENCE[i] ? device_list(BY_PREFERENCE[i], devices, &why_none) : 0;
        if (count == 0)
            continue;
        int first_gpu = 0;
        while (first_gpu < count && !devices[first_gpu].is_gpu)
            first_gpu++;
        *info = devices[first_gpu < count ? first_gpu : 0];
        return true;
    }
    return false;
}

bool device_find(const char *id, unsigned wanted_backends, struct device_info *info, struct error *error)
{
    if (text_equal(id, "auto"))
        return find_best(wanted_backends, info) || find_best(~wanted_backends, info);
    enum backend backend;
    int64_t index;
    if (!parse_id(id, &backend, &index, error))
        return false;
    struct device_info devices[DEVICES_MAX];
    struct error why = {0};
    int count = device_list_all(backend, devices, &why);
    if (count > 0)
        FAIL(&why, ERROR_SYSTEM, "the last is %s", devices[count - 1].id);
    if (index >= count)
        return FAIL(error, ERROR_SYSTEM, "there is no device %s (%s); pick one from `harness devices`", id,
                    why.message);
    *info = devices[index];
    return !info->unusable[0] ||
           FAIL(error, ERROR_SYSTEM, "%s (%s) is unusable: %s", info->id, info->name, info->unusable);
}

/* clang-format off */
#define TEXT_MEMBERS(X) X(id) X(name) X(driver) X(compiler) X(flags) X(bus_id)
#define NUMBER_MEMBERS(X) \
    X(backend) X(index) X(is_gpu) X(has_double) X(cuda_arch) X(compute_units) X(max_block_threads) \
    X(memory_bytes) X(max_buffer_bytes) X(cache_bytes) X(shared_bytes) X(lacks_atomics_64) X(lacks_sm_90a)
/* clang-format on */
#define WRITE_TEXT(member) cJSON_AddStringToObject(object, #member, info->member);
#define WRITE_NUMBER(member) cJSON_AddNumberToObject(object, #member, (double)info->member);
#define READ_TEXT(member) text_copy(info->member, sizeof info->member, json_text(object, #member));
#define READ_NUMBER(member) info->member = (__typeof__(info->member))integer_member(object, #member);

cJSON *device_info_to_json(const struct device_info *info)
{
    cJSON *object = cJSON_CreateObject();
    TEXT_MEMBERS(WRITE_TEXT)
    NUMBER_MEMBERS(WRITE_NUMBER)
    return object;
}

static int64_t integer_member(const cJSON *object, const char *key)
{
    int64_t value = 0;
    json_to_integer(json_member(object, key), &value);
    return value;
}

void device_info_from_json(struct device_info *info, const cJSON *object)
{
    *info = (struct device_info){0};
    TEXT_MEMBERS(READ_TEXT)
    NUMBER_MEMBERS(READ_NUMBER)
}
