/* WAV, FLAC and the other formats of libsndfile, which is loaded at run time. */
#pragma once

#include "harness/base/error.h"

struct sound;

/* `head` has been read from the descriptor already. Both are borrowed. *warning is set if a part is lost. */
struct sound *sound_open(int descriptor, const char *head, int64_t head_bytes, int64_t *channels,
                         const char **warning, struct error *error);
void sound_close(struct sound *sound);

/* Whole frames of floats from -1 to 1. Fewer than `count` values are the end. */
bool sound_read(struct sound *sound, float *values, int64_t count, int64_t *got, struct error *error);
