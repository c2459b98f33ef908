#include "harness/apps/holo/projector.h"

#include <inttypes.h>
#include <unistd.h>

#include "harness/apps/holo/pictures.h"
#include "harness/base/files.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/print/gnuplot.h"
#include "harness/workloads/holo.h"

struct task {
    struct projector_job job;
    struct plane object, projector, projection;
    struct propagation to_projector, to_projection;
    const struct propagation *last;
    const char *projection_stem;
    struct output_set outputs;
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

static bool load_object(struct task *task, int64_t i, struct error *error)
{
    const char *directory = task->job.input_directory;
    plane_release(&task->object);
    plane_release(&task->projector);
    if (!directory)
        return scene_object(&task->job.scene, i, &task->object, error) &&
               scene_projector(&task->job.scene, i, &task->projector, error);
    return plane_read_positions(&task->object, directory, "u0", error) &&
           plane_read_light(&task->object, directory, "x0", error) &&
           plane_read_positions(&task->projector, directory, "v0", error);
}

/* The original's README says w0_0.dat; its program and its MATLAB script say w0.dat. */
static const char *find_projection_stem(const struct projector_job *job)
{
    char documented[PATH_MAX], scripted[PATH_MAX];
    if (!job->input_directory || job->scene.projection_planes == 0)
        return NULL;
    text_format(documented, sizeof documented, "%s/w0_0.dat", job->input_directory);
    text_format(scripted, sizeof scripted, "%s/w0.dat", job->input_directory);
    if (access(scripted, F_OK) != 0)
        return "w0_0";
    if (access(documented, F_OK) != 0)
        return "w0";
    if (ranks_self().rank == 0)
        fprintf(stderr, "warning: %s is ignored, as w0_0.dat is there; remove that to use it\n",
                text_shown(scripted).text);
    return "w0_0";
}

static bool load_projection(struct task *task, int64_t i, int64_t j, struct error *error)
{
    plane_release(&task->projection);
    return task->job.input_directory ? plane_read_positions(&task->projection, task->job.input_directory,
                                                            task->projection_stem, error)
                                     : scene_projection(&task->job.scene, i, j, &task->projection, error);
}

/* Finds bad input before any time is spent. */
static bool check_planes(struct task *task, struct error *error)
{
    double reach = propagation_reach(task->job.is_fast, task->job.wavelength_m);
    bool ok = true;
    for (int64_t i = 0; ok && i < task->job.scene.object_planes; i++) {
        ok = load_object(task, i, error) &&
             planes_check(&task->object, &task->projector, reach, task->job.is_fast, error);
        for (int64_t j = 0; ok && j < task->job.scene.projection_planes; j++)
            ok = load_projection(task, i, j, error) &&
                 planes_check(&task->projector, &task->projection, reach, task->job.is_fast, error);
    }
    return ok;
}

static bool save(struct task *task, const struct plane *plane, const char *light, const char *positions,
                 const char *title, struct error *error)
{
    const char *directory = task->job.output_directory;
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s.png", directory, light);
    return ranks_self().rank > 0 ||
           (plane_write(plane, &task->outputs, directory, light, task->job.input_directory ? NULL : positions,
                        error) &&
            (!title || !task->job.has_images ||
             (output_set_add(&task->outputs, path, error) && picture_of_plane(plane, title, path, error))));
}

static bool run_step(struct task *task, struct propagation *step, const struct plane *from, struct plane *to,
                     const char *name, struct error *error)
{
    struct projector_job *job = &task->job;
    struct values shape = holo_shape_of(from->count, to->count, job->is_fast);
    if (!step->choice.point.variant && !job->choose(job->context, &shape, &step->choice, error))
        return false;
    step->sampling = job->sampling;
    step->wavelength_m = job->wavelength_m;
    job->sampling.seed++; /* so that the steps' errors are independent */
    watcher_notify(job->watcher, 0);
    bool ok = propagate(step, from, to, job->watcher, error);
    watcher_notify(job->watcher, 1);
    if (ok && ranks_self().rank == 0)
        job->report(job->context, step, name);
    task->last = step->estimate.round_count > 0 || !task->last ? step : task->last;
    return ok;
}

static bool run_object(struct task *task, int64_t i, struct error *error)
{
    struct short_text y = stem_of('y', i, -1);
    bool ok = load_object(task, i, error) &&
              (task->job.input_directory ||
               save(task, &task->object, stem_of('x', i, -1).text, stem_of('u', i, -1).text, NULL, error)) &&
              run_step(task, &task->to_projector, &task->object, &task->projector, y.text, error) &&
              save(task, &task->projector, y.text, stem_of('v', i, -1).text,
                   "Interference pattern at the projector", error);
    for (int64_t j = 0; ok && j < task->job.scene.projection_planes; j++) {
        struct short_text z = stem_of('z', i, j);
        ok = load_projection(task, i, j, error) &&
             run_step(task, &task->to_projection, &task->projector, &task->projection, z.text, error) &&
             save(task, &task->projection, z.text, stem_of('w', i, j).text, "Projection", error);
    }
    return ok;
}

static bool draw_estimate(const struct propagation *step, const char *path, struct error *error)
{
    char title[256];
    text_format(title, sizeof title, "Monte Carlo estimate with %s on %s", step->choice.point.variant->name,
                step->choice.device.name);
    return picture_of_estimate(&step->estimate, title, path, error);
}

bool projector_run(const struct projector_job *job, struct error *error)
{
    struct task task = {
        .job = *job, .to_projector.is_backward = true, .projection_stem = find_projection_stem(job)};
    bool is_silent = ranks_self().rank > 0;
    bool ok = check_planes(&task, error) && (is_silent || directory_make(job->output_directory, error)) &&
              figure_check_path(job->plot_path, error);
    for (int64_t i = 0; ok && i < job->scene.object_planes; i++)
        ok = run_object(&task, i, error);
    ok = ok &&
         (is_silent || !task.last || !job->plot_path || draw_estimate(task.last, job->plot_path, error)) &&
         output_set_commit(&task.outputs, error);
    output_set_discard(&task.outputs);
    plane_release(&task.object);
    plane_release(&task.projector);
    plane_release(&task.projection);
    return ok;
}
