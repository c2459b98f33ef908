#include "harness/store/ratio.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static const double NORMAL_975 = 1.959964;

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"faster", "slower", "same", "unclear"};
    return names[verdict];
}

enum verdict ratio_verdict(struct ratio ratio, double threshold)
{
    double above = 1 + threshold, below = 1 / above;
    if (ratio.value > above && ratio.low > 1)
        return VERDICT_SLOWER;
    if (ratio.value < below && ratio.high < 1)
        return VERDICT_FASTER;
    return ratio.low >= below && ratio.high <= above ? VERDICT_SAME : VERDICT_UNCLEAR;
}

void ratio_to_json(struct ratio ratio, double threshold, cJSON *object)
{
    json_add_figure(object, "ratio", ratio.value);
    json_add_figure(object, "ratio_low", ratio.low);
    json_add_figure(object, "ratio_high", ratio.high);
    cJSON_AddStringToObject(object, "verdict", verdict_name(ratio_verdict(ratio, threshold)));
}

struct ratio_text ratio_describe(const cJSON *object)
{
    struct ratio_text result = {""};
    if (json_member(object, "ratio"))
        text_format(result.text, sizeof result.text, "%.3f", json_number(object, "ratio"));
    if (json_member(object, "ratio_low"))
        text_append(result.text, sizeof result.text, " (%.3f to %.3f)", json_number(object, "ratio_low"),
                    json_number(object, "ratio_high"));
    return result;
}

/* How many of the smallest values lie outside the interval, or -1 if even their range covers under 95%. The
 * binomial terms are logarithms, since 2^-count underflows. */
static int count_outside(int count)
{
    double log_term = -count * M_LN2, tail = exp(log_term);
    int outside = -1;
    while (tail <= 0.025) {
        outside++;
        log_term += log((double)(count - outside) / (outside + 1));
        tail += exp(log_term);
    }
    return outside;
}

struct ratio median_of(const double *values, int count)
{
    assert(count > 0 && count <= PAIRS_MAX);
    double sorted[PAIRS_MAX];
    memcpy(sorted, values, (size_t)count * sizeof *values);
    qsort(sorted, (size_t)count, sizeof *sorted, compare_doubles);
    int outside = count_outside(count);
    return (struct ratio){(sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                          outside < 0 ? NAN : sorted[outside],
                          outside < 0 ? NAN : sorted[count - 1 - outside]};
}

struct ratio ratio_of_pairs(const double *a_ms, const double *b_ms, int count)
{
    double ratios[PAIRS_MAX];
    for (int i = 0; i < count && i < PAIRS_MAX; i++)
        ratios[i] = b_ms[i] / a_ms[i];
    return median_of(ratios, count);
}

void estimate_add(struct estimate *estimate, double median_ms, double low_ms, double high_ms,
                  int sample_count)
{
    /* The interval of under 6 samples is their range. For normal noise, this many times that covers 95%. */
    static const double widening[] = {1, NAN, 13, 2.8, 1.6, 1.2};
    double width =
        log(high_ms / low_ms) * (sample_count < (int)COUNT_OF(widening) ? widening[sample_count] : 1);
    double value = log(median_ms), step = value - estimate->mean, deviation = width / (2 * NORMAL_975);
    estimate->mean += step / ++estimate->count;
    estimate->squares += step * (value - estimate->mean);
    if (isfinite(deviation)) {
        estimate->interval_count++;
        estimate->within_variance += deviation * deviation;
    }
}

/* The 97.5% point of Student's t: between tabulated values, then by its expansion about the normal's. */
static double student_975(double freedom)
{
    static const double first[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    double n = fmax(freedom, 1);
    int below = (int)n;
    if (below >= (int)COUNT_OF(first))
        return NORMAL_975 + 2.3723 / n + 2.8225 / (n * n) + 2.556 / (n * n * n);
    return first[below - 1] * pow(first[below] / first[below - 1], (n - below) * (below + 1) / n);
}

/* Half the interval that the repeats' scatter gives the difference of two means; 0 without repeats. */
static double scatter_half_width(const struct estimate *a, const struct estimate *b)
{
    if (a->count < b->count)
        return scatter_half_width(b, a);
    double freedom_a = a->count - 1, freedom_b = b->count - 1;
    if (!(a->squares + b->squares > 0))
        return 0;
    double of_a = a->squares / freedom_a / a->count;
    if (b->count == 1) /* it is taken to scatter as the other does */
        return student_975(freedom_a) * sqrt(of_a * (a->count + 1));
    double of_b = b->squares / freedom_b / b->count, sum = of_a + of_b;
    /* Welch's is too narrow where a few repeats meet more. Banerjee's covers at least 95% always. */
    if (b->count < 5 && a->count > b->count)
        return hypot(student_975(freedom_a) * sqrt(of_a), student_975(freedom_b) * sqrt(of_b));
    return student_975(sum * sum / (of_a * of_a / freedom_a + of_b * of_b / freedom_b)) * sqrt(sum);
}

static double own_variance(const struct estimate *estimate)
{
    return estimate->interval_count ? estimate->within_variance / estimate->interval_count / estimate->count
                                    : NAN;
}

struct ratio ratio_of_estimates(const struct estimate *a, const struct estimate *b)
{
    double half_width = NORMAL_975 * sqrt(own_variance(a) + own_variance(b));
    if (a->count + b->count > 2)
        half_width = fmax(half_width, scatter_half_width(a, b));
    double difference = b->mean - a->mean;
    return (struct ratio){exp(difference), exp(difference - half_width), exp(difference + half_width)};
}

struct ratio ratio_of_records(const cJSON *a, const cJSON *b)
{
    struct estimate estimates[2] = {0};
    for (int i = 0; i < 2; i++) {
        const cJSON *record = i ? b : a;
        estimate_add(&estimates[i], json_number(record, "median_ms"), json_number(record, "low_ms"),
                     json_number(record, "high_ms"), cJSON_GetArraySize(json_member(record, "samples_ms")));
    }
    return ratio_of_estimates(&estimates[0], &estimates[1]);
}
