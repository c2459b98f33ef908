/* Adds one result to the sums so far, for a variant that can only overwrite its output. */
#pragma once

#include "harness/device/device.h"
#include "reference/xengine.h"

/* To begin, set the device and the shape, and zero the rest. */
struct adder {
    struct device *device;
    struct xengine_shape shape;
    struct kernel *kernel;
    struct buffer result; /* for the variant to write */
};

/* Compiles and allocates, unless it has already. */
bool adder_prepare(struct adder *adder, struct error *error);
void adder_release(struct adder *adder);

/* On stream 0. */
void adder_queue(const struct adder *adder, const struct buffer *sums);
