/* A Gaussian process: it predicts a score, and its own doubt, from the scores of similar points.
 *
 * Two points are as similar as exp(-distance), where the distance is a weighted sum over features. The
 * weights are learnt from the scores, so it finds out which parameters matter and whether their order does.
 */
#pragma once

#include "harness/base/values.h"

enum { SURROGATE_POINTS_MAX = 160, FEATURES_MAX = 3 * VALUES_MAX };

struct feature {
    bool is_category; /* two values are the same or 1 apart; otherwise their difference counts */
    double usual_weight;
};

/* Starts zeroed. The caller fills in the first part. */
struct surrogate {
    int feature_count, count;
    struct feature features[FEATURES_MAX];
    float inputs[FEATURES_MAX][SURROGATE_POINTS_MAX];
    double scores[SURROGATE_POINTS_MAX]; /* higher is better */

    /* The logarithm of each weight over its usual value, and last that of the noise. */
    double tilts[FEATURES_MAX + 1];
    float weights[FEATURES_MAX];
    double mean, variance;
    float similarity[SURROGATE_POINTS_MAX][SURROGATE_POINTS_MAX];
    double factor[SURROGATE_POINTS_MAX][SURROGATE_POINTS_MAX];  /* Cholesky's, lower */
    float whitener[SURROGATE_POINTS_MAX][SURROGATE_POINTS_MAX]; /* its inverse */
    float coefficients[SURROGATE_POINTS_MAX];
};

/* By the usual weights, so it needs no scores. */
double surrogate_usual_distance(const struct surrogate *surrogate, const float a[FEATURES_MAX],
                                const float b[FEATURES_MAX]);

/* Fits the scores, after `steps` steps towards the most probable weights. */
void surrogate_fit(struct surrogate *surrogate, int steps);

/* Takes it that a point will be measured, and will score as predicted: doubt near it shrinks, and no mean
 * changes. It lasts until the next fit. A full surrogate ignores it. */
void surrogate_expect(struct surrogate *surrogate, const float input[FEATURES_MAX]);

struct prediction {
    double mean, deviation;
};
struct prediction surrogate_predict(const struct surrogate *surrogate, const float input[FEATURES_MAX]);
