#include "reference/dsp_taps.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"

struct window taps_read_window(struct words *words, enum window_kind fallback)
{
    int kind = words_choice(
        words, "window", fallback,
        ONE_OF("hamming", "hann", "blackman", "blackman_harris", "kaiser", "rectangular", "none"));
    return (struct window){kind, words_number(words, "beta", 6.76, 0, 100)};
}

/* Takes floats, or pairs of them if the taps are complex. */
static void set_taps(struct block *block, struct words *words, const float *values, size_t size_bytes)
{
    size_t parts = block->has_complex_taps ? 2 : 1, count = size_bytes / (parts * sizeof(float));
    if (size_bytes % (parts * sizeof(float)) != 0)
        words_refuse(words, "the taps end in a partial sample; check taps=float or taps=complex");
    if (count == 0 || count > TAPS_MAX)
        words_refuse(words, "there are %zu taps; give from 1 to %d", count, TAPS_MAX);
    if (words->failure.kind != ERROR_NONE || !(block->taps = allocate(count, sizeof(cf), &words->failure)))
        return;
    block->tap_count = (int64_t)count;
    for (size_t n = 0; n < count; n++) {
        block->taps[n] = pair(values[n * parts], parts == 2 ? values[n * parts + 1] : 0);
        if (!isfinite(block->taps[n].x) || !isfinite(block->taps[n].y))
            words_refuse(words, "tap %zu is not finite; check the taps or their design", n);
    }
}

static double read_edge(struct words *words, const char *key, double sample_rate)
{
    double edge = words_positive(words, key);
    if (edge > sample_rate / 2)
        words_refuse(words, "%s is %.10g, above the Nyquist frequency; give at most samp_rate / 2 = %.10g",
                     key, edge, sample_rate / 2);
    return edge / sample_rate;
}

void taps_design(struct block *block, struct words *words, enum design_kind kind)
{
    struct design design = {.kind = kind, .gain = words_number(words, "gain", 1, -FLT_MAX, FLT_MAX)};
    double sample_rate = words_positive(words, "samp_rate"), length;
    if (kind == ROOT_RAISED_COSINE) {
        design.symbol_rate = words_positive(words, "symbol_rate") / sample_rate;
        design.alpha = words_number(words, "alpha", 0.35, 0, 1);
        length = (double)words_integer(words, "ntaps", NAN, 1, TAPS_MAX - 1);
        if (design.symbol_rate > 1)
            words_refuse(words, "symbol_rate is above samp_rate; give a symbol at least one sample");
    } else {
        bool is_band = kind == BAND_PASS || kind == BAND_REJECT;
        design.low = is_band ? read_edge(words, "low", sample_rate) : 0;
        design.high = read_edge(words, is_band ? "high" : "cutoff", sample_rate);
        double transition = words_positive(words, "transition");
        design.window = taps_read_window(words, HAMMING);
        length = design_length(design.window, sample_rate, transition);
        if (design.low >= design.high)
            words_refuse(words, "low is not below high; give the band's edges in order");
        if (length >= TAPS_MAX)
            words_refuse(words, "this transition needs %.3g taps, and the most is %d; widen it", length,
                         TAPS_MAX);
    }
    if (words->failure.kind != ERROR_NONE)
        return;
    size_t count = (size_t)length | 1;
    double *exact = allocate(count, sizeof *exact, &words->failure);
    float *values = allocate(count, sizeof *values, &words->failure);
    if (exact && values) {
        design_taps(&design, (int64_t)count, exact);
        for (size_t n = 0; n < count; n++)
            values[n] = (float)exact[n];
        set_taps(block, words, values, count * sizeof *values);
    }
    free(exact);
    free(values);
}

void taps_parse(struct block *block, struct words *words, const char *list)
{
    float *values = allocate(strlen(list) / 2 + 1, sizeof *values, &words->failure);
    size_t count = 0;
    for (const char *at = list; values && *at;) {
        char *end;
        values[count++] = strtof(at, &end);
        if (end == at || (*end && *end != ',')) {
            words_refuse(words, "values has \"%.20s\"; give numbers separated by commas", at);
            break;
        }
        at = end + (*end == ',');
    }
    if (values)
        set_taps(block, words, values, count * sizeof *values);
    free(values);
}

void taps_load(struct block *block, struct words *words, const char *path)
{
    size_t size_bytes = 0;
    void *values = words->failure.kind == ERROR_NONE
                       ? file_read(path, TAPS_MAX * sizeof(cf), &size_bytes, &words->failure)
                       : NULL;
    if (values)
        set_taps(block, words, values, size_bytes);
    free(values);
}
