#include "harness/cli/correlation_display.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "harness/cli/output.h"
#include "harness/cli/recording_flags.h"
#include "harness/print/sheet.h"
#include "harness/workloads/xengine.h"

static void warn(const struct session *session, int64_t spectra)
{
    const struct products *products = &session->products;
    struct shown_text path = text_shown(products->path ? products->path : "");
    int64_t least = products->spectra;
    for (int64_t i = 0; i < xengine_baselines(&session->whole); i++)
        least = min_i64(least, products->valid[i]);
    if (least < products->spectra)
        fprintf(stderr, "warning: the poorest baseline has %" PRId64 " valid spectra of %" PRId64 "%s%s\n",
                least, products->spectra, products->path ? "; see " : "",
                products->uvh5.count ? "nsamples" : text_shown(products->npy.counts.path).text);
    if (products->spectra < spectra)
        fprintf(stderr, "stopped: the %" PRId64 " spectra of the unfinished integration are left out\n",
                spectra - products->spectra);
    char clipped[512];
    if (session->observation.is_channelised &&
        gains_warn(&session->channelisation.shape, session->channelisation.clipping, clipped, sizeof clipped))
        fprintf(stderr, "warning: %s\n", clipped);
    if (session->observation.assumed[0])
        fprintf(stderr, "warning: %s: assumed %s\n", path.text, session->observation.assumed);
    if (session->observation.has_moved_times)
        fprintf(stderr,
                "warning: %s: a Julian date steps by 40 microseconds, so times are late; integrate longer\n",
                path.text);
}

static cJSON *fringe_to_json(const struct observation *observation, const struct fringe *fringe)
{
    double rate_hz = observation_sample_rate_hz(observation);
    const double inputs[] = {(double)selection_at(&observation->inputs, fringe->first),
                             (double)selection_at(&observation->inputs, fringe->second)};
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "fringe");
    json_set(line, "inputs", cJSON_CreateDoubleArray(inputs, 2));
    cJSON_AddNumberToObject(line, "delay_samples", fringe->delay);
    cJSON_AddNumberToObject(line, "delay_s", fringe->delay / rate_hz);
    cJSON_AddNumberToObject(line, "rate_hz", fringe->phase_rate * rate_hz);
    json_add_figure(line, "phase_deg", 360 * fringe->phase);
    json_add_figure(line, "coherence", fringe->coherence);
    json_add_figure(line, "snr", fringe->signal_to_noise);
    cJSON_AddBoolToObject(line, "found", fringe->is_found);
    return line;
}

static bool print_fringes(const struct session *session, struct error *error)
{
    const struct observation *observation = &session->observation;
    const struct fringes *fringes = session->products.fringes;
    double rate_hz = observation_sample_rate_hz(observation);
    struct sheet sheet = {0};
    const struct fringe *fringe;
    sheet_text_column(&sheet, "Inputs");
    for (const char *const *heading =
             WORDS("Delay, samples", "Rate, Hz", "Phase, degrees", "Coherence", "SNR");
         *heading; heading++)
        sheet_number_column(&sheet, *heading);
    sheet_text_column(&sheet, "Note");
    for (int64_t i = 0; (fringe = fringes_at(fringes, i)); i++) {
        sheet_cell(&sheet, "%" PRId64 ",%" PRId64, selection_at(&observation->inputs, fringe->first),
                   selection_at(&observation->inputs, fringe->second));
        sheet_number(&sheet, fringe->delay, 3, "");
        sheet_cell(&sheet, "%.6g", fringe->phase_rate * rate_hz);
        sheet_number(&sheet, 360 * fringe->phase, 1, "");
        sheet_number(&sheet, fringe->coherence, 3, "");
        sheet_number(&sheet, fringe->signal_to_noise, 1, "");
        sheet_cell(&sheet, "%s", fringe->is_found ? "" : "no more than noise");
    }
    bool ok = sheet_finish(&sheet, stdout, error);
    printf("The second input's, less the first's. Sought within %.6g samples and %.6g Hz, at %s%.15g samples "
           "a second.\n",
           fringes_delay_limit(fringes), fringes_rate_limit(fringes) * rate_hz,
           observation->description.sample_rate_hz > 0 ? "" : "an assumed ", rate_hz);
    return ok;
}

