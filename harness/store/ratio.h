/* How one time compares with another: B over A, so above 1 is slower. docs/regressions.md gives the method.
 */
#pragma once

#include "harness/base/json.h"

/* With a 95% interval, which is NAN if the data give none. */
struct ratio {
    double value, low, high;
};

enum verdict { VERDICT_FASTER, VERDICT_SLOWER, VERDICT_SAME, VERDICT_UNCLEAR, VERDICT_COUNT };
const char *verdict_name(enum verdict verdict);

#define DEFAULT_THRESHOLD 0.02

/* Faster or slower: the ratio is beyond the threshold (a fraction), and its interval leaves out 1. Same: the
 * whole interval is within the threshold. */
enum verdict ratio_verdict(struct ratio ratio, double threshold);

/* Adds "ratio", "ratio_low", "ratio_high" and "verdict". */
void ratio_to_json(struct ratio ratio, double threshold, cJSON *object);

/* "1.150 (1.120 to 1.180)", from those members. */
struct ratio_text {
    char text[96];
};
struct ratio_text ratio_describe(const cJSON *object);

/* From times taken in pairs: the median of their ratios, with a distribution-free interval. */
enum { PAIRS_MAX = 2048 };
struct ratio ratio_of_pairs(const double *a_ms, const double *b_ms, int count);

/* The median of up to PAIRS_MAX values, with such an interval. */
struct ratio median_of(const double *values, int count);

/* The measurements of one point, as logarithms. It starts zeroed. */
struct estimate {
    int count, interval_count;
    double mean, squares;   /* of the medians; squares about the mean */
    double within_variance; /* the sum of what each one's own interval implies */
};

/* Takes the interval of measure/samples.h, and the count of samples behind it (0 if not known). */
void estimate_add(struct estimate *estimate, double median_ms, double low_ms, double high_ms,
                  int sample_count);

/* From measurements taken apart. With repeats, their scatter gives the interval, which so includes drift. */
struct ratio ratio_of_estimates(const struct estimate *a, const struct estimate *b);

/* From two records with "median_ms", "low_ms", "high_ms" and perhaps "samples_ms". */
struct ratio ratio_of_records(const cJSON *a, const cJSON *b);
