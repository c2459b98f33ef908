#include "reference/dsp_taps.h"

#include <float.h>
#include <stdlib.h>

#include "harness/base/text.h"

struct window taps_read_window(struct words *words, enum window_kind fallback)
{
    int kind = words_choice(
        words, "window", fallback,
        ONE_OF("hamming", "hann", "blackman", "blackman_harris", "kaiser", "rectangular", "none"));
    return (struct window){kind, words_number(words, "beta", 6.76, 0, 100)};
}

static bool make_room(struct block *block, struct words *words, int64_t count)
{
    if (count == 0 || count > TAPS_MAX)
        words_refuse(words, "there are %s taps; give from 1 to %d", count ? "too many" : "0", TAPS_MAX);
    block->tap_count = count;
    return words->failure.kind == ERROR_NONE &&
           (block->taps = allocate((size_t)count, sizeof(cf), &words->failure));
}

static void set_tap(struct block *block, struct words *words, int64_t n, float re, float im)
{
    block->taps[n] = pair(re, im);
    if (!isfinite(re) || !isfinite(im))
        words_refuse(words, "tap %d is not finite; check the taps or their design", (int)n);
    if (im != 0 && !block->has_complex_taps)
        words_refuse(words, "tap %d is complex; leave taps=float out", (int)n);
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
    int64_t count = (int64_t)length | 1;
    double *exact = allocate((size_t)count, sizeof *exact, &words->failure);
    if (exact && make_room(block, words, count)) {
        design_taps(&design, count, exact);
        for (int64_t n = 0; n < count; n++)
            set_tap(block, words, n, (float)exact[n], 0);
    }
    free(exact);
}

void taps_take(struct block *block, struct words *words, enum taps_kind kind, const char *path,
               const char *list)
{
    struct taps taps = {0};
    bool ok = words->failure.kind == ERROR_NONE &&
              (path ? taps_read_file(&taps, path, kind, TAPS_MAX, &words->failure)
                    : taps_read_text(&taps, list, kind, &words->failure)) &&
              make_room(block, words, taps.count);
    block->has_complex_taps = kind == TAPS_UNSAID ? taps.is_complex : kind == TAPS_COMPLEX;
    for (int64_t n = 0; ok && n < taps.count; n++)
        set_tap(block, words, n, taps.values[n][0], taps.values[n][1]);
    text_copy(block->warning, sizeof block->warning, taps.warning);
    free(taps.values);
}
