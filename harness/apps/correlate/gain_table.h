/* The channeliser's gains, as a user gives them. */
#pragma once

#include "harness/recording/selection.h"

/* `text` is one number, or a .npy file of floats of shape (inputs, channels). The result, which the caller
 * frees, is [input][channel] for a part of the channels. */
float *gain_table_read(const char *text, int64_t inputs, int64_t channels, struct range part,
                       struct error *error);
