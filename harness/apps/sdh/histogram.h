/* The distance histogram of a user's points. */
#pragma once

#include "harness/apps/sdh/points.h"
#include "harness/base/slices.h"
#include "harness/library/choose.h"
#include "reference/sdh.h"

struct histogram {
    /* The caller sets these, and after histogram_define the choice for the shape. */
    struct points points;
    bool is_rdf, is_checked;
    struct choice choice;

    struct sdh_input *inputs; /* one for each frame, all with the same width and buckets */
    double width;
    struct values shape; /* of the largest frame */
    int64_t shown_buckets;
    int64_t rdf_buckets;        /* those within every frame's shortest side, or half of it if periodic */
    int64_t *counts, *expected; /* the latter is the reference's, if it is checked */
    double elapsed_ms;
};

/* The classic points have the classic program's number of buckets. */
bool histogram_define(struct histogram *histogram, double width, bool is_classic, struct error *error);

/* The frames add up. The ranks take equal numbers of pairs, and each gets the whole result. */
bool histogram_count(struct histogram *histogram, struct watcher watcher, struct error *error);
bool histogram_check(const struct histogram *histogram, struct error *error);

/* g(r): a bucket's count over that expected of uniform points in the same boxes, edges allowed for. */
double histogram_rdf(const struct histogram *histogram, int64_t bucket);
bool histogram_draw(const struct histogram *histogram, const char *path, struct error *error);
void histogram_release(struct histogram *histogram);
