#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>

#include "harness/apps/correlate/session.h"
#include "harness/base/clock.h"
#include "harness/base/embedded.h"
#include "harness/base/ranks.h"
#include "harness/cli/flags.h"
#include "harness/cli/progress.h"
#include "harness/cli/recording_flags.h"
#include "harness/recording/calendar.h"
#include "harness/recording/file_order.h"
#include "harness/workloads/xengine.h"

enum { DEFAULT_RESULT_MIB = 2048, PROGRESS_BYTES = 1000000 };

static bool read_names(const struct invocation *invocation, struct session *session, struct error *error)
{
    struct products *products = &session->products;
    products->observation = &session->observation;
    products->path = option_text(invocation, "output");
    const char *plot_path = option_text(invocation, "plot-to");
    products->has_time_axis = option_is_given(invocation, "integrate");
    const char *dot = products->path ? strrchr(products->path, '.') : NULL;
    if (plot_path)
        text_copy(products->plot_path, PATH_MAX, plot_path);
    else if (dot && option_is_given(invocation, "plot"))
        text_format(products->plot_path, PATH_MAX, "%.*s.png", (int)(dot - products->path), products->path);
    for (int i = 0; ranks_self().count > 1 && i < invocation->operand_count; i++)
        if (!file_order_can_reread(invocation->operands[i]))
            return FAIL(error, ERROR_INPUT,
                        "every rank reads the recording, so it cannot be a pipe; name files");
    return products_check_names(products, invocation->operands, invocation->operand_count, error);
}

static bool read_selection(const struct invocation *invocation, const char *name, int64_t available,
                           struct selection *selection, struct error *error)
{
    if (selection_parse(selection, option_text(invocation, name), available, error))
        return true;
    error_prefix(error, "--%s", name);
    return false;
}

/* The options that overrule or add to the headers. */
static bool read_observation(const struct invocation *invocation, struct observation *observation,
                             struct error *error)
{
    struct description *its = &observation->description;
    const char *start = option_text(invocation, "start"), *array = option_text(invocation, "array");
    double centre_mhz = its->centre_hz / 1e6, band_mhz = 0;
    int feeds = its->is_circular ? 2 : 1;
    if (!read_selection(invocation, "select-inputs", its->inputs, &observation->inputs, error) ||
        !read_selection(invocation, "select-channels", its->channels, &observation->channels, error) ||
        !option_number(invocation, "frequency", &centre_mhz, error) ||
        !option_number(invocation, "bandwidth", &band_mhz, error) ||
        !recording_flags_either(invocation, "polarisations", "1", "2", &its->polarisations, error) ||
        !recording_flags_either(invocation, "feeds", "linear", "circular", &feeds, error) ||
        (array && !array_load(&observation->array, array, error)))
        return false;
    if (start && !calendar_parse(start, &its->start))
        return FAIL(error, ERROR_INPUT, "--start is \"%s\"; give UTC, as 2025-01-31T23:59:59.5", start);
    if (option_is_given(invocation, "frequency") && centre_mhz <= 0)
        return FAIL(error, ERROR_INPUT, "--frequency is %g; give a positive number of MHz", centre_mhz);
    if (option_is_given(invocation, "bandwidth") && band_mhz == 0)
        return FAIL(error, ERROR_INPUT, "--bandwidth is 0; give MHz, negative if the frequency falls");
    its->has_start |= start != NULL;
    its->is_circular = feeds == 2;
    its->centre_hz = centre_mhz * 1e6;
    if (band_mhz != 0)
        its->channel_hz = band_mhz * 1e6 / (double)its->channels;
    text_format(observation->history, sizeof observation->history,
                "Correlated by harness%s%.12s. Visibilities are sums over spectra, and nsamples is the valid "
                "fraction.",
                build_git_commit[0] ? " " : "", build_git_commit);
    return true;
}

static bool choose(struct invocation invocation, const struct values *block, struct choice *choice,
                   struct error *error)
{
    const char *device = option_text(&invocation, "device");
    char own_device[32];
    if ((!device || text_equal(device, "auto")) && invocation.option_count < GIVEN_OPTIONS_MAX &&
        share_pick_device(option_text(&invocation, "variant"), own_device, sizeof own_device))
        invocation.options[invocation.option_count++] = (struct given_option){"device", own_device, false};
    return flags_choose(&invocation, &xengine_workload, block, choice, error);
}

static void show_progress(void *context, double fraction)
{
    struct progress *progress = context;
    progress->done = (int64_t)(fraction * (double)progress->total);
    progress_show(progress);
}

static void warn(const struct invocation *invocation, const struct session *session,
                 const struct recording_tally *tally)
{
    const struct products *products = &session->products;
    int64_t least = tally->spectra;
    for (int64_t i = 0; i < xengine_baselines(&session->whole); i++)
        least = min_i64(least, products->valid[i]);
    recording_flags_warn(invocation, &tally->faults);
    if (least < tally->spectra)
        fprintf(stderr,
                "warning: the poorest baseline has %" PRId64 " valid spectra of %" PRId64 "; see %s\n", least,
                tally->spectra, products->valid_path[0] ? products->valid_path : "nsamples");
    if (session->observation.assumed[0])
        fprintf(stderr, "warning: %s: assumed %s\n", products->path, session->observation.assumed);
    if (session->observation.has_moved_times)
        fprintf(stderr,
                "warning: %s: a Julian date steps by 40 microseconds, so times are late; integrate longer\n",
                products->path);
}

