/* One thread's job: the visibilities of a region, over a run of spectra. */
#pragma once

#include "kernels/xengine/host/layout.h"

struct host_task {
    struct host_region region;
    const uint8_t *input;
    struct xengine_strides strides;
    int64_t spectra;
    int64_t readable_bytes; /* from `input` on, which may be more than the task's own */
    int64_t *output;        /* a whole result, of which it writes its region */
    bool adds;              /* to what is there */
};

/* A multiple of a line. */
int64_t host_task_scratch_bytes(const struct host_layout *layout);

/* The scratch memory is aligned to a line. */
void host_task_run(const struct host_layout *layout, const struct host_task *task, uint8_t *scratch);
