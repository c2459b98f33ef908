/* What compiled kernels need, and whether their launches give it. */
#pragma once

#include "harness/base/json.h"
#include "harness/plan/runner.h"

/* Adds to a record the most that any launch needs. */
void resources_add(cJSON *record, struct runner *runner);

/* Fails for a block that has too few registers. */
bool resources_check_blocks(struct runner *runner, struct error *error);

/* Fails if a kernel takes more arguments than it is given, or one of another size. CUDA would launch it. */
bool resources_check_arguments(struct runner *runner, struct error *error);
