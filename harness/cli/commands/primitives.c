/* The commands scan, compact and sort, which differ only in their workload. */
#include <inttypes.h>

#include "harness/apps/primitives/value_file.h"
#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"

static bool print_summary(const struct invocation *invocation, const struct choice *choice,
                          const char *output_path, int64_t count, struct error *error)
{
    if (!option_is_given(invocation, "json")) {
        printf("%s: %" PRId64 " element%s\n", text_shown(output_path).text, count, count == 1 ? "" : "s");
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

static bool apply_to(const struct invocation *invocation, struct value_file *source, const char *output_path,
                     struct error *error)
{
    const struct workload *workload = workload_find(invocation->command->name, error);
    struct values shape = {1, {{"size", source->length, NULL}}};
    struct choice choice;
    struct output output = {0};
    int64_t count = 0;
    bool ok = workload && output_open(&output, output_path, error) &&
              flags_choose(invocation, workload, &shape, &choice, error) &&
              value_file_apply(source, &choice, &output, &count, error) && output_commit(&output, error) &&
              (output.is_standard || print_summary(invocation, &choice, output_path, count, error));
    output_discard(&output);
    return ok;
}

static bool apply(const struct invocation *invocation, struct error *error)
{
    const char *output_path = option_text(invocation, "output");
    if (!output_path || !output_path[0])
        return FAIL(error, ERROR_INPUT, "name the output, as -o FILE");
    struct value_file source = {.path = invocation->operands[0],
                                .wanted_type = option_text(invocation, "type"),
                                .is_for_sorting = text_equal(invocation->command->name, "sort")};
    bool ok = value_file_open(&source, host_memory_bytes() / 2, error) &&
              apply_to(invocation, &source, output_path, error);
    value_file_close(&source);
    return ok;
}

static const struct option options[] = {
    {"output", "FILE", "the result: NAME.npy, raw NAME.bin, or else as the input is; - is standard output",
     'o'},
    {"type", "NAME", "of a raw input: int32 (the default), uint32 or, for sort, float32", 0},
    {"variant", "NAME", "a variant, or auto (the default) for the fastest", 0},
    {"set", "NAME=VALUE", "a parameter of the variant", 0},
    OPTION_DEVICE,
    OPTION_DB,
    OPTION_JSON,
    {0},
};

#define TAKES_ONE_FILE \
    .operands = "IN -o OUT", .min_operands = 1, .max_operands = 1, .options = options, .run = apply

const struct command scan_command = {.name = "scan",
                                     .summary =
                                         "Write the exclusive running sum of a file of 32-bit integers",
                                     TAKES_ONE_FILE};
const struct command compact_command = {
    .name = "compact",
    .summary = "Write the non-zero values of a file of 32-bit integers, in order",
    TAKES_ONE_FILE};
const struct command sort_command = {.name = "sort",
                                     .summary =
                                         "Sort a file of int32, uint32 or float32 into ascending order",
                                     TAKES_ONE_FILE};
