#include "harness/search/surrogate.h"

#include <math.h>
#include <string.h>

/* The tilts have a normal prior. It is narrow, because a few dozen points say little about them. */
static const double USUAL_NOISE = 0.01, PRIOR_SPREAD = 0.5, STEP = 0.25;
enum { N = SURROGATE_POINTS_MAX };

static float dot(const float *a, const float *b, int count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(float *sum, float scale, const float *row, int count)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        sum[i] += scale * row[i];
}

/* Adds the weighted distance, in one feature, from a value to each of the first `count` points. */
static void add_distances(const struct surrogate *surrogate, int feature, float value, int count, float *sums)
{
    const float *inputs = surrogate->inputs[feature];
    float weight = surrogate->weights[feature];
    if (surrogate->features[feature].is_category) {
#pragma omp simd
        for (int i = 0; i < count; i++)
            sums[i] += inputs[i] != value ? weight : 0;
    } else {
#pragma omp simd
        for (int i = 0; i < count; i++)
            sums[i] += weight * fabsf(inputs[i] - value);
    }
}

double surrogate_usual_distance(const struct surrogate *surrogate, const float a[FEATURES_MAX],
                                const float b[FEATURES_MAX])
{
    double distance = 0;
    for (int f = 0; f < surrogate->feature_count; f++) {
        struct feature feature = surrogate->features[f];
        distance += feature.usual_weight * (feature.is_category ? (float)(a[f] != b[f]) : fabsf(a[f] - b[f]));
    }
    return distance;
}

static void find_similarities(const struct surrogate *surrogate, const float *input, int count, float *row)
{
    memset(row, 0, (size_t)count * sizeof *row);
    for (int f = 0; f < surrogate->feature_count; f++)
        add_distances(surrogate, f, input[f], count, row);
    for (int i = 0; i < count; i++)
        row[i] = expf(row[i] < 20 ? -row[i] : -20); /* smaller numbers would only be slow */
}

static double noise_of(const struct surrogate *surrogate)
{
    return 0.001 + USUAL_NOISE * exp(surrogate->tilts[surrogate->feature_count]);
}

/* Row i of the factor and of its inverse. */
static void factor_row(struct surrogate *surrogate, int i)
{
    double *row = surrogate->factor[i];
    for (int j = 0; j <= i; j++) {
        const double *other = surrogate->factor[j];
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int k = 0; k < j; k++)
            sum += row[k] * other[k];
        row[j] = j < i ? (surrogate->similarity[i][j] - sum) / other[j]
                       : sqrt(fmax(1 + noise_of(surrogate) - sum, 1e-6));
    }
    float *inverse = surrogate->whitener[i];
    memset(inverse, 0, (size_t)i * sizeof *inverse);
    for (int k = 0; k < i; k++)
        add_scaled(inverse, (float)(-row[k] / row[i]), surrogate->whitener[k], k + 1);
    inverse[i] = (float)(1 / row[i]);
}

/* The mean and the variance take their most likely values. */
static void solve(struct surrogate *surrogate)
{
    int count = surrogate->count;
    float input[FEATURES_MAX], ones[N], scores[N], white_ones[N] = {0}, white[N] = {0};
    for (int f = 0; f < surrogate->feature_count; f++)
        surrogate->weights[f] = (float)(surrogate->features[f].usual_weight * exp(surrogate->tilts[f]));
    for (int i = 0; i < count; i++) {
        for (int f = 0; f < surrogate->feature_count; f++)
            input[f] = surrogate->inputs[f][i];
        find_similarities(surrogate, input, i, surrogate->similarity[i]);
        factor_row(surrogate, i);
        ones[i] = 1;
        scores[i] = (float)surrogate->scores[i];
        white_ones[i] = dot(surrogate->whitener[i], ones, i + 1);
        white[i] = dot(surrogate->whitener[i], scores, i + 1);
    }
    surrogate->mean = dot(white_ones, white, count) / dot(white_ones, white_ones, count);
    add_scaled(white, (float)-surrogate->mean, white_ones, count);
    surrogate->variance = dot(white, white, count) / (double)count + 1e-9;
    memset(surrogate->coefficients, 0, sizeof surrogate->coefficients);
    for (int i = 0; i < count; i++)
        add_scaled(surrogate->coefficients, white[i], surrogate->whitener[i], i + 1);
}

/* The slope of the log-likelihood in each tilt. */
static void find_slopes(const struct surrogate *surrogate, double *slopes)
{
    int count = surrogate->count, noise = surrogate->feature_count;
    for (int i = 0; i < count; i++) {
        float surprise[N] = {0}, distances[N];
        add_scaled(surprise, (float)(surrogate->coefficients[i] / surrogate->variance),
                   surrogate->coefficients, i + 1);
        for (int k = i; k < count; k++)
            add_scaled(surprise, -surrogate->whitener[k][i], surrogate->whitener[k], i + 1);
        slopes[noise] += surprise[i] * noise_of(surrogate) / 2;
        for (int j = 0; j < i; j++)
            surprise[j] *= surrogate->similarity[i][j];
        for (int f = 0; f < surrogate->feature_count; f++) {
            memset(distances, 0, (size_t)i * sizeof *distances);
            add_distances(surrogate, f, surrogate->inputs[f][i], i, distances);
            slopes[f] -= dot(surprise, distances, i);
        }
    }
}

void surrogate_fit(struct surrogate *surrogate, int steps)
{
    solve(surrogate);
    for (int step = 0; step < steps; step++) {
        double slopes[FEATURES_MAX + 1] = {0};
        find_slopes(surrogate, slopes);
        for (int f = 0; f <= surrogate->feature_count; f++) {
            double slope = slopes[f] - surrogate->tilts[f] / (PRIOR_SPREAD * PRIOR_SPREAD);
            surrogate->tilts[f] += STEP * slope / (1 + fabs(slope));
        }
        solve(surrogate);
    }
}

void surrogate_expect(struct surrogate *surrogate, const float input[FEATURES_MAX])
{
    int i = surrogate->count;
    if (i == N)
        return;
    for (int f = 0; f < surrogate->feature_count; f++)
        surrogate->inputs[f][i] = input[f];
    find_similarities(surrogate, input, i, surrogate->similarity[i]);
    factor_row(surrogate, i);
    surrogate->coefficients[surrogate->count++] = 0;
}

struct prediction surrogate_predict(const struct surrogate *surrogate, const float input[FEATURES_MAX])
{
    float similarities[N], explained = 0;
    find_similarities(surrogate, input, surrogate->count, similarities);
    for (int i = 0; i < surrogate->count; i++) {
        float white = dot(surrogate->whitener[i], similarities, i + 1);
        explained += white * white;
    }
    return (struct prediction){surrogate->mean + dot(surrogate->coefficients, similarities, surrogate->count),
                               sqrt(surrogate->variance * fmax(1 - explained, 1e-6))};
}
