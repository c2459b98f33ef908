/* The F-engine on the host. A thread takes a run of spectra of one stream through the filter, FFTW and
 * rounding while they are in its cache. Real input is transformed as half as many complex points. */
#pragma once

#include "kernels/host_fft.h"
#include "reference/fengine.h"

struct host_fengine {
    struct fengine_shape shape;
    int threads;
    int64_t run_spectra;  /* it divides a segment */
    int64_t frame_points; /* from one filtered frame to the next */
    struct host_fft *fft;
    float *weights;       /* [tile][tap][part] */
    float *twiddles;      /* [re, im][channel] */
    float levels[256][8]; /* the parts of each byte, up to 8 bits */
    float *spaces;        /* of each thread */
};

/* The last run of a stream may be short. */
struct host_run {
    int64_t stream, first_spectrum, spectra;
};

struct host_output {
    uint8_t *samples;
    uint32_t *clipped; /* [input], which is added to */
};

/* After a failure, too, the caller releases it. */
bool host_fengine_start(struct host_fengine *engine, const struct fengine_shape *shape, int threads,
                        struct error *error);
void host_fengine_release(struct host_fengine *engine);

void host_fengine_run(struct host_fengine *engine, const struct fengine_input *input,
                      struct host_output output);

/* Of one channel, over the spectra that are not lost. */
struct channel_level {
    double power; /* the sum of |X|^2 */
    double peak;  /* the greatest */
};

/* Sets levels[stream][channel] for the streams whose first gain is 0. */
void host_fengine_survey(struct host_fengine *engine, const struct fengine_input *input,
                         struct channel_level *levels);

/* The steps of host_fengine_run, for a baseline to time apart. Those of a run are for the calling OpenMP
 * thread. */
void host_fengine_begin(struct host_fengine *engine, const struct fengine_input *input);
int64_t host_fengine_run_count(const struct host_fengine *engine);
struct host_run host_fengine_run_at(const struct host_fengine *engine, int64_t index);
void host_fengine_filter(const struct host_fengine *engine, const struct fengine_input *input,
                         struct host_run run, cf *frames);

enum frames_state {
    FRAMES_FILTERED,
    FRAMES_HALVED, /* real input, transformed as half as many complex points */
    FRAMES_BINS,
};

/* Does whatever is left. */
void host_fengine_round(const struct host_fengine *engine, const struct fengine_input *input,
                        struct host_run run, cf *frames, enum frames_state state, struct host_output output);
