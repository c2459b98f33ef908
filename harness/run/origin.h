/* Where a variant's sources come from: this build, the checkout, or a user's folder. */
#pragma once

#include "harness/base/checkout.h"
#include "harness/catalog/variant.h"

/* Fails if what would run is not what is in the files. */
bool origin_check(const struct variant_list *variants, struct error *error);

/* The commit of the repository that its kernel is in. */
struct commit origin_commit(const struct variant *variant);

/* Adds "git_commit" and "git_dirty". */
void commit_to_json(const struct commit *commit, cJSON *record);

/* For users' kernels, adds to a run's record what it takes to find their files again: "directory", which its
 * paths start from, and "specs", a list with each one's "variant", "path" and "data" (a hash for each data
 * file). It adds "harness_commit" too. */
void origin_describe(const struct variant *variant, cJSON *run);
