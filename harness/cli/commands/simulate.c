#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/cli/command.h"
#include "harness/recording/writer.h"
#include "harness/workloads/xengine.h"

static const struct format *choose_format(const char *name, const char *path, struct error *error)
{
    if (!name)
        name = text_ends_with(path, ".vdif")                                    ? "vdif"
               : text_ends_with(path, ".raw") || text_ends_with(path, ".guppi") ? "guppi"
               : text_ends_with(path, ".dada")                                  ? "dada"
                                                                                : NULL;
    if (!name)
        FAIL(error, ERROR_INPUT,
             "the format of %s is unknown; end it in .vdif, .raw or .dada, or give --format", path);
    return name ? format_find(name, error) : NULL;
}

static bool read_simulation(const struct invocation *invocation, const char *path,
                            struct simulation *simulation, struct error *error)
{
    *simulation = (struct simulation){.format = choose_format(option_text(invocation, "format"), path, error),
                                      .shape = {.antennas = 3, .channels = 64, .spectra = 45000}};
    if (!simulation->format)
        return false;
    struct xengine_shape *shape = &simulation->shape;
    int64_t bits = simulation->format == &dada_format ? 8 : 4, seed = 1;
    simulation->pattern = workload_pattern(&xengine_workload, option_text(invocation, "pattern"), error);
    bool ok =
        simulation->pattern &&
        option_integer(invocation, "antennas", 1, INPUTS_MAX, &shape->antennas, error) &&
        option_integer(invocation, "channels", 1, CHANNELS_MAX, &shape->channels, error) &&
        option_integer(invocation, "spectra", 1, 1ll << 34, &shape->spectra, error) &&
        option_integer(invocation, "bits", 4, 8, &bits, error) &&
        option_integer(invocation, "first-spectrum", 0, 1ll << 32, &simulation->first_spectrum, error) &&
        option_integer(invocation, "frame-spectra", 1, 1 << 30, &simulation->unit_spectra, error) &&
        option_integer(invocation, "seed", 0, JSON_MAX_INTEGER, &seed, error);
    shape->bits = (int)bits;
    simulation->seed = (uint64_t)seed;
    return ok && writer_check(simulation, error);
}

static bool print_summary(const struct invocation *invocation, const struct simulation *simulation,
                          const char *path, struct error *error)
{
    struct values shape = xengine_shape_values(&simulation->shape);
    if (!option_is_given(invocation, "json")) {
        printf("%s: %s %s\n", path, simulation->format->name, values_describe(&shape).text);
        return true;
    }
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "simulation");
    cJSON_AddStringToObject(line, "format", simulation->format->name);
    json_set(line, "shape", values_to_json(&shape));
    cJSON_AddStringToObject(line, "output", path);
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool simulate(const struct invocation *invocation, struct error *error)
{
    const char *path = option_text(invocation, "output");
    struct simulation simulation;
    struct output output = {0};
    if (!path)
        return FAIL(error, ERROR_INPUT, "name the output, as -o NAME.vdif, NAME.raw or NAME.dada");
    if (!read_simulation(invocation, path, &simulation, error))
        return false;
    bool ok = output_open(&output, path, error) && writer_write(&simulation, output.file, error) &&
              output_commit(&output, error) &&
              (output.is_standard || print_summary(invocation, &simulation, path, error));
    output_discard(&output);
    return ok;
}

static const struct option options[] = {
    {"output", "FILE", "NAME.vdif, NAME.raw (GUPPI), NAME.dada, or - for standard output", 'o'},
    {"format", "NAME", "vdif, guppi, dada or raw (default: by the output's ending)", 0},
    {"antennas", "N", "inputs; a dual-polarisation dish is two (default 3)", 0},
    {"channels", "N", "frequency channels (default 64)", 0},
    {"spectra", "N", "spectra, of a microsecond each (default 45,000)", 0},
    {"bits", "N", "bits in each part of a sample: 4 or 8 (default 4, and 8 for dada)", 0},
    {"pattern", "NAME", "the signal: noise (the default), correlated, tone, ...", 0},
    {"first-spectrum", "N", "start this far into the signal, to continue another file (default 0)", 0},
    {"frame-spectra", "N", "spectra in a VDIF frame or GUPPI block (default: up to 8 KiB or 128 MiB)", 0},
    OPTION_SEED,
    OPTION_JSON,
    {0},
};

const struct command simulate_command = {
    .name = "simulate",
    .summary = "Write a recording from the F-engine simulator",
    .operands = "-o FILE",
    .options = options,
    .run = simulate,
};
