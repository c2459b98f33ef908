#include "harness/workloads/holo.h"
#include "harness/apps/holo/projector.h"
#include "harness/base/numeral.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/meter.h"
#include "harness/cli/output.h"
#include "harness/cli/scene_flags.h"

struct task {
    struct invocation invocation; /* with --algorithm turned into --variant */
    struct projector_job job;
    cJSON *records;
};

static bool read_algorithm(struct invocation *invocation, struct error *error)
{
    static const char *const variants[] = {NULL, "v0.2", "v0.3", "v0.4"};
    int64_t algorithm = 0;
    if (!option_integer(invocation, "algorithm", 1, 3, &algorithm, error))
        return false;
    if (algorithm && option_is_given(invocation, "variant"))
        return FAIL(error, ERROR_INPUT, "--algorithm and --variant both choose the step; give one");
    for (int i = 0; i < invocation->option_count; i++)
        if (text_equal(invocation->options[i].name, "algorithm"))
            invocation->options[i] = (struct given_option){.name = "variant", .value = variants[algorithm]};
    return true;
}

static bool read_sampling(const struct invocation *invocation, struct projector_job *job, struct error *error)
{
    job->plot_path = option_text(invocation, "plot");
    struct sampling *sampling = &job->sampling;
    sampling->seed = job->scene.seed;
    if (!option_integer(invocation, "samples", 2, JSON_MAX_INTEGER, &sampling->budget, error) ||
        !option_number(invocation, "error", &sampling->error_target, error))
        return false;
    if (sampling->error_target < 0)
        return FAIL(error, ERROR_INPUT, "--error is %g; give a positive share, such as 0.05",
                    sampling->error_target);
    return !job->plot_path || sampling->budget || sampling->error_target > 0 ||
           FAIL(error, ERROR_INPUT,
                "--plot draws an estimate's error; add --samples or --error, or use --images");
}

/* A bare 532 or 0.532 is far likelier to be nanometres or micrometres than metres. */
static bool read_wavelength(const char *text, double *wavelength_m, struct error *error)
{
    struct numeral numeral = {.value = HOLO_WAVELENGTH};
    bool ok = !text || numeral_read(text, &numeral);
    *wavelength_m = numeral.value * (numeral.unit ? numeral.unit->size : 1);
    return (ok && (numeral.unit ? !numeral.unit->is_angle : numeral.value < 0.01) && *wavelength_m >= 1e-12 &&
            *wavelength_m <= 100) ||
           FAIL(error, ERROR_INPUT,
                "--wavelength is \"%s\"; give from 1e-12 to 100 metres, with a unit from 0.01 up: 532nm, "
                "5.32e-7 or 21cm",
                text);
}

static bool define(struct invocation *invocation, struct projector_job *job, struct error *error)
{
    const char *input = job->input_directory = option_text(invocation, "files"),
               *output = option_text(invocation, "output");
    job->output_directory = output ? output : input ? input : ".";
    job->is_fast = option_is_given(invocation, "fast");
    job->has_images = option_is_given(invocation, "images");
    if (input && scene_flag_given(invocation, ""))
        return FAIL(error, ERROR_INPUT, "with -f the files give the points; leave out --%s",
                    scene_flag_given(invocation, ""));
    if (!read_algorithm(invocation, error) || !scene_from_flags(invocation, &job->scene, error))
        return false;
    if (!option_is_given(invocation, "project") && !scene_flag_given(invocation, "projection"))
        job->scene.projection_planes = 0;
    return read_wavelength(option_text(invocation, "wavelength"), &job->wavelength_m, error) &&
           read_sampling(invocation, job, error);
}

static void record_estimate(const struct estimate *estimate, cJSON *record)
{
    const struct round *last = &estimate->rounds[estimate->round_count - 1];
    cJSON_AddNumberToObject(record, "samples", (double)last->samples);
    json_add_figure(record, "standard_error", last->standard_error);
    cJSON *rounds = cJSON_AddArrayToObject(record, "rounds");
    for (const struct round *round = estimate->rounds; round <= last; round++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddNumberToObject(item, "samples", (double)round->samples);
        json_add_figure(item, "elapsed_ms", round->elapsed_ms);
        json_add_figure(item, "standard_error", round->standard_error);
        json_add_figure(item, "measured_error", round->measured_error);
        cJSON_AddItemToArray(rounds, item);
    }
}

