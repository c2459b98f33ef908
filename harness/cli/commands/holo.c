#include <inttypes.h>
#include <math.h>

#include "harness/apps/holo/pictures.h"
#include "harness/apps/holo/propagation.h"
#include "harness/base/ranks.h"
#include "harness/base/staging.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/meter.h"
#include "harness/cli/scene_flags.h"
#include "harness/workloads/holo.h"

struct task {
    struct invocation invocation; /* with --algorithm turned into --variant */
    const char *input_directory;  /* NULL for generated planes */
    struct scene scene;
    bool is_fast;
    struct sampling sampling;
    struct plane object, projector, projection;
    struct propagation to_projector, to_projection;
    const struct propagation *last;
    struct staging staging;
    cJSON *records;
};

/* "y0", or with a second index, "z0_1". */
static struct short_text stem_of(char letter, int64_t index, int64_t second_index)
{
    struct short_text stem;
    text_format(stem.text, sizeof stem.text, "%c%" PRId64, letter, index);
    if (second_index >= 0)
        text_append(stem.text, sizeof stem.text, "_%" PRId64, second_index);
    return stem;
}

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

static bool read_sampling(struct task *task, struct error *error)
{
    const struct invocation *invocation = &task->invocation;
    const char *plot = option_text(invocation, "plot");
    struct sampling *sampling = &task->sampling;
    sampling->seed = task->scene.seed;
    if (!option_integer(invocation, "samples", 2, JSON_MAX_INTEGER, &sampling->budget, error) ||
        !option_number(invocation, "error", &sampling->error_target, error))
        return false;
    if (sampling->error_target < 0)
        return FAIL(error, ERROR_INPUT, "--error is %g; give a positive share, such as 0.05",
                    sampling->error_target);
    if (plot && !sampling->budget && sampling->error_target == 0)
        return FAIL(error, ERROR_INPUT,
                    "--plot draws an estimate's error; add --samples or --error, or use --images");
    return !plot || text_ends_with(plot, ".svg") || text_ends_with(plot, ".png") ||
           FAIL(error, ERROR_INPUT, "--plot is \"%s\"; give a name that ends in .svg or .png", plot);
}

static bool define(struct task *task, struct error *error)
{
    const struct invocation *invocation = &task->invocation;
    task->input_directory = option_text(invocation, "files");
    task->is_fast = option_is_given(invocation, "fast");
    if (task->input_directory && scene_flag_given(invocation, ""))
        return FAIL(error, ERROR_INPUT, "with -f the files give the points; leave out --%s",
                    scene_flag_given(invocation, ""));
    if (!read_algorithm(&task->invocation, error) || !scene_from_flags(invocation, &task->scene, error))
        return false;
    if (!option_is_given(invocation, "project") && !scene_flag_given(invocation, "projection"))
        task->scene.projection_planes = 0;
    task->to_projector.is_backward = true;
    return read_sampling(task, error);
}

static bool load_object(struct task *task, int64_t i, struct error *error)
{
    const char *directory = task->input_directory;
    plane_release(&task->object);
    plane_release(&task->projector);
    if (!directory)
        return scene_object(&task->scene, i, &task->object, error) &&
               scene_projector(&task->scene, i, &task->projector, error);
    return plane_read_positions(&task->object, directory, "u0", error) &&
           plane_read_light(&task->object, directory, "x0", error) &&
           plane_read_positions(&task->projector, directory, "v0", error);
}

static bool load_projection(struct task *task, int64_t i, int64_t j, struct error *error)
{
    plane_release(&task->projection);
    return task->input_directory
               ? plane_read_positions(&task->projection, task->input_directory, "w0_0", error)
               : scene_projection(&task->scene, i, j, &task->projection, error);
}

/* Finds bad input before any time is spent. */
static bool check_planes(struct task *task, struct error *error)
{
    double reach = propagation_reach(task->is_fast);
    bool ok = true;
    for (int64_t i = 0; ok && i < task->scene.object_planes; i++) {
        ok = load_object(task, i, error) && planes_check(&task->object, &task->projector, reach, error);
        for (int64_t j = 0; ok && j < task->scene.projection_planes; j++)
            ok = load_projection(task, i, j, error) &&
                 planes_check(&task->projector, &task->projection, reach, error);
    }
    return ok;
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

static void record_step(struct task *task, const struct propagation *step, const char *name, int64_t sources,
                        int64_t targets)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", "plane");
    cJSON_AddStringToObject(record, "name", name);
    cJSON_AddStringToObject(record, "variant", step->choice.point.variant->name);
    cJSON_AddStringToObject(record, "device", step->choice.device.name);
    cJSON_AddNumberToObject(record, "sources", (double)sources);
    cJSON_AddNumberToObject(record, "targets", (double)targets);
    json_add_figure(record, "elapsed_ms", step->elapsed_ms);
    json_add_figure(record, "relative_error", step->relative_error);
    cJSON_AddNumberToObject(record, "checked_targets", (double)step->checked_targets);
    if (!step->estimate.is_exact)
        record_estimate(&step->estimate, record);
    cJSON_AddItemToArray(task->records, record);
}

