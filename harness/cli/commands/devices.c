#include "harness/base/text.h"
#include "harness/cli/command.h"
#include "harness/device/info.h"
#include "harness/device/toolkit.h"
#include "harness/print/sheet.h"

static bool print_json(const struct device_info *info, struct error *error)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "device");
    cJSON_AddStringToObject(line, "id", info->id);
    cJSON_AddStringToObject(line, "name", info->name);
    cJSON_AddStringToObject(line, "backend", backend_name(info->backend));
    cJSON_AddBoolToObject(line, "gpu", info->is_gpu);
    cJSON_AddNumberToObject(line, "compute_units", info->compute_units);
    cJSON_AddNumberToObject(line, "memory_bytes", (double)info->memory_bytes);
    cJSON_AddBoolToObject(line, "double", info->has_double);
    cJSON_AddStringToObject(line, "driver", info->driver);
    cJSON_AddStringToObject(line, "compiler", info->compiler);
    if (info->platform_id[0])
        cJSON_AddStringToObject(line, "platform_device", info->platform_id);
    if (info->backend != BACKEND_CPU) {
        cJSON_AddNumberToObject(line, "clock_mhz", info->clock_mhz);
        cJSON_AddNumberToObject(line, "max_block_threads", info->max_block_threads);
        cJSON_AddNumberToObject(line, "shared_bytes", (double)info->shared_bytes);
        cJSON_AddNumberToObject(line, "constant_bytes", (double)info->constant_bytes);
        cJSON_AddBoolToObject(line, "fma", info->has_fma);
        cJSON_AddBoolToObject(line, "svm", info->has_svm);
        cJSON_AddBoolToObject(line, "atomics_64", !info->lacks_atomics_64);
        cJSON_AddStringToObject(line, "flags", info->flags);
    }
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static void add_row(struct sheet *sheet, const struct device_info *info)
{
    sheet_cell(sheet, "%s", info->id);
    sheet_cell(sheet, "%s", info->name);
    sheet_cell(sheet, "%s", info->is_gpu ? "GPU" : "CPU");
    sheet_cell(sheet, "%d", info->compute_units);
    sheet_cell(sheet, "%s", text_bytes((double)info->memory_bytes).text);
    sheet_cell(sheet, "%s", info->has_double ? "yes" : "no");
    sheet_cell(sheet, "%s", info->driver);
    sheet_cell(sheet, "%s", info->compiler);
    sheet_cell(sheet, "%s", info->platform_id);
}

static bool print_devices(bool is_json, struct error *error)
{
    struct sheet sheet = {0};
    sheet_text_column(&sheet, "Id");
    sheet_text_column(&sheet, "Name");
    sheet_text_column(&sheet, "Kind");
    sheet_number_column(&sheet, "Units");
    sheet_number_column(&sheet, "Memory");
    sheet_text_column(&sheet, "Double");
    sheet_text_column(&sheet, "Driver");
    sheet_text_column(&sheet, "Compiler");
    sheet_text_column(&sheet, "Platform:device");
    bool ok = true;
    for (unsigned backend = BACKEND_CUDA; backend <= BACKEND_CPU; backend <<= 1) {
        struct device_info found[DEVICES_MAX];
        struct error why_none;
        int count = device_list_all(backend, found, &why_none);
        if (count == 0)
            fprintf(stderr, "no %s device: %s\n", backend_name(backend), why_none.message);
        for (int i = 0; ok && i < count; i++)
            if (found[i].unusable[0])
                fprintf(stderr, "%s (%s) is unusable: %s\n", found[i].id, found[i].name, found[i].unusable);
            else if (is_json)
                ok = print_json(&found[i], error);
            else
                add_row(&sheet, &found[i]);
    }
    return sheet_finish(&sheet, stdout, error) && ok;
}

static void add_library(struct sheet *sheet, const char *name, const char *file_name)
{
    char path[PATH_MAX];
    sheet_cell(sheet, "%s", name);
    sheet_cell(sheet, "%s", library_locate(file_name, path) ? path : "not found");
}

static bool print_libraries(struct error *error)
{
    static const char *const parts[][2] = {{"NVRTC", "nvrtc"}, {"cuBLAS", "cublas"}, {"cuFFT", "cufft"}};
    const struct toolkit *toolkit = toolkit_find();
    struct sheet sheet = {0};
    sheet_text_column(&sheet, "Software");
    sheet_text_column(&sheet, "Found");
    add_library(&sheet, "CUDA driver", "libcuda.so.1");
    sheet_cell(&sheet, "CUDA Toolkit");
    sheet_cell(&sheet, "%s%s%s", toolkit->home, toolkit->home[0] ? ", through " : "not found",
               toolkit->origin);
    sheet_cell(&sheet, "CUDA headers");
    sheet_cell(&sheet, "%s", toolkit->headers[0] ? toolkit->headers : "not found");
    sheet_cell(&sheet, "nvcc");
    sheet_cell(&sheet, "%s", toolkit->nvcc[0] ? toolkit->nvcc : "not found");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char path[PATH_MAX];
        struct error absence;
        sheet_cell(&sheet, "%s", parts[i][0]);
        sheet_cell(&sheet, "%s", toolkit_locate(parts[i][1], path, &absence) ? path : absence.message);
    }
    add_library(&sheet, "OpenCL loader", "libOpenCL.so.1");
    putchar('\n');
    return sheet_finish(&sheet, stdout, error);
}

static bool devices(const struct invocation *invocation, struct error *error)
{
    bool is_json = option_is_given(invocation, "json");
    return print_devices(is_json, error) && (is_json || print_libraries(error));
}

const struct command devices_command = {
    .name = "devices",
    .summary = "List the devices that --device can name, and the libraries found; --json gives their limits",
    .options = (const struct option[]){OPTION_JSON, {0}},
    .run = devices,
};