static bool print_json(const struct session *session, const struct values *shape, const struct faults *faults,
                       double seconds, struct error *error)
{
    const struct products *products = &session->products;
    const struct fringe *fringe;
    cJSON *lines = session->rank_lines ? cJSON_Duplicate(session->rank_lines, true) : cJSON_CreateArray();
    for (int64_t i = 0; products->wants_fringes && (fringe = fringes_at(products->fringes, i)); i++)
        cJSON_AddItemToArray(lines, fringe_to_json(&session->observation, fringe));
    cJSON *line = session_line(session, "correlation");
    cJSON_AddItemToArray(lines, line);
    json_set(line, "shape", values_to_json(shape));
    if (products->path)
        cJSON_AddStringToObject(line, "output", products->path);
    cJSON_AddStringToObject(line, "format", session->observation.description.format->name);
    if (session->decoder)
        cJSON_AddStringToObject(line, "layout", xengine_layout_names[session->decoder->shape.layout]);
    cJSON_AddStringToObject(line, "git_commit", build_git_commit);
    cJSON_AddBoolToObject(line, "git_dirty", build_git_dirty);
    cJSON_AddNumberToObject(line, "integrations", (double)products->integrations);
    cJSON_AddNumberToObject(line, "bytes",
                            (double)recording_tally(session->correlation.recording).size_bytes);
    json_add_figure(line, "seconds", seconds);
    json_add_figure(line, "streaming_seconds", session->correlation.seconds);
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0)
        cJSON_AddNumberToObject(line, "peak_memory_bytes", 1024.0 * (double)usage.ru_maxrss);
    json_set(line, "faults", recording_flags_faults_to_json(faults));
    const struct clipping *clipping = session->channelisation.clipping;
    cJSON *clipped = clipping ? cJSON_AddArrayToObject(line, "clipped_samples") : NULL;
    for (int64_t i = 0; clipping && i < session->whole.antennas; i++)
        cJSON_AddItemToArray(clipped, cJSON_CreateNumber((double)clipping[i].clipped));
    cJSON *valid = cJSON_AddArrayToObject(line, "valid_spectra");
    for (int64_t i = 0; i < xengine_baselines(&session->whole); i++)
        cJSON_AddItemToArray(valid, cJSON_CreateNumber((double)products->valid[i]));
    bool ok = print_json_lines(lines, error);
    cJSON_Delete(lines);
    return ok;
}

bool correlation_display(const struct invocation *invocation, const struct session *session, double seconds,
                         struct error *error)
{
    const struct products *products = &session->products;
    struct faults faults = recording_faults(session->correlation.recording);
    struct values shape = xengine_shape_values(&session->whole);
    values_set(&shape, "spectra", products->spectra);
    const struct description *its = &session->observation.description;
    if (option_is_given(invocation, "phase-rate") && its->sample_rate_hz == 0 && its->channel_hz == 0)
        fputs("warning: --phase-rate assumed 1,000,000 samples a second; see --sample-rate\n", stderr);
    recording_flags_warn(invocation, &faults, session->observation.is_channelised);
    warn(session,
         observation_spectra(&session->observation, recording_tally(session->correlation.recording).spectra));
    if (option_is_given(invocation, "json"))
        return print_json(session, &shape, &faults, seconds, error);
    if (products->has_time_axis)
        values_set(&shape, "integrations", products->integrations);
    if (products->path)
        printf("%s: %s\n", text_shown(products->path).text, values_describe(&shape).text);
    return !products->wants_fringes || print_fringes(session, error);
}
