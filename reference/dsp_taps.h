/* A filter's taps: designed, listed, or read from a file. */
#pragma once

#include "reference/dsp_block.h"
#include "reference/dsp_words.h"

struct window taps_read_window(struct words *words, enum window_kind fallback);
void taps_design(struct block *block, struct words *words, enum design_kind kind);
void taps_parse(struct block *block, struct words *words, const char *list);
void taps_load(struct block *block, struct words *words, const char *path);
