/* Sorts that count every digit once, and then read and write the keys once a pass. */
#pragma once

#include "variants/sort/digits.h"

extern const struct parameter onesweep_window, onesweep_index_bits;

#define ONESWEEP_PARAMETERS                                                                                \
    PARAMETERS(&digits_block_size, &digits_items, &digits_padding, &onesweep_window, &onesweep_index_bits, \
               LOOK_BACK_PARAMETERS)

/* `path` is a kernel file with the entry sort_digit. */
void onesweep_describe(struct plan *plan, const char *path);
