#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "harness/apps/correlate/products.h"
#include "harness/apps/correlate/share.h"
#include "harness/base/clock.h"
#include "harness/base/embedded.h"
#include "harness/base/ranks.h"
#include "harness/cli/flags.h"
#include "harness/cli/progress.h"
#include "harness/cli/recording_flags.h"
#include "harness/measure/fixture.h"
#include "harness/recording/calendar.h"
#include "harness/recording/file_order.h"
#include "harness/workloads/xengine.h"

enum { DEFAULT_RESULT_MIB = 2048, PROGRESS_BYTES = 1000000 };

/* All that one run of the command holds. */
struct session {
    const struct invocation *invocation;
    double start_ms;
    struct read_options options;
    struct recording *recording;
    struct observation observation;
    struct xengine_shape whole; /* of the selection, for all ranks */
    struct share share;
    struct decoder *decoder;
    struct correlation correlation;
    struct correlation_tally tally;
    char plot_path[PATH_MAX];
    struct products products;
    struct gather gather;
    struct progress progress;
    cJSON *rank_lines;
};

static bool read_names(struct session *session, struct error *error)
{
    const struct invocation *invocation = session->invocation;
    struct products *products = &session->products;
    products->observation = &session->observation;
    products->path = option_text(invocation, "output");
    products->plot_path = option_text(invocation, "plot-to");
    products->has_time_axis = option_is_given(invocation, "integrate");
    const char *dot = products->path ? strrchr(products->path, '.') : NULL;
    if (dot && !products->plot_path && option_is_given(invocation, "plot")) {
        text_format(session->plot_path, PATH_MAX, "%.*s.png", (int)(dot - products->path), products->path);
        products->plot_path = session->plot_path;
    }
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

static bool divide_work(struct session *session, struct error *error)
{
    const struct observation *observation = &session->observation;
    struct correlation *correlation = &session->correlation;
    int64_t limit_mib = DEFAULT_RESULT_MIB;
    session->whole =
        (struct xengine_shape){observation->inputs.count, observation->channels.count,
                               recording_estimate_spectra(session->recording), observation->description.bits};
    correlation->result_bytes = xengine_output_values(&session->whole) * (int64_t)sizeof(int64_t);
    if (!option_integer(session->invocation, "integrate", 1, 1ll << 50, &correlation->integration_spectra,
                        error) ||
        !option_integer(session->invocation, "max-result", 1, 1 << 24, &limit_mib, error))
        return false;
    if (correlation->result_bytes > limit_mib << 20)
        return FAIL(error, ERROR_INPUT,
                    "%" PRId64 " inputs of %" PRId64
                    " channels make %s an integration, over the limit of %" PRId64
                    " MiB; select fewer, or raise --max-result",
                    session->whole.antennas, session->whole.channels,
                    text_bytes((double)correlation->result_bytes).text, limit_mib);
    session->share = share_of(&session->whole, ranks_self().rank, ranks_self().count);
    struct selection own =
        selection_part(&observation->channels, session->share.first_channel, session->share.channels);
    correlation->recording = session->recording;
    correlation->decoder = session->decoder =
        decoder_create(&observation->description, &observation->inputs, &own, error);
    if (!session->decoder)
        return false;
    int64_t span = correlation->integration_spectra, spectra = session->whole.spectra;
    decoder_fold(session->decoder, span && spectra ? min_i64(span, spectra) : max_i64(span, spectra));
    correlation->stripes = session->share.stripes;
    correlation->threads = share_threads();
    return true;
}

/* The length of a batch depends on the device, so it is set again once that is known. */
static bool choose(struct session *session, struct error *error)
{
    struct correlation *correlation = &session->correlation;
    struct invocation invocation = *session->invocation;
    const char *device = option_text(&invocation, "device");
    char own_device[32];
    if ((!device || text_equal(device, "auto")) && invocation.option_count < GIVEN_OPTIONS_MAX &&
        share_pick_device(option_text(&invocation, "variant"), own_device, sizeof own_device))
        invocation.options[invocation.option_count++] = (struct given_option){"device", own_device, false};
    struct xengine_shape folded = decoder_folded_shape(session->decoder, 0);
    struct values block = xengine_shape_values(&folded);
    values_set(&block, "spectra", correlation_batch_spectra(correlation, false));
    if (!workload_complete_shape(&xengine_workload, &block, &block, error) ||
        !fixture_check_size(&xengine_workload, &block, error) ||
        !flags_choose(&invocation, &xengine_workload, &block, &correlation->choice, error))
        return false;
    values_set(&correlation->choice.point.shape, "spectra",
               correlation_batch_spectra(correlation, correlation->choice.device.backend == BACKEND_CPU));
    return true;
}

static bool take(void *context, const struct integration *integration, struct error *error)
{
    struct session *session = context;
    return products_add(&session->products, integration, error);
}

static void show_progress(void *context, int64_t done_bytes)
{
    struct session *session = context;
    session->progress.done = done_bytes / PROGRESS_BYTES;
    progress_show(&session->progress);
}

static cJSON *start_line(const struct session *session, const char *kind)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", kind);
    cJSON_AddStringToObject(line, "variant", session->correlation.choice.point.variant->name);
    cJSON_AddStringToObject(line, "device", session->correlation.choice.device.name);
    return line;
}

