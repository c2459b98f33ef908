/* Results by their resident time. The data of a host variant or a user's kernel is resident already, so its
 * one time serves as both. */
#pragma once

#include "harness/store/results.h"

bool result_is_on_host(const struct result *result);
bool result_has_one_time(const struct result *result);

/* NAN for a result without one. */
double resident_ms(const struct result *result);
double resident_rate(const struct result *result);
double resident_share(const struct result *result);
const char *resident_bound(const struct result *result);

/* Of the results with the same variant, device and shape as result `first`, which is_best: the one with the
 * least resident time, or NULL. */
const struct result *resident_best(const struct results *results, size_t first);

/* A workload scales with its first dimension, unless that is its length. */
const char *scaling_dimension(const struct workload *workload);

/* True for a result that shows how a device scales around `shape`: it differs only in the scaling dimension
 * and the length, and no such result of its device and value is longer. */
bool scaling_includes(const struct results *results, const struct result *result, const struct values *shape);
