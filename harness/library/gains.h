/* The channeliser's gains: set from the data, divided out of sums, and judged by what they clip.
 *
 * Spectra are surveyed a fixed window at a time, counted from spectrum 0, and a stream takes its gains from
 * the first window in which it has a signal. The host does that, so gains are the same on every device. */
#pragma once

#include "harness/library/steering.h"
#include "kernels/fengine/host.h"

struct gain_setter {
    float *gains;          /* [stream][channel]; 0 until they are set */
    int64_t unset_streams; /* while there are any, the members below exist */
    struct fengine_shape window;
    struct host_fengine engine;
    uint8_t *voltages;
    float *weights;
    uint32_t *lost;
    struct steering *steering;
    struct channel_level *levels;
};

/* `given` may be NULL. After a failure, too, the caller releases it. */
bool gain_setter_start(struct gain_setter *setter, const struct steerer *steerer, const float *given,
                       struct error *error);
void gain_setter_release(struct gain_setter *setter);

/* Surveys a window, or the start of one. True if it set any gains. */
bool gain_setter_survey(struct gain_setter *setter, struct steerer *steerer, const struct backlog *backlog,
                        struct interval spectra);

/* From sums [band][channel][baseline][re, im]. */
void gains_divide_out(const struct fengine_shape *shape, const float *gains, const int64_t *sums,
                      double *visibilities);

/* Of an input: the complex values that were rounded, and those of them that clipped. */
struct clipping {
    int64_t rounded, clipped;
};

/* Says which input clips more than is usual at its bits, or returns false. */
bool gains_warn(const struct fengine_shape *shape, const struct clipping *clipping, char *text,
                size_t size_bytes);
