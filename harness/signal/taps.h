/* A filter's taps as people have them: typed, saved as text, or in any file of samples. */
#pragma once

#include "harness/base/error.h"

/* What the user has said of them. */
enum taps_kind { TAPS_UNSAID = -1, TAPS_REAL, TAPS_COMPLEX };

/* It starts zeroed. The caller frees `values`, also after a failure. */
struct taps {
    float (*values)[2];
    int64_t count;
    bool is_complex;
    char warning[512];
};

/* Numbers such as 0.5 or 1+2j. If they are said to be complex and none has a j, they are pairs. */
bool taps_read_text(struct taps *taps, const char *text, enum taps_kind kind, struct error *error);

/* Of a file with more than `most`, it gives at least one more. */
bool taps_read_file(struct taps *taps, const char *path, enum taps_kind kind, int64_t most,
                    struct error *error);
