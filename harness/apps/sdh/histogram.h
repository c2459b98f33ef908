/* The distance histogram of a user's points. */
#pragma once

#include "harness/base/slices.h"
#include "harness/library/choose.h"
#include "reference/sdh.h"

/* Counts all pairs with the chosen variant or, for NULL, with the reference on all threads. The ranks take
 * equal numbers of pairs, and each gets the whole result. */
bool histogram_count(const struct sdh_input *input, const struct choice *choice, struct watcher watcher,
                     int64_t *counts, struct error *error);

/* How many buckets lie within the box's shortest side, or half of it if periodic. g(r) is defined for those.
 */
int64_t histogram_rdf_buckets(const struct sdh_input *input);

/* g(r): a bucket's count over that expected of uniform points in the same box, edges allowed for. */
double histogram_rdf(const struct sdh_input *input, const int64_t *counts, int64_t bucket);
