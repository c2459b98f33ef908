#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/tuning_display.h"
#include "harness/exchange/replay.h"
#include "harness/measure/fixture.h"
#include "harness/report/convergence.h"
#include "harness/run/subjects.h"
#include "harness/run/warm_start.h"
#include "harness/spec/spec.h"

static bool read_method(const struct invocation *invocation, struct method *method, struct error *error)
{
    cJSON *given = cJSON_CreateObject();
    bool ok = flags_apply_method(invocation, given, error) && method_from_json(method, given, error);
    cJSON_Delete(given);
    return ok;
}

static bool read_options(const struct invocation *invocation, struct tuning *tuning, struct error *error)
{
    int64_t seed = 1, jobs = -1;
    for (int i = 0; i < invocation->option_count; i++)
        if (text_equal(invocation->options[i].name, "budget") &&
            !budget_parse(&tuning->budget, invocation->options[i].value, error))
            return false;
    if (option_is_given(invocation, "strategy"))
        tuning->strategy = strategy_find(option_text(invocation, "strategy"), error);
    if (option_is_given(invocation, "device"))
        tuning->device_id = option_text(invocation, "device");
    bool ok = (tuning->strategy || !option_is_given(invocation, "strategy")) &&
              option_integer(invocation, "seed", 0, JSON_MAX_INTEGER, &seed, error) &&
              option_integer(invocation, "jobs", 0, 256, &jobs, error) &&
              option_seconds(invocation, "sample-seconds", &tuning->recorder.sample_seconds, error) &&
              option_seconds(invocation, "timeout", &tuning->recorder.timeout_seconds, error) &&
              read_method(invocation, &tuning->method, error) &&
              objective_find(option_text(invocation, "objective"), &tuning->objective, error) &&
              device_id_check(tuning->device_id, error) &&
              convergence_check_path(option_text(invocation, "plot"), error);
    tuning->seed = (uint64_t)seed;
    tuning->jobs = (int)jobs;
    return ok;
}

/* A spec or a recording brings its own variant and shape, and --set only narrows its space. */
static bool narrow(const struct invocation *invocation, struct space *space, struct error *error)
{
    for (int i = 0; i < invocation->option_count; i++) {
        const struct given_option *option = &invocation->options[i];
        char name[VALUE_NAME_BYTES];
        bool is_size = space && text_starts_with(option->name, "size_");
        if ((option->is_dimension && !is_size) || text_equal(option->name, "variant") ||
            text_equal(option->name, "workload") || text_equal(option->name, "pattern") ||
            (!space && text_equal(option->name, "set")))
            return FAIL(error, ERROR_INPUT, "--%s does not apply to a %s; leave it out", option->name,
                        space ? "spec" : "replay");
        if (!text_equal(option->name, "set"))
            continue;
        const char *equals = strchr(option->value, '=');
        if (!equals)
            return FAIL(error, ERROR_INPUT, "--set is \"%s\"; write it as NAME=VALUE", option->value);
        text_format(name, sizeof name, "%.*s", (int)(equals - option->value), option->value);
        if (!space_restrict(space, name, equals + 1, error))
            return false;
    }
    return true;
}

static bool print_space(const struct invocation *invocation, const struct space *space, struct error *error)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "space");
    cJSON_AddNumberToObject(line, "points", (double)space->count);
    cJSON *counts = cJSON_AddObjectToObject(line, "values");
    for (int p = 0; p < space->parameter_count; p++)
        cJSON_AddNumberToObject(counts, space->parameters[p].name, space->parameters[p].count);
    bool ok = true;
    if (option_is_given(invocation, "json"))
        ok = json_print_line(stdout, line, error);
    else
        printf("%" PRId64 " points\n", space->count);
    cJSON_Delete(line);
    return ok;
}

/* Without a budget every point is measured whatever the order, and the plain one compiles ahead best. */
static const struct strategy *strategy_of(const struct tuning *tuning)
{
    return tuning->strategy                 ? tuning->strategy
           : budget_is_set(&tuning->budget) ? &model_strategy
                                            : &exhaustive_strategy;
}

