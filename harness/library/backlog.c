#include "harness/library/backlog.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOWS = 32, THREAD_BYTES = 1 << 18 };
static const int64_t LONG_AGO = INT64_MIN / 4;

/* It begins no earlier than the row's latest loss. */
static bool add_loss(struct backlog *backlog, int64_t row, struct interval loss, struct error *error)
{
    struct losses *losses = &backlog->losses[row];
    struct interval *latest = losses->count ? &losses->items[losses->count - 1] : NULL;
    if (loss.first >= loss.end)
        return true;
    if (latest && loss.first - latest->end < backlog->window) {
        latest->end = max_i64(latest->end, loss.end);
        return true;
    }
    if (!grow(&losses->items, losses->count, sizeof loss, error))
        return false;
    losses->items[losses->count++] = loss;
    return true;
}

bool backlog_start(struct backlog *backlog, struct error *error)
{
    backlog_release(backlog);
    backlog->losses = allocate((size_t)backlog->rows, sizeof *backlog->losses, error);
    backlog->end = LONG_AGO;
    backlog->held_end = 0;
    return backlog->losses && backlog_lose(backlog, 0, error);
}

void backlog_release(struct backlog *backlog)
{
    for (int64_t row = 0; backlog->losses && row < backlog->rows; row++)
        free(backlog->losses[row].items);
    free(backlog->losses);
}

bool backlog_lose(struct backlog *backlog, int64_t end, struct error *error)
{
    for (int64_t row = 0; row < backlog->rows; row++)
        if (!add_loss(backlog, row, (struct interval){backlog->end, end}, error))
            return false;
    backlog->end = end;
    return true;
}

static bool lose_what_is_not_finite(struct backlog *backlog, int64_t row, struct voltages piece,
                                    struct error *error)
{
    int64_t parts = backlog->sample_bits / 32;
    for (int64_t n = 0; backlog->is_float && n < piece.samples * parts; n++) {
        float value;
        memcpy(&value, (const char *)piece.data + n * (int64_t)sizeof value, sizeof value);
        if (!isfinite(value) &&
            !add_loss(backlog, row,
                      (struct interval){piece.first_sample + n / parts, piece.first_sample + n / parts + 1},
                      error))
            return false;
    }
    return true;
}

static uint8_t *place_of(const struct backlog *backlog, int64_t row, int64_t sample)
{
    return backlog->rings + backlog_bytes(backlog, row * backlog->capacity + sample % backlog->capacity);
}

/* Copies share `index` of `count`. */
static void copy_in(const struct backlog *backlog, int64_t row, struct voltages piece, int64_t index,
                    int64_t count)
{
    int64_t share = round_up(divide_up(piece.samples, count), 8),
            end = min_i64(piece.samples, (index + 1) * share);
    for (int64_t at = index * share, samples; at < end; at += samples) {
        samples = min_i64(end - at, backlog->capacity - (piece.first_sample + at) % backlog->capacity);
        memcpy(place_of(backlog, row, piece.first_sample + at),
               (const char *)piece.data + backlog_bytes(backlog, at),
               (size_t)backlog_bytes(backlog, samples));
    }
}

static int compare_pieces(const void *first, const void *second)
{
    const struct voltages *a = first, *b = second;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row)
                            : (a->first_sample > b->first_sample) - (a->first_sample < b->first_sample);
}

/* Keeps the pieces of the rows that are used, under the backlog's numbers, and notes what they lack. */
static bool survey_pieces(struct backlog *backlog, int64_t end, struct voltages *pieces, size_t *count,
                          struct error *error)
{
    size_t kept = 0, next = 0;
    for (int64_t row = 0; row < backlog->rows; row++) {
        int64_t covered = backlog->end;
        for (; next < *count && pieces[next].row <= backlog->source_rows[row]; next++) {
            struct voltages piece = pieces[next];
            if (piece.row < backlog->source_rows[row])
                continue;
            if (piece.first_sample < covered || piece.samples > end - piece.first_sample ||
                piece.first_sample % 8 * backlog->sample_bits % 8)
                return FAIL(error, ERROR_INPUT,
                            "the voltages of row %" PRId64 " from sample %" PRId64
                            " overlap others, lie outside their span, or begin within a byte",
                            piece.row, piece.first_sample);
            if (!add_loss(backlog, row, (struct interval){covered, piece.first_sample}, error) ||
                !lose_what_is_not_finite(backlog, row, piece, error))
                return false;
            covered = piece.first_sample + piece.samples;
            piece.row = row;
            pieces[kept++] = piece;
        }
        if (!add_loss(backlog, row, (struct interval){covered, end}, error))
            return false;
    }
    *count = kept;
    return true;
}

