/* A filter's taps: designed, listed, or read from a file. */
#pragma once

#include "harness/signal/taps.h"
#include "reference/dsp_block.h"
#include "reference/dsp_words.h"

struct window taps_read_window(struct words *words, enum window_kind fallback);
void taps_design(struct block *block, struct words *words, enum design_kind kind);

/* From the file, or if that is NULL from the list. */
void taps_take(struct block *block, struct words *words, enum taps_kind kind, const char *path,
               const char *list);
