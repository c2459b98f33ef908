/* What changed between two sets of sources, each an object of texts keyed by path. */
#pragma once

#include "harness/base/json.h"

/* A unified diff, which the caller frees; empty if nothing changed. A file that only `after` has is set
 * against the most similar one that only `before` has, since a step's kernel is usually its parent's under a
 * new name. */
char *source_diff(const cJSON *before, const cJSON *after, struct error *error);
