#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/io/correlation.h"
#include "harness/io/npy.h"
#include "harness/measure/fixture.h"
#include "harness/workloads/xengine.h"

static void warn(const char *path, int64_t count, const char *what)
{
    if (count)
        fprintf(stderr, "warning: %s: %s: %" PRId64 "\n", path, what, count);
}

static void report_faults(const char *path, struct vdif_faults faults)
{
    warn(path, faults.invalid, "frames marked invalid");
    warn(path, faults.absent, "frames absent or invalid, counted as zero");
    warn(path, faults.repeated, "frames repeated, of which the first counts");
    warn(path, faults.late, "frames lost because they came too late");
    warn(path, faults.cut_bytes, "bytes of a last frame that is cut short");
    if (faults.looks_signed)
        fprintf(stderr,
                "warning: %s: the samples look like two's complement, but VDIF is read as offset binary\n",
                path);
}

static bool print_summary(const struct invocation *invocation, const struct choice *choice,
                          const struct xengine_shape *shape, const char *output_path, struct error *error)
{
    struct values values = xengine_shape_values(shape);
    if (!option_is_given(invocation, "json")) {
        printf("%s: %s\n", output_path, values_describe(&values).text);
        return true;
    }
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "correlation");
    cJSON_AddStringToObject(line, "variant", choice->point.variant->name);
    cJSON_AddStringToObject(line, "device", choice->device.name);
    json_set(line, "shape", values_to_json(&values));
    cJSON_AddStringToObject(line, "output", output_path);
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool correlate_to(const struct invocation *invocation, struct vdif_reader *reader,
                         const char *output_path, struct error *error)
{
    struct xengine_shape shape = correlation_block_shape(reader);
    struct values block = xengine_shape_values(&shape);
    struct choice choice;
    struct output output = {0};
    bool ok = workload_complete_shape(&xengine_workload, &block, &block, error) &&
              fixture_check_size(&xengine_workload, &block, error) &&
              output_open(&output, output_path, error) &&
              flags_choose(invocation, &xengine_workload, &block, &choice, error);
    int64_t *visibilities = ok ? correlation_run(reader, &choice, &shape.spectra, error) : NULL;
    if (visibilities) {
        report_faults(invocation->operands[0], vdif_faults(reader));
        npy_write_header(output.file, "<i8", (int64_t[]){shape.channels, xengine_baselines(&shape), 2}, 3);
        fwrite(visibilities, sizeof *visibilities, (size_t)xengine_output_values(&shape), output.file);
    }
    ok = visibilities && output_commit(&output, error) &&
         print_summary(invocation, &choice, &shape, output_path, error);
    output_discard(&output);
    free(visibilities);
    return ok;
}

static bool correlate(const struct invocation *invocation, struct error *error)
{
    const char *path = invocation->operands[0], *output_path = option_text(invocation, "output");
    if (!output_path || !text_ends_with(output_path, ".npy"))
        return FAIL(error, ERROR_INPUT, "name the output, as -o NAME.npy");
    if (file_is_same(path, output_path))
        return FAIL(error, ERROR_INPUT, "%s is the recording itself; name another output", output_path);
    FILE *file = file_open(path, error);
    struct vdif_reader *reader = file ? vdif_open(file, error) : NULL;
    if (file && !reader)
        error_prefix(error, "%s", path);
    bool ok = reader && correlate_to(invocation, reader, output_path, error);
    vdif_close(reader);
    file_close(file);
    return ok;
}

static const struct option options[] = {
    {"output", "FILE.npy", "the visibilities: int64 of shape (channels, baselines, 2)", 'o'},
    {"variant", "NAME", "a variant, or auto (the default) for the fastest", 0},
    {"set", "NAME=VALUE", "a parameter of the variant", 0},
    OPTION_DEVICE,
    OPTION_DB,
    OPTION_JSON,
    {0},
};

const struct command correlate_command = {
    .name = "correlate",
    .summary = "Correlate a VDIF recording into visibilities",
    .operands = "RECORDING -o OUT.npy",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .run = correlate,
};
