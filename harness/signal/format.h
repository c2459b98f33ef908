/* How a file stores its samples, and turning them into floats. */
#pragma once

#include "harness/base/text.h"

struct signal_format {
    char kind; /* 'f', 'i' or 'u' */
    int bytes; /* of a real sample, or of one part of a complex one */
    bool is_complex, is_big_endian;
    bool keeps_integers; /* else their range becomes -1 to 1 */
};

/* Where a file's samples lie. Its channels take turns. */
enum { SIGNAL_CHANNELS_MAX = 1 << 16, SIGNAL_TO_END = -1 };
struct signal_layout {
    struct signal_format format;
    int64_t channels, start_bytes, data_bytes;
};

/* Takes the names of SigMF (ci16_le), of files' endings (cs16) and of NumPy (int16). */
bool signal_format_parse(const char *name, struct signal_format *format);

/* As an ending: "cs16", "f32". */
struct short_text signal_format_name(struct signal_format format);

/* Converts `count` values that lie `from_step` apart into floats `to_step` apart. It may change its input. */
void signal_convert(struct signal_format format, void *from, int64_t from_step, float *to, int64_t to_step,
                    int64_t count);
