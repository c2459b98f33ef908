#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/dsp/pump.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/library/chain_file.h"
#include "harness/print/sheet.h"
#include "harness/workloads/dsp.h"
#include "reference/dsp_words.h"

struct paths {
    int count;
    const char *items[CHAIN_PORTS_MAX];
    char text[CHAIN_PORTS_MAX * PATH_MAX];
};

static bool read_paths(const struct invocation *invocation, const char *option, struct paths *paths,
                       struct error *error)
{
    paths->count = 0;
    paths->text[0] = '\0';
    for (const struct given_option *given = invocation->options;
         given < invocation->options + invocation->option_count; given++)
        if (text_equal(given->name, option))
            text_append(paths->text, sizeof paths->text, "%s%s", paths->text[0] ? "," : "", given->value);
    for (char *rest = paths->text[0] ? paths->text : NULL; rest;) {
        if (paths->count == CHAIN_PORTS_MAX || !rest[0] || rest[0] == ',')
            return FAIL(error, ERROR_INPUT,
                        "--%s has an empty name or over %d; give files separated by commas", option,
                        CHAIN_PORTS_MAX);
        paths->items[paths->count++] = strsep(&rest, ",");
    }
    return true;
}

static bool fill_chain(struct chain *chain, const struct invocation *invocation, struct paths *inputs,
                       struct error *error)
{
    const char *name = invocation->operands[0], *device = option_text(invocation, "device"),
               *words[WORDS_MAX + 1];
    int count = invocation->operand_count - 1;
    device = device ? device : "auto";
    chain->allows_endless = option_is_given(invocation, "time");
    if (chain_is_file(name))
        return chain_load(chain, name, invocation->operands + 1, count, device, error);
    char taps[PATH_MAX + 8];
    memcpy(words, invocation->operands + 1, (size_t)count * sizeof *words);
    if (block_is_filter(name) && inputs->count == 2) {
        text_format(taps, sizeof taps, "file=%s", inputs->items[--inputs->count]);
        words[count++] = taps;
    }
    struct block *block = block_create(name, words, count, NULL, error);
    return block && chain_add_series(chain, &block, 1, device, error);
}

static bool read_settings(const struct invocation *invocation, struct chain *chain, int64_t *piece,
                          struct error *error)
{
    struct values params = {0};
    if (!flags_settings(invocation, &params, error))
        return false;
    for (const struct value *value = params.items; value < params.items + params.count; value++) {
        const struct parameter *parameter =
            variant_parameter(&dsp_overlap_variants[DSP_fir_filter], value->name);
        parameter =
            parameter ? parameter : variant_parameter(&dsp_overlap_variants[DSP_fft_filter], value->name);
        if (!parameter || !parameter_allows(parameter, value->number))
            return FAIL(error, ERROR_INPUT,
                        "cannot set %s=%" PRId64 "; `harness list` gives the parameters of v0.2", value->name,
                        value->number);
    }
    chain->settings = stage_settings_of(&params);
    *piece = values_get_or(&params, "piece", CHAIN_PIECE_DEFAULT);
    return true;
}

static bool time_chain(struct chain *chain, int64_t buffer, cJSON *record, bool is_json, struct error *error)
{
    struct pump_times times;
    if (!pump_time(chain, buffer, &times, error))
        return false;
    double samples = (double)buffer;
    cJSON_AddNumberToObject(record, "samples", samples);
    json_add_figure(record, "median_ms", times.pipeline_ms);
    json_add_figure(record, "kernel_ms", times.kernel_ms);
    json_add_figure(record, "rate", samples / times.pipeline_ms * 1e3);
    if (!is_json)
        printf(
            "%s: %s samples/s with transfers, %s without (median of %d buffers of %s, output not verified)\n",
            json_text(record, "stages"), rate_describe(samples / times.pipeline_ms * 1e3).text,
            rate_describe(samples / times.kernel_ms * 1e3).text, times.pushes, text_count(buffer).text);
    return true;
}

static bool stream_chain(struct chain *chain, int64_t buffer, const struct paths *inputs,
                         const struct paths *outputs, cJSON *record, bool is_json, struct error *error)
{
    if (inputs->count != chain->input_count || outputs->count != chain->output_count)
        return FAIL(
            error, ERROR_INPUT,
            "it has %d in and %d out, and is given %d and %d; list the files with --in A,B and --out C,D",
            chain->input_count, chain->output_count, inputs->count, outputs->count);
    for (int i = 0; i < outputs->count; i++)
        if (is_json && text_equal(outputs->items[i], "-"))
            return FAIL(error, ERROR_INPUT, "--json and --out - both use standard output; leave one out");
    int64_t samples;
    if (!pump_files(chain, buffer, inputs->items, outputs->items, &samples, error))
        return false;
    cJSON_AddNumberToObject(record, "samples", (double)samples);
    fprintf(stderr, "%s samples through %s\n", text_count(samples).text, json_text(record, "stages"));
    return true;
}

static bool dsp(const struct invocation *invocation, struct error *error)
{
    struct paths inputs, outputs;
    bool is_timing = option_is_given(invocation, "time"), is_json = option_is_given(invocation, "json");
    if (!read_paths(invocation, "in", &inputs, error) || !read_paths(invocation, "out", &outputs, error))
        return false;
    if (is_timing && inputs.count + outputs.count > 0)
        return FAIL(error, ERROR_INPUT,
                    "--time makes its own input and writes nothing; leave --in and --out out");
    int64_t buffer = CHAIN_BUFFER_DEFAULT, piece;
    struct chain *chain = chain_create(NULL, error);
    if (!chain || !option_integer(invocation, "buffer", 1, CHAIN_BUFFER_MAX, &buffer, error) ||
        !read_settings(invocation, chain, &piece, error) || !fill_chain(chain, invocation, &inputs, error) ||
        !chain_start(chain, min_i64(buffer, piece), error)) {
        chain_destroy(chain);
        return false;
    }
    if (chain->warning[0])
        fprintf(stderr, "warning: %s\n", chain->warning);
    char stages[4096];
    chain_describe(chain, stages, sizeof stages);
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", is_timing ? "dsp_timing" : "dsp");
    cJSON_AddStringToObject(record, "stages", stages);
    bool ok = is_timing ? time_chain(chain, buffer, record, is_json, error)
                        : stream_chain(chain, buffer, &inputs, &outputs, record, is_json, error);
    ok = ok && (!is_json || json_print_line(stdout, record, error));
    cJSON_Delete(record);
    chain_destroy(chain);
    return ok;
}

const struct command dsp_command = {
    .name = "dsp",
    .summary = "Pass raw samples through a signal-processing block or a chain of them",
    .operands = "BLOCK [KEY=VALUE]... | CHAIN.json",
    .min_operands = 1,
    .max_operands = WORDS_MAX,
    .options =
        (const struct option[]){
            {"in", "A[,B]", "the input files, or - for standard input; a filter's second is its taps", 0},
            {"out", "C[,D]", "the output files, or - for standard output", 'o'},
            {"buffer", "N", "the samples in one buffer (default 262144)", 0},
            {"time", NULL, "time it on noise, with and without transfers", 0},
            {"set", "NAME=VALUE", "a tuned parameter of the kernels, such as block_size", 0},
            OPTION_DEVICE,
            OPTION_JSON,
            {0}},
    .run = dsp,
};