static void announce_step(const struct task *task, const struct propagation *step, const char *name)
{
    const struct estimate *estimate = &step->estimate;
    double tolerance = holo_tolerance(task->job.is_fast), target = step->sampling.error_target;
    fprintf(stderr, "%s: %s x %s in %.3g s; relative error %.2g at %s checked targets", name,
            text_count(step->sources).text, text_count(step->targets).text, step->elapsed_ms / 1e3,
            step->relative_error, text_count(step->checked_targets).text);
    if (estimate->is_exact) {
        fputs(step->sampling.budget || target > 0 ? "; summed in full, as sampling would not pay\n" : "\n",
              stderr);
        if (step->relative_error > tolerance)
            fprintf(stderr, "warning: %s misses %g; long distances and dark targets cost precision\n", name,
                    tolerance);
        return;
    }
    const struct round *last = &estimate->rounds[estimate->round_count - 1];
    fprintf(stderr, "; %s samples, standard error %.2g\n", text_count(last->samples).text,
            last->standard_error);
    if (target > 0 && !(last->standard_error <= target))
        fprintf(stderr, "warning: %s misses %g; allow more --samples\n", name, target);
}

static void report_step(void *context, const struct propagation *step, const char *name)
{
    struct task *task = context;
    announce_step(task, step, name);
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", "plane");
    cJSON_AddStringToObject(record, "name", name);
    cJSON_AddStringToObject(record, "variant", step->choice.point.variant->name);
    cJSON_AddStringToObject(record, "device", step->choice.device.name);
    cJSON_AddNumberToObject(record, "sources", (double)step->sources);
    cJSON_AddNumberToObject(record, "targets", (double)step->targets);
    json_add_figure(record, "elapsed_ms", step->elapsed_ms);
    json_add_figure(record, "relative_error", step->relative_error);
    cJSON_AddNumberToObject(record, "checked_targets", (double)step->checked_targets);
    if (!step->estimate.is_exact)
        record_estimate(&step->estimate, record);
    cJSON_AddItemToArray(task->records, record);
}

static bool choose(void *context, const struct values *shape, struct choice *choice, struct error *error)
{
    const struct task *task = context;
    return flags_choose(&task->invocation, &holo_workload, shape, choice, error);
}

static bool holo(const struct invocation *invocation, struct error *error)
{
    struct progress progress;
    struct task task = {.invocation = *invocation, .records = cJSON_CreateArray()};
    task.job = (struct projector_job){
        .watcher = meter_start(&progress), .choose = choose, .report = report_step, .context = &task};
    bool ok = ranks_start(error) && define(&task.invocation, &task.job, error) &&
              projector_run(&task.job, error) &&
              (!option_is_given(invocation, "json") || print_json_lines(task.records, error));
    progress_hide(&progress);
    cJSON_Delete(task.records);
    return ok;
}

static const struct option options[] = {
    {"files", "DIR", "read x0_amp.dat, x0_phase.dat, u0.dat and v0.dat there (default: generate them)", 'f'},
    {"project", NULL, "compute the projection too; with -f, at the points of w0_0.dat or w0.dat", 'F'},
    {"output", "DIR", "where results go (default: that of -f, or the current one)", 0},
    {"wavelength", "LENGTH", "in metres, or with a unit such as nm (default 650nm)", 0},
    {"images", NULL, "draw each result as a PNG too", 0},
    {"fast", NULL, "allow mixed precision, with an error under 1e-5 of the peak", 0},
    {"samples", "N", "estimate by Monte Carlo, drawing at most so many sources", 0},
    {"error", "E", "estimate by Monte Carlo, until the relative standard error is E", 'e'},
    {"plot", "FILE", "draw the estimate's error against time, as .svg or .png", 0},
    {"algorithm", "N", "the original's algorithm 1, 2 or 3", 'p'},
    {"variant", "NAME", "the step to use (default: the fastest)", 0},
    OPTIONS_OF_SCENES,
    OPTION_SET,
    OPTION_DEVICE,
    OPTION_DB,
    OPTION_SEED,
    OPTION_JSON,
    {0},
};

const struct command holo_command = {
    .name = "holo",
    .summary = "Compute a hologram's interference pattern and its projection",
    .options = options,
    .run = holo,
};