static bool run(struct session *session, struct error *error)
{
    const struct description *its = &session->observation.description;
    session->progress = progress_start(session->whole.spectra *
                                       (its->inputs * its->channels * its->bits / 4) / PROGRESS_BYTES);
    session->gather = (struct gather){.whole = session->whole, .next = {session, take, show_progress}};
    struct sink sink = gather_sink(&session->gather);
    bool ok = correlation_run(&session->correlation, &sink, &session->tally, error);
    progress_hide(&session->progress);
    if (!ok || !ranks_are_launched())
        return ok;
    cJSON *line = start_line(session, "rank");
    cJSON_AddStringToObject(line, "device_id", session->correlation.choice.device.id);
    cJSON_AddNumberToObject(line, "rank", ranks_self().rank);
    cJSON_AddNumberToObject(line, "ranks", ranks_self().count);
    cJSON_AddNumberToObject(line, "first_channel", (double)selection_at(&session->decoder->channels, 0));
    cJSON_AddNumberToObject(line, "channels", (double)session->share.channels);
    cJSON_AddNumberToObject(line, "spectra", (double)session->tally.spectra);
    json_add_figure(line, "seconds", session->tally.seconds);
    session->rank_lines = cJSON_CreateArray();
    ok = gather_finish(line, session->rank_lines, error);
    cJSON_Delete(line);
    return ok;
}

static void warn(const struct session *session, const struct recording_tally *tally)
{
    const struct products *products = &session->products;
    int64_t least = tally->spectra;
    for (int64_t i = 0; i < xengine_baselines(&session->whole); i++)
        least = min_i64(least, products->valid[i]);
    recording_flags_warn(session->invocation, &tally->faults);
    if (least < tally->spectra)
        fprintf(stderr,
                "warning: the poorest baseline has %" PRId64 " valid spectra of %" PRId64 "; see %s\n", least,
                tally->spectra, products->valid_path[0] ? products->valid_path : "nsamples");
    if (session->observation.assumed[0])
        fprintf(stderr, "warning: %s: assumed %s\n", products->path, session->observation.assumed);
    if (products->has_moved_times)
        fprintf(stderr,
                "warning: %s: a Julian date steps by 40 microseconds, so times are late; integrate longer\n",
                products->path);
}

static bool report(const struct session *session, struct error *error)
{
    const struct products *products = &session->products;
    struct recording_tally tally = recording_tally(session->recording);
    struct values shape = xengine_shape_values(&session->whole);
    values_set(&shape, "spectra", tally.spectra);
    warn(session, &tally);
    if (!option_is_given(session->invocation, "json")) {
        if (products->has_time_axis)
            values_set(&shape, "integrations", products->integrations);
        printf("%s: %s\n", products->path, values_describe(&shape).text);
        return true;
    }
    const cJSON *rank_line;
    cJSON_ArrayForEach (rank_line, session->rank_lines)
        if (!json_print_line(stdout, rank_line, error))
            return false;
    cJSON *line = start_line(session, "correlation");
    json_set(line, "shape", values_to_json(&shape));
    cJSON_AddStringToObject(line, "output", products->path);
    cJSON_AddStringToObject(line, "format", recording_format(session->recording));
    cJSON_AddNumberToObject(line, "integrations", (double)products->integrations);
    cJSON_AddNumberToObject(line, "bytes", (double)tally.size_bytes);
    json_add_figure(line, "seconds", (clock_now_ms() - session->start_ms) / 1000);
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

static bool carry_out(struct session *session, struct error *error)
{
    if (!ranks_start(error) || !read_names(session, error))
        return false;
    session->recording = recording_flags_open(session->invocation, &session->options, error);
    if (!session->recording)
        return false;
    bool is_writer = ranks_self().rank == 0;
    session->observation.description = *recording_description(session->recording);
    return read_observation(session->invocation, &session->observation, error) &&
           divide_work(session, error) && (!is_writer || products_open(&session->products, error)) &&
           choose(session, error) && run(session, error) &&
           (!is_writer || (products_commit(&session->products, error) && report(session, error)));
}

static bool correlate(const struct invocation *invocation, struct error *error)
{
    struct session session = {.invocation = invocation, .start_ms = clock_now_ms()};
    bool ok = carry_out(&session, error);
    cJSON_Delete(session.rank_lines);
    gather_destroy(&session.gather);
    products_destroy(&session.products);
    free(session.decoder);
    observation_destroy(&session.observation);
    recording_close(session.recording);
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
