/* NumPy's .npy format, version 1.0. */
#pragma once

#include <stdio.h>

#include "harness/base/common.h"

/* Writes the header of a C-ordered array; the elements follow it. `type` is NumPy's name, such as "<i8". */
void npy_write_header(FILE *file, const char *type, const int64_t *shape, int rank);