static void announce_step(const struct task *task, const struct propagation *step, const char *name,
                          int64_t sources, int64_t targets)
{
    const struct estimate *estimate = &step->estimate;
    double tolerance = holo_tolerance(task->is_fast), target = step->sampling.error_target;
    fprintf(stderr, "%s: %s x %s in %.3g s; relative error %.2g at %s checked targets", name,
            text_count(sources).text, text_count(targets).text, step->elapsed_ms / 1e3, step->relative_error,
            text_count(step->checked_targets).text);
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

static bool save(struct task *task, const struct plane *plane, const char *light, const char *positions,
                 const char *title, struct error *error)
{
    const char *directory = task->staging.path;
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s.png", directory, light);
    return plane_write_light(plane, directory, light, error) &&
           (task->input_directory || plane_write_positions(plane, directory, positions, error)) &&
           (!title || !option_is_given(&task->invocation, "images") ||
            picture_of_plane(plane, title, path, error));
}

static bool run_step(struct task *task, struct propagation *step, const struct plane *from, struct plane *to,
                     const char *name, struct error *error)
{
    struct values shape = holo_shape_of(from->count, to->count, task->is_fast);
    if (!step->choice.point.variant &&
        !flags_choose(&task->invocation, &holo_workload, &shape, &step->choice, error))
        return false;
    struct progress progress;
    step->sampling = task->sampling;
    task->sampling.seed++; /* so that the steps' errors are independent */
    bool ok = propagate(step, from, to, meter_start(&progress), error);
    progress_hide(&progress);
    if (ok && ranks_self().rank == 0) {
        announce_step(task, step, name, from->count, to->count);
        record_step(task, step, name, from->count, to->count);
    }
    task->last = step->estimate.round_count > 0 || !task->last ? step : task->last;
    return ok;
}

static bool run_object(struct task *task, int64_t i, struct error *error)
{
    bool is_silent = ranks_self().rank > 0;
    struct short_text y = stem_of('y', i, -1);
    bool ok = load_object(task, i, error) &&
              (is_silent || task->input_directory ||
               save(task, &task->object, stem_of('x', i, -1).text, stem_of('u', i, -1).text, NULL, error)) &&
              run_step(task, &task->to_projector, &task->object, &task->projector, y.text, error) &&
              (is_silent || save(task, &task->projector, y.text, stem_of('v', i, -1).text,
                                 "Interference pattern at the projector", error));
    for (int64_t j = 0; ok && j < task->scene.projection_planes; j++) {
        struct short_text z = stem_of('z', i, j);
        ok = load_projection(task, i, j, error) &&
             run_step(task, &task->to_projection, &task->projector, &task->projection, z.text, error) &&
             (is_silent ||
              save(task, &task->projection, z.text, stem_of('w', i, j).text, "Projection", error));
    }
    return ok;
}

static bool finish(struct task *task, struct error *error)
{
    const char *plot = option_text(&task->invocation, "plot");
    char title[256];
    text_format(title, sizeof title, "Monte Carlo estimate with %s on %s",
                task->last->choice.point.variant->name, task->last->choice.device.name);
    bool ok = (!plot || picture_of_estimate(&task->last->estimate, title, plot, error)) &&
              staging_commit(&task->staging, error);
    const cJSON *record;
    cJSON_ArrayForEach (record, task->records)
        ok = ok && (!option_is_given(&task->invocation, "json") || json_print_line(stdout, record, error));
    return ok;
}

static const char *output_directory(const struct task *task)
{
    const char *output = option_text(&task->invocation, "output");
    return output ? output : task->input_directory ? task->input_directory : ".";
}

static bool holo(const struct invocation *invocation, struct error *error)
{
    struct task task = {.invocation = *invocation, .records = cJSON_CreateArray()};
    bool ok = ranks_start(error) && define(&task, error) && check_planes(&task, error);
    bool is_silent = ranks_self().rank > 0;
    ok = ok && (is_silent || staging_open(&task.staging, output_directory(&task), error));
    for (int64_t i = 0; ok && i < task.scene.object_planes; i++)
        ok = run_object(&task, i, error);
    ok = ok && (is_silent || !task.last || finish(&task, error));
    staging_discard(&task.staging);
    plane_release(&task.object);
    plane_release(&task.projector);
    plane_release(&task.projection);
    cJSON_Delete(task.records);
    return ok;
}

static const struct option options[] = {
    {"files", "DIR", "read x0_amp.dat, x0_phase.dat, u0.dat and v0.dat there (default: generate them)", 'f'},
    {"project", NULL, "compute the projection too; with -f, at the points of w0_0.dat", 'F'},
    {"output", "DIR", "where results go (default: that of -f, or the current one)", 0},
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