static bool report(const struct invocation *invocation, const struct session *session, double start_ms,
                   struct error *error)
{
    const struct products *products = &session->products;
    struct recording_tally tally = recording_tally(session->correlation.recording);
    struct values shape = xengine_shape_values(&session->whole);
    values_set(&shape, "spectra", tally.spectra);
    warn(invocation, session, &tally);
    if (!option_is_given(invocation, "json")) {
        if (products->has_time_axis)
            values_set(&shape, "integrations", products->integrations);
        printf("%s: %s\n", products->path, values_describe(&shape).text);
        return true;
    }
    const cJSON *rank_line;
    cJSON_ArrayForEach (rank_line, session->rank_lines)
        if (!json_print_line(stdout, rank_line, error))
            return false;
    cJSON *line = session_line(session, "correlation");
    json_set(line, "shape", values_to_json(&shape));
    cJSON_AddStringToObject(line, "output", products->path);
    cJSON_AddStringToObject(line, "format", session->observation.description.format->name);
    cJSON_AddNumberToObject(line, "integrations", (double)products->integrations);
    cJSON_AddNumberToObject(line, "bytes", (double)tally.size_bytes);
    json_add_figure(line, "seconds", (clock_now_ms() - start_ms) / 1000);
    json_add_figure(line, "streaming_seconds", session->tally.seconds);
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0)
        cJSON_AddNumberToObject(line, "peak_memory_bytes", 1024.0 * (double)usage.ru_maxrss);
    json_set(line, "faults", recording_flags_faults_to_json(&tally.faults));
    cJSON *valid = cJSON_AddArrayToObject(line, "valid_spectra");
    for (int64_t i = 0; i < xengine_baselines(&session->whole); i++)
        cJSON_AddItemToArray(valid, cJSON_CreateNumber((double)products->valid[i]));
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool carry_out(const struct invocation *invocation, struct session *session,
                      struct read_options *options, struct error *error)
{
    struct correlation *correlation = &session->correlation;
    int64_t limit_mib = DEFAULT_RESULT_MIB;
    struct values block;
    if (!ranks_start(error) || !read_names(invocation, session, error) ||
        !(correlation->recording = recording_flags_open(invocation, options, error)))
        return false;
    session->observation.description = *recording_description(correlation->recording);
    if (!read_observation(invocation, &session->observation, error) ||
        !option_integer(invocation, "integrate", 1, 1ll << 50, &correlation->integration_spectra, error) ||
        !option_integer(invocation, "max-result", 1, 1 << 24, &limit_mib, error) ||
        !session_open(session, limit_mib, &block, error) ||
        !choose(*invocation, &block, &correlation->choice, error))
        return false;
    struct progress progress =
        progress_start(recording_tally(correlation->recording).file_bytes / PROGRESS_BYTES);
    bool ok = session_run(session, (struct watcher){show_progress, &progress}, error);
    progress_hide(&progress);
    return ok;
}

static bool correlate(const struct invocation *invocation, struct error *error)
{
    double start_ms = clock_now_ms();
    struct read_options options;
    struct session session = {0};
    bool ok = carry_out(invocation, &session, &options, error) &&
              (ranks_self().rank > 0 || report(invocation, &session, start_ms, error));
    session_close(&session);
    return ok;
}

static const struct option options[] = {
    {"output", "FILE", "NAME.npy, int64 of shape ([times,] channels, baselines, 2), or NAME.uvh5", 'o'},
    {"integrate", "SPECTRA", "one result for each this many spectra (default: one for all)", 0},
    {"select-inputs", "LIST", "only these inputs, as 0,2,8-15", 0},
    {"select-channels", "LIST", "only these channels", 0},
    {"plot", NULL, "draw the spectra and the matrix of baselines into NAME.png", 0},
    {"plot-to", "FILE", "draw them into this .png or .svg", 0},
    OPTIONS_OF_RECORDINGS,
    {"array", "FILE", "for UVH5: the site and the antennas, as JSON or CSV", 0},
    {"polarisations", "1|2", "for UVH5: the inputs of each antenna", 0},
    {"feeds", "linear|circular", "for UVH5: whether they are x and y, or r and l", 0},
    {"frequency", "MHZ", "for UVH5: the centre of the recording's band", 0},
    {"bandwidth", "MHZ", "for UVH5: its width, negative if the frequency falls", 0},
    {"start", "TIME", "for UVH5: the UTC of the first spectrum, as 2025-01-31T23:59:59.5", 0},
    {"max-result", "MIB", "the limit on the size of one integration (default 2048)", 0},
    {"variant", "NAME", "a variant, or auto (the default) for the fastest", 0},
    {"set", "NAME=VALUE", "a parameter of the variant", 0},
    OPTION_DEVICE,
    OPTION_DB,
    OPTION_JSON,
    {0},
};

const struct command correlate_command = {
    .name = "correlate",
    .summary = "Correlate a VDIF, GUPPI RAW, PSRDADA or raw recording into visibilities",
    .operands = "RECORDING... -o OUT.npy|OUT.uvh5",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = options,
    .run = correlate,
};
