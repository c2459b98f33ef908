/* The latest voltages of a stream, in a ring for each row, and which of them are lost. Samples before 0 are.
 */
#pragma once

#include "harness/base/error.h"

/* Samples of one row, which begin at a whole byte of it. Any multiple of 8 samples does. */
struct voltages {
    int64_t row, first_sample, samples;
    const void *data;
};

struct interval {
    int64_t first, end;
};

/* In order. No window fits between two of them. */
struct losses {
    size_t count;
    struct interval *items;
};

/* To begin, set the first group of members and call backlog_start, which also begins again. */
struct backlog {
    int64_t rows;
    const int64_t *source_rows; /* the caller's number for each row, rising */
    int64_t sample_bits;        /* of a row */
    bool is_float;              /* then what is not finite is lost */
    int64_t window;             /* the samples that make a spectrum */
    int64_t capacity;           /* of a ring, in samples: a multiple of 8 */
    uint8_t *rings;             /* borrowed */

    int64_t end;      /* of the samples that are given or lost */
    int64_t held_end; /* of those in the rings */
    struct losses *losses;

    /* The samples from lent_first on, while they are still in the caller's memory. */
    const uint8_t *lent;
    int64_t lent_first, lent_stride_bytes;
};

bool backlog_start(struct backlog *backlog, struct error *error);
void backlog_release(struct backlog *backlog);

static inline int64_t backlog_bytes(const struct backlog *backlog, int64_t samples)
{
    return divide_up(samples * backlog->sample_bits, 8);
}

/* These go on from backlog->end up to `end`. */
bool backlog_lose(struct backlog *backlog, int64_t end, struct error *error);
bool backlog_put(struct backlog *backlog, int64_t end, const struct voltages *pieces, size_t piece_count,
                 struct error *error);

/* Takes the next samples of every row where they lie, until backlog_keep copies what the rings have room for,
 * from `first_sample` on. */
bool backlog_borrow(struct backlog *backlog, const void *data, int64_t row_stride_bytes, int64_t samples,
                    struct error *error);
void backlog_keep(struct backlog *backlog, int64_t first_sample);

/* Forgets the losses before a sample. */
void backlog_forget(struct backlog *backlog, int64_t first_sample);

/* Bit s is set if the window from first_sample + s * hop on touches a loss, for each s under 32. */
uint32_t backlog_lost_windows(const struct backlog *backlog, int64_t row, int64_t first_sample, int64_t hop);

/* Some bytes of a row, and how far they are from those of an origin. */
struct stretch {
    const uint8_t *data;
    int64_t offset, size_bytes;
};
enum { STRETCHES_MAX = 3 };

/* Finds what there is of some samples, which begin at a multiple of 8 as the origin does. It gives the count.
 */
int backlog_find(const struct backlog *backlog, int64_t row, int64_t origin, struct interval samples,
                 struct stretch stretches[STRETCHES_MAX]);