/* Takes the definition, and adds to it what else decides whether a run may resume. */
static bool search(const struct invocation *invocation, struct tuning tuning, cJSON *definition,
                   struct error *error)
{
    static const char *const deciding[] = {
        "strategy",       "budget",  "objective", "warm-start", "energy", "seed",   "timeout", "set",
        "sample-seconds", "samples", "warm-up",   "cache",      "size_x", "size_y", "size_z",  "profile"};
    cJSON *given = cJSON_AddArrayToObject(definition, "search");
    for (size_t d = 0; d < COUNT_OF(deciding); d++)
        for (int i = 0; i < invocation->option_count; i++)
            if (text_equal(invocation->options[i].name, deciding[d]))
                cJSON_AddItemToArray(
                    given,
                    cJSON_CreateStringArray((const char *[]){deciding[d], invocation->options[i].value}, 2));
    tuning.recorder.definition = definition;
    ((struct tuning_display *)tuning.recorder.context)->objective = tuning.objective;
    tuning.strategy = strategy_of(&tuning);
    cJSON *results = tuning_run(&tuning, error);
    bool ok =
        results && (ranks_self().rank > 0 || tuning_display_finish(tuning.recorder.context, results, error));
    cJSON_Delete(results);
    cJSON_Delete(definition);
    return ok;
}

static bool check_language(const struct spec *spec, const char *device_id, struct error *error)
{
    struct device_info device;
    char id[32];
    if (spec->variant.backends == (BACKEND_CUDA | BACKEND_OPENCL))
        return !text_equal(device_id, "cpu") ||
               FAIL(error, ERROR_INPUT, "the kernel of %s cannot run on cpu; use --device opencl:N",
                    spec->path);
    const char *language = backend_name(spec->variant.backends);
    bool is_host = spec->variant.backends == BACKEND_CPU;
    text_format(id, sizeof id, is_host ? "%s" : "%s:0", language);
    if (text_equal(device_id, "auto"))
        return device_find(id, 0, &device, error);
    return text_starts_with(device_id, language) ||
           FAIL(error, ERROR_INPUT, "the kernel of %s cannot run on %s; use --device %s%s", spec->path,
                device_id, language, is_host ? "" : ":N");
}

static bool search_spec(const struct invocation *invocation, struct tuning tuning, struct spec *spec,
                        struct error *error)
{
    struct subject subject = {.spec = spec, .seed = tuning.seed, .variants = {1, {&spec->variant}}};
    if (spec->space.count == 0)
        return FAIL(error, ERROR_INPUT, "%s: no point meets the conditions; loosen them", spec->path);
    if (!spec_read_files(spec, error) || !spec_check(spec, &spec->shape, error) ||
        !check_language(spec, tuning.device_id, error))
        return false;
    if (!spec_is_verified(spec) && ranks_self().rank == 0)
        text_printf(stderr, "warning: %s has no reference, so its points are logged as unverified\n",
                    spec->path);
    subject_apply(&subject, &tuning);
    cJSON *definition = cJSON_CreateObject();
    cJSON_AddStringToObject(definition, "spec", spec->variant.file);
    cJSON_AddStringToObject(definition, "data", spec->data_hash.text);
    return search(invocation, tuning, definition, error);
}

static bool tune_spec(const struct invocation *invocation, struct tuning tuning, struct error *error)
{
    struct spec *spec = spec_load(invocation->operands[0], error);
    struct values sizes;
    bool ok = spec && flags_shape(invocation, &sizes, error);
    for (int i = 0; ok && i < sizes.count; i++)
        values_set(&spec->shape, sizes.items[i].name, sizes.items[i].number);
    ok = ok && subject_read_search(spec, &tuning, error) && subject_check_objective(spec, &tuning, error) &&
         spec_enumerate(spec, error) && narrow(invocation, &spec->space, error) &&
         spec_check(spec, &spec->shape, error) &&
         (option_is_given(invocation, "dry-run") ? print_space(invocation, &spec->space, error)
                                                 : search_spec(invocation, tuning, spec, error));
    spec_destroy(spec);
    return ok;
}

static bool tune_variant(const struct invocation *invocation, struct tuning tuning, struct error *error)
{
    struct subject subject = {0};
    struct experiment *experiment =
        flags_experiment(invocation, invocation->operand_count ? invocation->operands[0] : NULL, error);
    bool ok = experiment && subject_from_experiment(&subject, experiment, error) &&
              subject_check_objective(spec_of(experiment->variants.items[0]), &tuning, error);
    if (ok && option_is_given(invocation, "dry-run")) {
        ok = print_space(invocation, experiment_space(subject.experiment, 0), error);
    } else if (ok) {
        subject_apply(&subject, &tuning);
        ok = fixture_check_size(experiment->workload, experiment->shapes, error) &&
             search(invocation, tuning, cJSON_Duplicate(experiment->definition, true), error);
    }
    experiment_destroy(subject.experiment);
    experiment_destroy(experiment);
    return ok;
}