bool backlog_put(struct backlog *backlog, int64_t end, const struct voltages *pieces, size_t piece_count,
                 struct error *error)
{
    struct voltages *sorted = allocate(piece_count, sizeof *sorted, error);
    if (!sorted)
        return false;
    memcpy(sorted, pieces, piece_count * sizeof *sorted);
    qsort(sorted, piece_count, sizeof *sorted, compare_pieces);
    bool ok = survey_pieces(backlog, end, sorted, &piece_count, error);
    int64_t total_bytes = backlog->rows * backlog_bytes(backlog, end - backlog->end);
    int64_t count = ok ? (int64_t)piece_count : 0,
            shares = divide_up(total_bytes, max_i64(count, 1) * THREAD_BYTES);
#pragma omp parallel for if (total_bytes > THREAD_BYTES)
    for (int64_t n = 0; n < count * shares; n++)
        copy_in(backlog, sorted[n / shares].row, sorted[n / shares], n % shares, shares);
    free(sorted);
    backlog->end = backlog->held_end = end;
    return ok;
}

/* From a sample on, to the end. */
static struct voltages lent_piece(const struct backlog *backlog, int64_t row, int64_t first_sample)
{
    return (struct voltages){row, first_sample, backlog->end - first_sample,
                             backlog->lent + backlog->source_rows[row] * backlog->lent_stride_bytes +
                                 backlog_bytes(backlog, first_sample - backlog->lent_first)};
}

bool backlog_borrow(struct backlog *backlog, const void *data, int64_t row_stride_bytes, int64_t samples,
                    struct error *error)
{
    backlog->lent = data;
    backlog->lent_stride_bytes = row_stride_bytes;
    backlog->lent_first = backlog->end;
    backlog->end += samples;
    for (int64_t row = 0; row < backlog->rows; row++)
        if (!lose_what_is_not_finite(backlog, row, lent_piece(backlog, row, backlog->lent_first), error))
            return false;
    return true;
}

void backlog_keep(struct backlog *backlog, int64_t first_sample)
{
    int64_t first = min_i64(max_i64(first_sample, backlog->lent_first), backlog->end);
    int64_t shares = divide_up(backlog_bytes(backlog, backlog->end - first), THREAD_BYTES);
#pragma omp parallel for if (backlog->rows * backlog_bytes(backlog, backlog->end - first) > THREAD_BYTES)
    for (int64_t n = 0; n < backlog->rows * shares; n++)
        copy_in(backlog, n / shares, lent_piece(backlog, n / shares, first), n % shares, shares);
    backlog->held_end = backlog->end;
    backlog->lent = NULL;
}

/* The first that ends after a sample. */
static size_t first_loss_after(const struct losses *losses, int64_t sample)
{
    size_t low = 0;
    for (size_t high = losses->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (losses->items[middle].end > sample)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void backlog_forget(struct backlog *backlog, int64_t first_sample)
{
    for (struct losses *losses = backlog->losses; losses < backlog->losses + backlog->rows; losses++) {
        size_t past = first_loss_after(losses, first_sample);
        losses->count -= past;
        memmove(losses->items, losses->items + past, losses->count * sizeof *losses->items);
    }
}

uint32_t backlog_lost_windows(const struct backlog *backlog, int64_t row, int64_t first_sample, int64_t hop)
{
    const struct losses *losses = &backlog->losses[row];
    uint32_t lost = 0;
    for (size_t i = first_loss_after(losses, first_sample);
         i < losses->count && losses->items[i].first < first_sample + (WINDOWS - 1) * hop + backlog->window;
         i++)
        for (int s = 0; s < WINDOWS; s++) {
            int64_t first = first_sample + s * hop;
            lost |=
                (uint32_t)(first < losses->items[i].end && losses->items[i].first < first + backlog->window)
                << s;
        }
    return lost;
}

int backlog_find(const struct backlog *backlog, int64_t row, int64_t origin, struct interval samples,
                 struct stretch stretches[STRETCHES_MAX])
{
    int count = 0;
    int64_t at = max_i64(samples.first, max_i64(0, round_up(backlog->held_end, 8) - backlog->capacity));
    for (int64_t end = min_i64(samples.end, backlog->held_end), length; at < end; at += length) {
        length = min_i64(end - at, backlog->capacity - at % backlog->capacity);
        stretches[count++] = (struct stretch){place_of(backlog, row, at), backlog_bytes(backlog, at - origin),
                                              backlog_bytes(backlog, length)};
    }
    at = max_i64(samples.first, backlog->lent_first);
    int64_t end = min_i64(samples.end, backlog->end);
    if (backlog->lent && at < end)
        stretches[count++] =
            (struct stretch){lent_piece(backlog, row, at).data, backlog_bytes(backlog, at - origin),
                             backlog_bytes(backlog, end - at)};
    return count;
}
