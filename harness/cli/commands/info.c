#include "harness/base/text.h"
#include "harness/cli/recording_flags.h"
#include "harness/recording/calendar.h"
#include "harness/workloads/xengine.h"

static void add_known(cJSON *line, const char *key, double value)
{
    if (value != 0)
        cJSON_AddNumberToObject(line, key, value);
}

static cJSON *describe(const struct recording *recording)
{
    const struct description *its = recording_description(recording);
    struct recording_tally tally = recording_tally(recording);
    struct faults faults = recording_faults(recording);
    struct values shape = xengine_shape_values(&(struct xengine_shape){
        .antennas = its->inputs, .channels = its->channels, .spectra = tally.spectra, .bits = its->bits});
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "recording");
    cJSON_AddStringToObject(line, "format", its->format->name);
    json_set(line, "shape", values_to_json(&shape));
    add_known(line, "polarisations", its->polarisations);
    cJSON_AddStringToObject(line, "encoding", code_names[its->encoding.code - CODE_SIGNED]);
    cJSON_AddStringToObject(line, "samples", its->is_real ? "real" : "complex");
    if (its->bits == 4 && !its->is_real)
        cJSON_AddStringToObject(line, "real_nibble",
                                its->encoding.real_nibble == NIBBLE_LOW ? "low" : "high");
    if (its->telescope[0])
        cJSON_AddStringToObject(line, "telescope", its->telescope);
    if (its->source[0])
        cJSON_AddStringToObject(line, "source", its->source);
    if (its->has_start)
        cJSON_AddStringToObject(line, "start",
                                calendar_text(calendar_settle(its->start, its->sample_rate_hz)).text);
    if (its->has_start && its->sample_rate_hz == 0) /* they cannot be turned into time */
        add_known(line, "start_spectrum", (double)its->start.spectra);
    add_known(line, "duration_s", its->sample_rate_hz > 0 ? (double)tally.spectra / its->sample_rate_hz : 0);
    add_known(line, "sample_rate_hz", its->sample_rate_hz);
    add_known(line, "frequency_mhz", its->centre_hz / 1e6);
    add_known(line, "bandwidth_mhz", its->channel_hz * (double)its->channels / 1e6);
    cJSON_AddNumberToObject(line, "bytes", (double)tally.size_bytes);
    json_set(line, "faults", recording_flags_faults_to_json(&faults));
    if (faults.obstacle[0])
        cJSON_AddStringToObject(line, "not_correlated", faults.obstacle);
    return line;
}

static void print_member(const cJSON *member)
{
    if (cJSON_IsString(member))
        printf("%-16s %s\n", member->string, text_shown(member->valuestring).text);
    else
        printf("%-16s %.15g\n", text_equal(member->string, "antennas") ? "inputs" : member->string,
               member->valuedouble);
}

static void print_plainly(const cJSON *line)
{
    const cJSON *member, *inner;
    cJSON_ArrayForEach (member, line) {
        if (!cJSON_IsObject(member) && !text_equal(member->string, "kind"))
            print_member(member);
        cJSON_ArrayForEach (inner, member)
            if (inner->valuedouble != 0)
                print_member(inner);
    }
}

static bool info(const struct invocation *invocation, struct error *error)
{
    struct read_options options = {.is_describing = true};
    struct recording *recording = recording_flags_open(invocation, &options, error);
    bool ok = recording && recording_take(recording, INT64_MAX, NULL, error);
    if (ok) {
        struct faults faults = recording_faults(recording);
        cJSON *line = describe(recording);
        recording_flags_warn(invocation, &faults, false);
        if (option_is_given(invocation, "json"))
            ok = json_print_line(stdout, line, error);
        else
            print_plainly(line);
        cJSON_Delete(line);
    }
    recording_close(recording);
    return ok;
}

static const struct option options[] = {OPTIONS_OF_RECORDINGS, OPTION_JSON, {0}};

const struct command info_command = {
    .name = "info",
    .summary = "Describe a recording, and count what it has lost",
    .operands = "RECORDING...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = options,
    .run = info,
};