static bool search_recording(const struct replay *replay, const struct tuning *tuning, struct error *error)
{
    struct tuning_display *display = tuning->recorder.context;
    struct search *search = search_create(&replay->space, strategy_of(tuning), tuning->seed, error);
    display->is_replay = true;
    bool ok =
        search &&
        (!tuning->starts_warm || warm_start(search, tuning->recorder.db_path, replay->all->child, error)) &&
        replay_search(replay, search, &tuning->budget, tuning_display_show, display, error) &&
        tuning_display_finish(display, NULL, error) &&
        (isfinite(replay->best_ms) ||
         FAIL(error, ERROR_INPUT, "no recorded point has a time; replay another file"));
    if (ok && !display->is_json)
        printf("Score: %.3f (the best of all %" PRId64 " points takes %.4g ms)\n",
               replay->best_ms / search->best.cost, replay->space.count, replay->best_ms);
    search_destroy(search);
    return ok;
}

static bool tune_recording(const struct invocation *invocation, struct tuning tuning, struct error *error)
{
    struct replay replay = {0};
    bool ok =
        (tuning.objective.kind == OBJECTIVE_TIME ||
         FAIL(error, ERROR_INPUT, "a replay's objective is the recorded time; leave out --objective")) &&
        narrow(invocation, NULL, error) && replay_load(&replay, option_text(invocation, "replay"), error) &&
        (option_is_given(invocation, "dry-run") ? print_space(invocation, &replay.space, error)
                                                : search_recording(&replay, &tuning, error));
    replay_release(&replay);
    return ok;
}

/* A pipe is left for its one reader. */
static bool is_ladder(const char *path)
{
    struct stat status;
    struct json_file file = {0};
    struct error said_later;
    bool has_steps = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                     json_file_load(&file, path, &said_later) && steps_are_in(file.root);
    json_file_destroy(&file);
    return has_steps;
}

static bool tune(const struct invocation *invocation, struct error *error)
{
    bool is_replay = option_is_given(invocation, "replay"), is_spec = invocation->operand_count > 0;
    if (is_replay ? is_spec : !is_spec && !option_is_given(invocation, "variant"))
        return FAIL(error, ERROR_INPUT,
                    "say what to tune: give one of SPEC.json, --variant NAME and --replay FILE");
    if (!ranks_start(error))
        return false;
    if (ranks_self().rank > 0 && (is_replay || option_is_given(invocation, "dry-run")))
        return true;
    struct tuning_display display = {.is_json = option_is_given(invocation, "json"),
                                     .plot_path = option_text(invocation, "plot")};
    cJSON *command = invocation_to_json(invocation);
    struct tuning tuning = {.recorder = {.db_path = option_text(invocation, "db"),
                                         .command = command,
                                         .is_fresh = option_is_given(invocation, "fresh"),
                                         .labels = flags_labels(invocation),
                                         .listener = tuning_display_show,
                                         .context = &display,
                                         .sample_seconds = 0.1,
                                         .timeout_seconds = 120},
                            .device_id = "auto",
                            .is_search = true,
                            .starts_warm = option_is_given(invocation, "warm-start"),
                            .measures_energy = option_is_given(invocation, "energy"),
                            .announce = tuning_display_announce};
    bool ok = read_options(invocation, &tuning, error);
    ok = ok && (is_replay                                        ? tune_recording
                : is_spec && !is_ladder(invocation->operands[0]) ? tune_spec
                                                                 : tune_variant)(invocation, tuning, error);
    tuning_display_release(&display);
    cJSON_Delete(command);
    return ok;
}

static const struct option options[] = {
    {"variant", "NAME", "tune this built-in variant, or step of a ladder", 0},
    {"replay", "FILE", "search a Kernel Tuner cache or a T4 file, and log nothing", 0},
    {"strategy", "NAME", "model (the default with a budget), exhaustive, random, genetic or local", 0},
    {"budget", "LIMIT", "a count (50), a fraction (10%) or a time (30s, 5m, 2h); default: every point", 0},
    {"objective", "NAME", OBJECTIVE_HELP, 0},
    {"energy", NULL, "log each point's energy too, which takes 0.6 s", 0},
    {"warm-start", NULL, "begin with the log's best points for other shapes and devices", 0},
    OPTION_SET,
    {"jobs", "N", "processes that compile ahead (default: one a core)", 'j'},
    {"plot", "FILE", "draw the convergence, as .svg or .png", 0},
    {"dry-run", NULL, "check the spec and count its points, and run nothing", 0},
    OPTION_WORKLOAD,
    OPTIONS_OF_RUNS,
    OPTION_DB,
    OPTION_JSON,
    {0},
};

const struct command tune_command = {
    .name = "tune",
    .summary = "Search for the best parameters of your kernel, a built-in variant or a recorded space",
    .operands = "[SPEC.json | LADDER.json]",
    .max_operands = 1,
    .options = options,
    .takes_shape = true,
    .run = tune,
};
