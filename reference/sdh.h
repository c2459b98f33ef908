/* The spatial distance histogram: each pair i < j adds one to bucket trunc(distance / width), in double. */
#pragma once

#include "harness/base/common.h"
#include "kernels/sdh/frame.h"

struct sdh_input {
    const double *points; /* [size][3], inside the frame's box */
    int64_t size;
    int64_t buckets; /* at least sdh_buckets_needed */
    bool is_periodic;
    struct sdh_frame frame;
};

/* A frame for all pairs. With a box (three periods; else NULL) it wraps the points into that. */
struct sdh_frame sdh_frame_of(double *points, int64_t size, double width, const double *box);

/* As many as cover the largest distance that the frame allows. */
double sdh_buckets_needed(const struct sdh_frame *frame, bool is_periodic);

void sdh_reference(const struct sdh_input *input, int64_t *counts);

/* Gives the buckets of point i with `count` points from `first`, or input->buckets where it is not sure. */
typedef void sdh_guess(const struct sdh_input *input, const void *context, int64_t i, int64_t first,
                       int count, uint32_t *buckets);

/* On all threads. The reference's formula settles what `guess` does not, or everything if that is NULL.
 * False if memory runs out. */
bool sdh_count_threaded(const struct sdh_input *input, sdh_guess *guess, const void *context,
                        int64_t *counts);
