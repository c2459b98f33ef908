#include <string.h>

#include "harness/base/clock.h"
#include "harness/base/ranks.h"
#include "harness/cli/channeliser_flags.h"
#include "harness/cli/correlation_display.h"
#include "harness/cli/flags.h"
#include "harness/cli/progress.h"
#include "harness/cli/recording_flags.h"
#include "harness/recording/calendar.h"
#include "harness/recording/file_order.h"

enum { DEFAULT_RESULT_MIB = 2048, PROGRESS_BYTES = 1000000 };

static bool read_products(const struct invocation *invocation, struct session *session, struct error *error)
{
    struct products *products = &session->products;
    const char *plot_path = option_text(invocation, "plot-to");
    int order = ORDER_UPPER, is_narrow = false;
    *products = (struct products){.observation = &session->observation,
                                  .path = option_text(invocation, "output"),
                                  .has_time_axis = option_is_given(invocation, "integrate"),
                                  .is_live = option_is_given(invocation, "live"),
                                  .wants_fringes = option_is_given(invocation, "fringes")};
    const char *dot = products->path ? strrchr(products->path, '.') : NULL;
    if (plot_path)
        text_copy(products->plot_path, PATH_MAX, plot_path);
    else if (option_is_given(invocation, "plot"))
        text_format(products->plot_path, PATH_MAX, "%.*s.png", dot ? (int)(dot - products->path) : PATH_MAX,
                    dot ? products->path : "fringes");
    if (!recording_flags_word(invocation, "order", xengine_order_names, 0, &order, error) ||
        !recording_flags_word(invocation, "sum-bits", WORDS("64", "32"), 0, &is_narrow, error))
        return false;
    products->shape = (struct xengine_shape){.order = order, .has_narrow_sums = is_narrow};
    session->observation.is_averaged = option_is_given(invocation, "average");
    return option_integer(invocation, "integrate", 1, 1ll << 50, &session->integration_spectra, error) &&
           option_integer(invocation, "max-result", 1, 1 << 24, &session->result_limit_mib, error) &&
           products_check(products, error);
}

static bool check_ranks(const struct invocation *invocation, struct error *error)
{
    for (int i = 0; ranks_self().count > 1 && i < invocation->operand_count; i++)
        if (!file_order_can_reread(invocation->operands[i]) || option_is_given(invocation, "live"))
            return FAIL(error, ERROR_INPUT,
                        "every rank reads the recording, so it cannot be a pipe or live; name files");
    return true;
}

/* The options that add to the headers. */
static bool read_observation(const struct invocation *invocation, struct observation *observation,
                             struct error *error)
{
    struct description *its = &observation->description;
    const char *start = option_text(invocation, "start"), *array = option_text(invocation, "array");
    int is_x_north = false;
    struct array_options wishes = {option_text(invocation, "columns"),
                                   option_text(invocation, "array-antennas")};
    if (!array && (wishes.columns || wishes.chosen))
        return FAIL(error, ERROR_INPUT,
                    "--columns and --array-antennas choose from the file of --array; give that too");
    if (!recording_flags_selection(invocation, "select-inputs", its->inputs, &observation->inputs, error) ||
        !recording_flags_selection(invocation, "select-channels", its->channels, &observation->channels,
                                   error) ||
        !recording_flags_word(invocation, "polarisations", WORDS("1", "2"), 1, &its->polarisations, error) ||
        !recording_flags_word(invocation, "x-feed", WORDS("east", "north"), 0, &is_x_north, error) ||
        (array && !array_load(&observation->array, array, wishes, error)))
        return false;
    its->has_start |= start != NULL;
    observation->is_x_north = is_x_north;
    observation->is_conjugated = option_is_given(invocation, "conjugate");
    return !start || calendar_parse(start, &its->start) ||
           FAIL(error, ERROR_INPUT, "--start is \"%s\"; give UTC, as 2025-01-31T23:59:59.5", start);
}

static void show_progress(void *context, double fraction)
{
    struct progress *progress = context;
    progress->done = (int64_t)(fraction * (double)progress->total);
    progress_show(progress);
}

static bool carry_out(const struct invocation *invocation, struct session *session,
                      struct read_options *options, struct error *error)
{
    struct correlation *correlation = &session->correlation;
    correlation->is_live = options->is_live = option_is_given(invocation, "live");
    if (!ranks_start(error) || !check_ranks(invocation, error) ||
        !read_products(invocation, session, error) || !flags_request(invocation, &session->request, error) ||
        !(correlation->recording = recording_flags_open(invocation, options, error)))
        return false;
    session->observation.description = *recording_description(correlation->recording);
    if (!read_observation(invocation, &session->observation, error) ||
        !channeliser_flags(invocation, &session->observation, &session->channelisation, error) ||
        !session_open(session, error))
        return false;
    if (session->observation.is_channelised)
        fprintf(stderr, "using %s\n", channeliser_describe(session->channelisation.channeliser));
    else
        flags_name_choice(&session->choice);
    struct progress progress =
        progress_start(recording_tally(correlation->recording).file_bytes / PROGRESS_BYTES);
    correlation->watcher = (struct watcher){show_progress, &progress};
    bool ok = session_run(session, error);
    progress_hide(&progress);
    correlation->watcher = (struct watcher){0};
    return ok;
}

static bool correlate(const struct invocation *invocation, struct error *error)
{
    double start_ms = clock_now_ms();
    struct read_options options = {0};
    struct session session = {.result_limit_mib = DEFAULT_RESULT_MIB};
    bool ok = carry_out(invocation, &session, &options, error) &&
              (ranks_self().rank > 0 ||
               correlation_display(invocation, &session, (clock_now_ms() - start_ms) / 1000, error));
    session_close(&session);
    return ok;
}

static const struct option options[] = {
    {"output", "FILE", "NAME.npy, of shape ([times,] channels, baselines, 2), or NAME.uvh5", 'o'},
    {"integrate", "SPECTRA", "one result for each this many spectra (default: one for all)", 0},
    {"average", NULL, "write means over the valid spectra, as float64, in place of sums", 0},
    {"live", NULL, "write each integration as it finishes, until the input ends or a signal comes", 0},
    {"select-inputs", "LIST", "only these inputs, as 0,2,8-15", 0},
    {"select-channels", "LIST", "only these channels of the recording", 0},
    OPTIONS_OF_CHANNELISER,
    {"fringes", NULL, "print each baseline's delay, rate and signal-to-noise ratio", 0},
    {"plot", NULL, "draw the spectra, the lag spectra and the matrix of baselines into NAME.png", 0},
    {"plot-to", "FILE", "draw them into this .png or .svg", 0},
    {"order", "upper|xgpu", "for .npy: the order of the baselines (default upper)", 0},
    {"sum-bits", "64|32", "for .npy: the width of the sums; 32 is refused where they could overflow", 0},
    OPTIONS_OF_RECORDINGS,
    {"array", "FILE", "for UVH5: the site and the antennas, as JSON or a table", 0},
    {"array-antennas", "LIST", "the recorded antennas in order, by name or number (default: all in the file)",
     0},
    {"columns", "LIST", "that table's columns, such as name,east,north,up or east=X,north=Y,up=4", 0},
    {"polarisations", "1|2", "for UVH5: the inputs of each antenna", 0},
    {"x-feed", "east|north", "for UVH5: where the first linear feed points (default east)", 0},
    {"conjugate", NULL, "for UVH5: the recorder's phases run the other way, which would mirror the sky", 0},
    {"start", "TIME", "for UVH5: the UTC of the first sample, as 2025-01-31T23:59:59.5", 0},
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
