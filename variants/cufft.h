/* Complex FFTs by cuFFT, which is loaded at run time. */
#pragma once

#include "harness/device/device.h"

enum { CUFFT_BATCH_BITS = 31 };

/* A cuFFT plan is for one batch. Any count is a sum of these, of 2^n frames each. To begin, set the size and
 * the sign, and zero the rest. */
struct cufft_plans {
    int64_t size;
    int sign;
    struct device *device;
    bool has_plan[CUFFT_BATCH_BITS];
    int handles[CUFFT_BATCH_BITS];
};

/* NULL if cuFFT is loaded; else why not. */
const char *cufft_absence(void);

bool cufft_queue(struct cufft_plans *plans, struct device *device, int stream, const struct buffer *in,
                 const struct buffer *out, int64_t frames, struct error *error);

/* The device must still exist. */
void cufft_release(struct cufft_plans *plans);
