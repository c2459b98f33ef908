#include "harness/cli/recording_flags.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "harness/base/files.h"
#include "harness/base/leftovers.h"
#include "harness/base/text.h"

bool recording_flags_either(const struct invocation *invocation, const char *name, const char *first,
                            const char *second, int *choice, struct error *error)
{
    const char *text = option_text(invocation, name);
    if (text && !text_equal(text, first) && !text_equal(text, second))
        return FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give %s or %s", name, text, first, second);
    if (text)
        *choice = text_equal(text, first) ? 1 : 2;
    return true;
}

static bool read_options(const struct invocation *invocation, struct read_options *options,
                         struct error *error)
{
    int code = CODE_OF_FORMAT, nibble = NIBBLE_OF_FORMAT, sample_bytes = 0;
    *options = (struct read_options){.format = option_text(invocation, "format"),
                                     .is_stacked = option_is_given(invocation, "stack"),
                                     .is_unmapped = option_is_given(invocation, "no-mmap")};
    if ((options->format && !format_find(options->format, error)) ||
        !recording_flags_either(invocation, "encoding", "signed", "offset", &code, error) ||
        !recording_flags_either(invocation, "real-nibble", "high", "low", &nibble, error) ||
        !recording_flags_either(invocation, "bits", "4", "8", &sample_bytes, error) ||
        !option_integer(invocation, "antennas", 1, INPUTS_MAX, &options->inputs, error) ||
        !option_integer(invocation, "channels", 1, CHANNELS_MAX, &options->channels, error) ||
        !option_number(invocation, "sample-rate", &options->sample_rate_hz, error))
        return false;
    options->encoding = (struct encoding){code, nibble};
    options->bits = 4 * sample_bytes;
    if (option_is_given(invocation, "sample-rate") &&
        (options->sample_rate_hz < 1e-3 || options->sample_rate_hz > 1e12))
        return FAIL(error, ERROR_INPUT, "--sample-rate is \"%s\"; give a number from 0.001 to 1e12",
                    option_text(invocation, "sample-rate"));
    return (options->format && text_equal(options->format, "raw")) ||
           !(options->inputs || options->channels || options->bits) ||
           FAIL(error, ERROR_INPUT,
                "--antennas, --channels and --bits describe raw data; add --format raw, or take a part of a "
                "recording with --select-inputs and --select-channels");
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

void recording_flags_warn(const struct invocation *invocation, const struct faults *faults)
{
    const char *name = invocation->operands[0], *more = invocation->operand_count > 1 ? " and the rest" : "";
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        if (faults->counts[kind])
            fprintf(stderr, "warning: %s%s: %s: %" PRId64 "\n", name, more, fault_texts[kind].words,
                    faults->counts[kind]);
    if (more[0] && !option_is_given(invocation, "stack") &&
        faults->counts[FAULT_REPEATED] + faults->counts[FAULT_LATE] + faults->counts[FAULT_BACKWARDS] > 0)
        fputs("warning: the files were read one after another; if each is an antenna, give --stack\n",
              stderr);
    if (faults->looks_signed)
        fprintf(stderr,
                "warning: %s%s: the samples look like two's complement, but VDIF is read as offset binary; "
                "see --encoding\n",
                name, more);
}

cJSON *recording_flags_faults_to_json(const struct faults *faults)
{
    cJSON *object = cJSON_CreateObject();
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        cJSON_AddNumberToObject(object, fault_texts[kind].key, (double)faults->counts[kind]);
    return object;
}
