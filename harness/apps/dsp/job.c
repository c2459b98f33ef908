#include "harness/apps/dsp/job.h"

#include <string.h>

#include "harness/library/chain_file.h"
#include "reference/dsp_words.h"

static struct block *create_block(struct dsp_job *job, struct error *error)
{
    const char *words[WORDS_MAX + 1];
    char taps[PATH_MAX + 8];
    int count = job->word_count;
    memcpy(words, job->words, (size_t)count * sizeof *words);
    if (block_is_filter(job->name) && job->files.input_count == 2) {
        text_format(taps, sizeof taps, "file=%s", job->files.inputs[--job->files.input_count].path);
        words[count++] = taps;
    }
    return block_create(job->name, words, count, NULL, error);
}

/* A lone block is wired after its files are open, because it may take its type from them. */
static bool build(struct dsp_job *job, struct chain *chain, struct error *error)
{
    if (chain_is_file(job->name))
        return chain_load(chain, job->name, job->words, job->word_count, job->device_id, error) &&
               (job->is_timing || files_open(&job->files, chain->input_count, chain->output_count, error));
    struct block *block = create_block(job, error);
    if (!block ||
        (!job->is_timing && !files_open(&job->files, block->input_count, block->output_count, error))) {
        block_destroy(block);
        return false;
    }
    if (files_are_real(&job->files))
        block_take_floats(block);
    return chain_add_series(chain, &block, 1, job->device_id, error);
}

static void warn(const struct dsp_job *job, const struct chain *chain)
{
    if (chain->warning[0])
        text_printf(stderr, "warning: %s\n", chain->warning);
    for (const struct signal_reader *input = job->files.inputs;
         input < job->files.inputs + job->files.input_count; input++)
        if (input->warning[0])
            text_printf(stderr, "warning: %s: %s\n", input->path, input->warning);
}

bool dsp_job_run(struct dsp_job *job, struct error *error)
{
    struct chain *chain = chain_create(NULL, error);
    if (!chain)
        return false;
    chain->allows_endless = job->is_timing;
    chain->settings = job->settings;
    bool ok = build(job, chain, error) && files_fit(&job->files, chain, error) &&
              chain_start(chain, min_i64(job->buffer_samples, job->piece_samples), error);
    if (ok) {
        warn(job, chain);
        chain_describe(chain, job->stages, sizeof job->stages);
        ok = job->is_timing
                 ? pump_time(chain, job->buffer_samples, &job->times, error)
                 : pump_files(chain, job->buffer_samples, &job->files, &job->sample_count, error) &&
                       files_commit(&job->files, error);
    }
    files_close(&job->files);
    chain_destroy(chain);
    return ok;
}
