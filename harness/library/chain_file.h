/* Chains from JSON files. docs/dsp.md gives the format. */
#pragma once

#include "variants/dsp/chain.h"

/* True of a name that ends in ".json". */
bool chain_is_file(const char *name);

/* Fills an empty chain, and refuses any KEY=VALUE words. Blocks that name no device get `device_id`. */
bool chain_load(struct chain *chain, const char *path, const char *const *words, int word_count,
                const char *device_id, struct error *error);
