#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/dsp/job.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/print/sheet.h"
#include "harness/workloads/dsp.h"
#include "reference/dsp_words.h"

/* The values of an option that has one for each file. */
struct list {
    int count;
    const char *items[CHAIN_PORTS_MAX];
    char text[CHAIN_PORTS_MAX * PATH_MAX];
};

struct request {
    struct list inputs, outputs, formats, channels;
    struct dsp_job job;
};

static bool read_list(const struct invocation *invocation, const char *option, struct list *list,
                      struct error *error)
{
    for (const struct given_option *given = invocation->options;
         given < invocation->options + invocation->option_count; given++)
        if (text_equal(given->name, option))
            text_append(list->text, sizeof list->text, "%s%s", list->text[0] ? "," : "", given->value);
    for (char *rest = list->text[0] ? list->text : NULL; rest;) {
        if (list->count == CHAIN_PORTS_MAX || !rest[0] || rest[0] == ',')
            return FAIL(error, ERROR_INPUT,
                        "--%s has an empty name or over %d; give one for each file, with commas", option,
                        CHAIN_PORTS_MAX);
        list->items[list->count++] = strsep(&rest, ",");
    }
    return true;
}

/* One value serves every input, and "auto" is none. */
static const char *item_for(const struct list *list, int input)
{
    const char *item = list->items[list->count == 1 ? 0 : input];
    return item && !text_equal(item, "auto") ? item : NULL;
}

static bool read_files(const struct invocation *invocation, struct request *request, struct error *error)
{
    struct files *files = &request->job.files;
    if (!read_list(invocation, "in", &request->inputs, error) ||
        !read_list(invocation, "out", &request->outputs, error) ||
        !read_list(invocation, "format", &request->formats, error) ||
        !read_list(invocation, "channel", &request->channels, error))
        return false;
    files->input_count = request->inputs.count;
    files->output_count = request->outputs.count;
    if (request->job.is_timing && files->input_count + files->output_count > 0)
        return FAIL(error, ERROR_INPUT,
                    "--time makes its own input and writes nothing; leave --in and --out out");
    int most = (int)max_i64(request->formats.count, request->channels.count);
    if (most > files->input_count || (most > 1 && block_is_filter(request->job.name)))
        return FAIL(error, ERROR_INPUT,
                    "--format or --channel has more values than there are signals; give one for all, or one "
                    "for each");
    for (int i = 0; i < files->input_count; i++) {
        struct signal_reader *input = &files->inputs[i];
        const char *channel = item_for(&request->channels, i);
        *input = (struct signal_reader){.path = request->inputs.items[i],
                                        .format_name = item_for(&request->formats, i),
                                        .channel = SIGNAL_EVERY_CHANNEL};
        if (channel && (!text_to_integer(channel, &input->channel) || input->channel < 0))
            return FAIL(error, ERROR_INPUT, "--channel is \"%s\"; give a whole number from 0", channel);
    }
    for (int i = 0; i < files->output_count; i++) {
        files->output_paths[i] = request->outputs.items[i];
        if (option_is_given(invocation, "json") && text_equal(files->output_paths[i], "-"))
            return FAIL(error, ERROR_INPUT, "--json and --out - both use standard output; leave one out");
    }
    return true;
}

static bool read_settings(const struct invocation *invocation, struct dsp_job *job, struct error *error)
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
    job->settings = stage_settings_of(&params);
    job->piece_samples = values_get_or(&params, "piece", CHAIN_PIECE_DEFAULT);
    job->buffer_samples = CHAIN_BUFFER_DEFAULT;
    return option_integer(invocation, "buffer", 1, CHAIN_BUFFER_MAX, &job->buffer_samples, error);
}

static bool print_job(const struct dsp_job *job, bool is_json, struct error *error)
{
    const struct pump_times *times = &job->times;
    double samples = (double)(job->is_timing ? job->buffer_samples : job->sample_count);
    if (!job->is_timing)
        fprintf(stderr, "%s samples through %s\n", text_count(job->sample_count).text, job->stages);
    else if (!is_json)
        printf(
            "%s: %s samples/s with transfers, %s without (median of %d buffers of %s, output not verified)\n",
            job->stages, rate_describe(samples / times->pipeline_ms * 1e3).text,
            rate_describe(samples / times->kernel_ms * 1e3).text, times->pushes,
            text_count(job->buffer_samples).text);
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", job->is_timing ? "dsp_timing" : "dsp");
    cJSON_AddStringToObject(record, "stages", job->stages);
    cJSON_AddNumberToObject(record, "samples", samples);
    if (job->is_timing) {
        json_add_figure(record, "median_ms", times->pipeline_ms);
        json_add_figure(record, "kernel_ms", times->kernel_ms);
        json_add_figure(record, "rate", samples / times->pipeline_ms * 1e3);
    }
    bool ok = !is_json || json_print_line(stdout, record, error);
    cJSON_Delete(record);
    return ok;
}

static bool dsp(const struct invocation *invocation, struct error *error)
{
    struct request *request = allocate(1, sizeof *request, error);
    if (!request)
        return false;
    struct dsp_job *job = &request->job;
    job->name = invocation->operands[0];
    job->words = invocation->operands + 1;
    job->word_count = invocation->operand_count - 1;
    job->device_id = option_is_given(invocation, "device") ? option_text(invocation, "device") : "auto";
    job->is_timing = option_is_given(invocation, "time");
    bool ok = read_files(invocation, request, error) && read_settings(invocation, job, error) &&
              dsp_job_run(job, error) && print_job(job, option_is_given(invocation, "json"), error);
    free(request);
    return ok;
}

const struct command dsp_command = {
    .name = "dsp",
    .summary = "Pass samples through a signal-processing block or a chain of them",
    .operands = "BLOCK [KEY=VALUE]... | CHAIN.json",
    .min_operands = 1,
    .max_operands = WORDS_MAX,
    .options =
        (const struct option[]){
            {"in", "A[,B]",
             "the inputs (raw, WAV, SigMF or .npy), or - for standard input; a filter's second is its taps",
             0},
            {"format", "NAME",
             "what raw inputs hold, such as cu8, cs8, cs16 or s16 (default: by their ending)", 0},
            {"channel", "N", "the channel to read, from 0 (default: two are I and Q)", 0},
            {"out", "C[,D]", "the outputs, which are raw, or - for standard output", 'o'},
            {"buffer", "N", "the samples in one buffer (default 262144)", 0},
            {"time", NULL, "time it on noise, with and without transfers", 0},
            {"set", "NAME=VALUE", "a tuned parameter of the kernels, such as block_size", 0},
            OPTION_DEVICE,
            OPTION_JSON,
            {0}},
    .run = dsp,
};
