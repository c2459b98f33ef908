/* What compiled kernels need, and whether their launches give it. */
#pragma once

#include "harness/base/json.h"
#include "harness/plan/runner.h"

/* Adds to a record the most that any launch needs. */
void resources_add(cJSON *record, struct runner *runner);

/* Fails for a block that has too few registers; and if a user's kernel takes more arguments than it is given,
 * or one of another size, as CUDA would launch it. */
bool resources_check(struct runner *runner, struct error *error);
