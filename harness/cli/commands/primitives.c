/* The commands scan, compact and sort, which differ only in their workload. */
#include <inttypes.h>

#include "harness/apps/primitives/raw_integers.h"
#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"

static bool print_summary(const struct invocation *invocation, const struct choice *choice,
                          const char *output_path, int64_t count, struct error *error)
{
    if (!option_is_given(invocation, "json")) {
        printf("%s: %" PRId64 " element%s\n", output_path, count, count == 1 ? "" : "s");
        return true;
    }
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "job");
    cJSON_AddStringToObject(line, "workload", invocation->command->name);
    cJSON_AddStringToObject(line, "variant", choice->point.variant->name);
    cJSON_AddStringToObject(line, "device", choice->device.name);
    json_set(line, "shape", values_to_json(&choice->point.shape));
    cJSON_AddStringToObject(line, "output", output_path);
    cJSON_AddNumberToObject(line, "count", (double)count);
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool apply_to(const struct invocation *invocation, struct raw_integers *source,
                     const char *output_path, struct error *error)
{
    const struct workload *workload = workload_find(invocation->command->name, error);
    struct values shape = {1, {{"size", source->length, NULL}}};
    struct choice choice;
    struct output output = {0};
    int64_t count = 0;
    bool ok = workload && output_open(&output, output_path, error) &&
              flags_choose(invocation, workload, &shape, &choice, error) &&
              raw_integers_apply(source, &choice, output.file, &count, error) &&
              output_commit(&output, error) &&
              (output.is_standard || print_summary(invocation, &choice, output_path, count, error));
    output_discard(&output);
    return ok;
}

static bool apply(const struct invocation *invocation, struct error *error)
{
    const char *path = invocation->operands[0], *output_path = option_text(invocation, "output");
    if (!output_path || !output_path[0])
        return FAIL(error, ERROR_INPUT, "name the output, as -o FILE");
    struct raw_integers source;
    bool ok = raw_integers_open(&source, path, host_memory_bytes() / 2, error) &&
              apply_to(invocation, &source, output_path, error);
    raw_integers_close(&source);
    return ok;
}

static const struct option options[] = {
    {"output", "FILE", "the result, as raw little-endian int32; - is standard output", 'o'},
    {"variant", "NAME", "a variant, or auto (the default) for the fastest", 0},
    {"set", "NAME=VALUE", "a parameter of the variant", 0},
    OPTION_DEVICE,
    OPTION_DB,
    OPTION_JSON,
    {0},
};

#define TAKES_ONE_FILE \
    .operands = "IN -o OUT", .min_operands = 1, .max_operands = 1, .options = options, .run = apply

const struct command scan_command = {
    .name = "scan", .summary = "Write the exclusive running sum of a file of int32", TAKES_ONE_FILE};
const struct command compact_command = {
    .name = "compact", .summary = "Write the non-zero values of a file of int32, in order", TAKES_ONE_FILE};
const struct command sort_command = {
    .name = "sort", .summary = "Sort a file of int32 into ascending order", TAKES_ONE_FILE};
