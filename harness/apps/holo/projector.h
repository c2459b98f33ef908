/* The whole of `harness holo`: each object, to its projector, to each projection, into files. */
#pragma once

#include "harness/apps/holo/propagation.h"
#include "harness/apps/holo/scene.h"

struct projector_job {
    const char *input_directory; /* NULL for generated planes */
    const char *output_directory, *plot_path;
    struct scene scene;
    struct sampling sampling;
    double wavelength_m;
    bool is_fast, has_images;

    struct watcher watcher;
    bool (*choose)(void *context, const struct values *shape, struct choice *choice, struct error *error);
    void (*report)(void *context, const struct propagation *step, const char *name); /* on rank 0 */
    void *context;
};

bool projector_run(const struct projector_job *job, struct error *error);
