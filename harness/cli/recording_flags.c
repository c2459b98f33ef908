#include "harness/cli/recording_flags.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "harness/base/files.h"
#include "harness/base/leftovers.h"
#include "harness/base/text.h"
#include "harness/recording/vdif_frame.h"

bool recording_flags_word(const struct invocation *invocation, const char *name, const char *const *words,
                          int first, int *place, struct error *error)
{
    const char *text = option_text(invocation, name);
    char known[256] = "";
    for (int i = 0; text && words[i]; i++) {
        if (text_equal(text, words[i])) {
            *place = first + i;
            return true;
        }
        text_append(known, sizeof known, "%s%s", i ? " or " : "", words[i]);
    }
    return !text || FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give %s", name, text, known);
}

bool recording_flags_selection(const struct invocation *invocation, const char *name, int64_t available,
                               struct selection *selection, struct error *error)
{
    if (selection_parse(selection, option_text(invocation, name), available, error))
        return true;
    error_prefix(error, "--%s", name);
    return false;
}

/* What overrules the headers. */
static bool read_band(const struct invocation *invocation, struct read_options *options, struct error *error)
{
    int feeds = FEEDS_UNKNOWN;
    double centre_mhz = 0, band_mhz = 0;
    if (!option_number(invocation, "sample-rate", &options->sample_rate_hz, error) ||
        !option_number(invocation, "frequency", &centre_mhz, error) ||
        !option_number(invocation, "bandwidth", &band_mhz, error) ||
        !recording_flags_word(invocation, "feeds", WORDS("linear", "circular"), FEEDS_LINEAR, &feeds, error))
        return false;
    options->centre_hz = centre_mhz * 1e6;
    options->band_hz = band_mhz * 1e6;
    options->feeds = feeds;
    if (option_is_given(invocation, "frequency") && centre_mhz <= 0)
        return FAIL(error, ERROR_INPUT, "--frequency is %g; give a positive number of MHz", centre_mhz);
    if (option_is_given(invocation, "bandwidth") && band_mhz == 0)
        return FAIL(error, ERROR_INPUT, "--bandwidth is 0; give MHz, negative if the frequency falls");
    return !option_is_given(invocation, "sample-rate") ||
           (options->sample_rate_hz >= 1e-3 && options->sample_rate_hz <= 1e12) ||
           FAIL(error, ERROR_INPUT, "--sample-rate is \"%s\"; give a number from 0.001 to 1e12",
                option_text(invocation, "sample-rate"));
}

static bool read_options(const struct invocation *invocation, struct read_options *options,
                         struct error *error)
{
    int code = CODE_OF_FORMAT, nibble = NIBBLE_OF_FORMAT, log_bits = -1, layout = LAYOUT_TIME_INPUT_CHANNEL;
    options->format = option_text(invocation, "format");
    options->is_stacked = option_is_given(invocation, "stack");
    options->is_unmapped = option_is_given(invocation, "no-mmap");
    options->is_real = option_is_given(invocation, "real");
    bool ok =
        (!options->format || format_find(options->format, error)) &&
        recording_flags_word(invocation, "encoding", code_names, CODE_SIGNED, &code, error) &&
        recording_flags_word(invocation, "real-nibble", WORDS("high", "low"), NIBBLE_HIGH, &nibble, error) &&
        recording_flags_word(invocation, "bits", WORDS("1", "2", "4", "8", "16", "32"), 0, &log_bits,
                             error) &&
        recording_flags_word(invocation, "layout", xengine_layout_names, 0, &layout, error) &&
        option_integer(invocation, "antennas", 1, INPUTS_MAX, &options->inputs, error) &&
        option_integer(invocation, "channels", 1, CHANNELS_MAX, &options->channels, error) &&
        option_integer(invocation, "block-spectra", 1, 1ll << 34, &options->block_spectra, error) &&
        option_integer(invocation, "frame-prefix", 0, 1 << 16, &options->prefix_bytes, error) &&
        (!option_is_given(invocation, "threads") ||
         recording_flags_selection(invocation, "threads", VDIF_THREADS, &options->threads, error));
    options->encoding = (struct encoding){code, nibble};
    options->bits = log_bits < 0 ? 0 : 1 << log_bits;
    options->layout = layout;
    return ok && read_band(invocation, options, error);
}

/* A stack keeps every file open, and the usual soft limit is 1,024. */
static void allow_open_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

struct recording *recording_flags_open(const struct invocation *invocation, struct read_options *options,
                                       struct error *error)
{
    int pipes = 0;
    for (int i = 0; i < invocation->operand_count; i++) {
        pipes += text_equal(invocation->operands[i], "-");
        if (!file_protect(invocation->operands[i], error))
            return NULL;
    }
    if (pipes > 1) {
        FAIL(error, ERROR_INPUT, "standard input can be read only once; name it once");
        return NULL;
    }
    if (option_is_given(invocation, "stack"))
        allow_open_files();
    leftovers_watch_mapped_inputs();
    return read_options(invocation, options, error)
               ? recording_open(invocation->operands, invocation->operand_count, options, error)
               : NULL;
}

void recording_flags_warn(const struct invocation *invocation, const struct faults *faults,
                          bool is_channelised)
{
    struct shown_text shown = text_shown(invocation->operands[0]);
    const char *name = shown.text, *more = invocation->operand_count > 1 ? " and the rest" : "";
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        if (faults->counts[kind])
            fprintf(stderr, "warning: %s%s: %s: %" PRId64 "\n", name, more, fault_texts[kind].words,
                    faults->counts[kind]);
    if (more[0] && !option_is_given(invocation, "stack") &&
        faults->counts[FAULT_REPEATED] + faults->counts[FAULT_LATE] + faults->counts[FAULT_BACKWARDS] > 0)
        fputs("warning: the files were read one after another; if each is an antenna, give --stack\n",
              stderr);
    if (faults->late_thread)
        fprintf(stderr,
                "warning: %s%s: thread %d began too late to be an input, or its id is damaged; list the "
                "threads with --threads\n",
                name, more, faults->late_thread - 1);
    if (faults->counted_rate_hz > 0)
        fprintf(stderr,
                "warning: %s%s: the frame numbers show %.15g samples a second, not the sample rate of %.15g; "
                "see --sample-rate\n",
                name, more, faults->counted_rate_hz, faults->stated_rate_hz);
    if (levels_look_signed(&faults->levels))
        fprintf(stderr,
                "warning: %s%s: the samples look like two's complement, but VDIF is read as offset binary; "
                "see --encoding\n",
                name, more);
    if (levels_false_coherence(&faults->levels) > 0 && !is_channelised)
        fprintf(stderr,
                "warning: %s%s: the samples have their zero at 127.5, and taking it at 128 adds a false "
                "coherence of %.3f; give --encoding symmetric\n",
                name, more, levels_false_coherence(&faults->levels));
}

cJSON *recording_flags_faults_to_json(const struct faults *faults)
{
    cJSON *object = cJSON_CreateObject();
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        cJSON_AddNumberToObject(object, fault_texts[kind].key, (double)faults->counts[kind]);
    return object;
}
