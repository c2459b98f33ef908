#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/plan/source.h"

static cJSON *describe_backends(const struct variant *variant)
{
    cJSON *names = cJSON_CreateArray();
    for (unsigned backend = BACKEND_CUDA; backend <= BACKEND_CPU; backend <<= 1)
        if (variant->backends & backend)
            cJSON_AddItemToArray(names, cJSON_CreateString(backend_name(backend)));
    return names;
}

static bool print_json(const struct variant *variant, struct error *error)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "variant");
    cJSON_AddStringToObject(line, "workload", variant->workload->name);
    cJSON_AddStringToObject(line, "variant", variant->name);
    json_set(line, "parent", variant->parent ? cJSON_CreateString(variant->parent) : cJSON_CreateNull());
    cJSON_AddStringToObject(line, "idea", variant->idea);
    json_set(line, "backends", describe_backends(variant));
    cJSON_AddStringToObject(line, "source_hash", source_hash(variant->file).text);
    cJSON *params = cJSON_AddObjectToObject(line, "params");
    for (int p = 0; p < variant_parameter_count(variant); p++) {
        const struct parameter *parameter = variant->parameters[p];
        cJSON *object = cJSON_AddObjectToObject(params, parameter->name),
              *values = cJSON_AddArrayToObject(object, "values");
        cJSON_AddNumberToObject(object, "default", (double)parameter->default_value);
        cJSON_AddStringToObject(object, "help", parameter->help);
        for (int i = 0; i < parameter->allowed.count; i++)
            cJSON_AddItemToArray(values, cJSON_CreateNumber((double)parameter->allowed.values[i]));
    }
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static void print_text(const struct variant *variant)
{
    printf("  %-10s %s (", variant->name, variant->idea);
    if (variant->parent)
        printf("from %s; ", variant->parent);
    cJSON *backends = describe_backends(variant), *backend;
    cJSON_ArrayForEach (backend, backends)
        printf("%s%s", backend->valuestring, backend->next ? ", " : ")\n");
    cJSON_Delete(backends);
    for (int p = 0; p < variant_parameter_count(variant); p++) {
        const struct parameter *parameter = variant->parameters[p];
        printf("  %-10s   %s=%" PRId64 ": %s; one of %s\n", "", parameter->name, parameter->default_value,
               parameter->help, choices_describe(&parameter->allowed).text);
    }
}

static void print_heading(const struct workload *workload)
{
    struct values shape = {0};
    struct error impossible;
    workload_complete_shape(workload, &shape, &shape, &impossible);
    char patterns[512] = "";
    for (const char *const *pattern = workload->patterns; *pattern; pattern++)
        text_list(patterns, sizeof patterns, *pattern);
    printf("%s: %s\n  shape      %s\n  patterns   %s\n", workload->name, workload->summary,
           values_describe(&shape).text, patterns);
}

static bool list(const struct invocation *invocation, struct error *error)
{
    const char *only = option_text(invocation, "workload");
    bool is_json = option_is_given(invocation, "json");
    if (only && !workload_find(only, error))
        return false;
    for (const struct workload *const *workload = all_workloads; *workload; workload++) {
        if (only && !text_equal((*workload)->name, only))
            continue;
        if (!is_json)
            print_heading(*workload);
        struct variant_list variants = variants_of(*workload);
        for (int v = 0; v < variants.count; v++)
            if (!is_json)
                print_text(variants.items[v]);
            else if (!print_json(variants.items[v], error))
                return false;
    }
    return true;
}

const struct command list_command = {
    .name = "list",
    .summary = "List the workloads, their variants and the parameters",
    .options = (const struct option[]){OPTION_WORKLOAD, OPTION_JSON, {0}},
    .run = list,
};
