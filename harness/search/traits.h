/* The features by which a surrogate compares points. They come from the parameters' values alone. */
#pragma once

#include "harness/search/surrogate.h"
#include "harness/space/space.h"

/* What a feature says of a value: where it lies in its range, which one it is, and whether it is a whole
 * number other than a power of two, since hardware comes in those. */
enum aspect { ASPECT_SIZE, ASPECT_IDENTITY, ASPECT_ODDNESS };

/* Starts zeroed. */
struct traits {
    int count;
    struct trait {
        int parameter;
        enum aspect aspect;
    } items[FEATURES_MAX];
    bool is_factor[VALUES_MAX]; /* of each parameter: its values are numbers from 1 up */
    bool is_count[VALUES_MAX];  /* a factor that does not only double, such as a count of unrolled steps */
    double usual_bulk;
};

/* Chooses them for a space of two points or more, and declares them to the surrogate. */
void traits_choose(struct traits *traits, const struct space *space, struct surrogate *surrogate);

/* Fills the surrogate's input for a point, and returns how many of its values are odd in that sense. */
int traits_describe(const struct traits *traits, const struct space *space, int64_t point,
                    float input[FEATURES_MAX]);

/* A guess at how long a point takes to compile, where 1 is usual: code grows with each count. Measured times
 * would be better, but would make a search depend on the machine's load. */
double traits_bulk(const struct traits *traits, const struct space *space, int64_t point);

/* The sum of the factors, each from 0 at its least to 1 at its greatest. */
double traits_extent(const struct traits *traits, const struct space *space, int64_t point);
