#include "harness/apps/holo/estimator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "harness/base/random.h"

enum { BUDGET_ROUNDS = 16, TRUSTED_ROUNDS = 8, CURVE_BITS = 20 };

struct place {
    uint64_t key;
    int64_t source;
};

struct estimator {
    const struct holo_input *input;
    int64_t strata;
    struct place *places;
    struct source *drawn;
    struct phasor *round, *mean;
    double scatter; /* the sum, over rounds and targets, of squared deviations from the mean */
    double power;   /* the field's squared modulus, summed over targets, as far as it is known */
};

static int order_places(const void *first, const void *second)
{
    const struct place *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key ? 1 : -1) : (a->source > b->source) - (a->source < b->source);
}

static void order_sources(const struct holo_input *input, struct place *places)
{
    struct position low = input->sources[0].at;
    double side = 0;
    for (int64_t n = 0; n < input->source_count; n++) {
        struct position at = input->sources[n].at;
        low = (struct position){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
    }
    for (int64_t n = 0; n < input->source_count; n++) {
        struct position at = input->sources[n].at;
        side = fmax(side, fmax(at.x - low.x, fmax(at.y - low.y, at.z - low.z)));
    }
    for (int64_t n = 0; n < input->source_count; n++) {
        struct position at = input->sources[n].at;
        const double offsets[3] = {at.x - low.x, at.y - low.y, at.z - low.z};
        places[n] = (struct place){.source = n};
        for (int axis = 0; side > 0 && axis < 3; axis++) {
            uint64_t cell = (uint64_t)(offsets[axis] / side * ((1 << CURVE_BITS) - 1));
            for (int bit = 0; bit < CURVE_BITS; bit++)
                places[n].key |= (cell >> bit & 1) << (3 * bit + axis);
        }
    }
    qsort(places, (size_t)input->source_count, sizeof *places, order_places);
}

static void draw(struct estimator *estimator, struct random *random)
{
    int64_t count = estimator->input->source_count;
    for (int64_t stratum = 0; stratum < estimator->strata; stratum++) {
        int64_t first = stratum * count / estimator->strata,
                size = (stratum + 1) * count / estimator->strata - first;
        estimator->drawn[stratum] =
            estimator->input->sources[estimator->places[first + random_below(random, size)].source];
        estimator->drawn[stratum].amplitude *= (double)size;
    }
}

/* Welford's update. It returns the standard error. */
static double absorb(struct estimator *estimator, int rounds)
{
    double power = 0;
    for (int64_t m = 0; m < estimator->input->target_count; m++) {
        struct phasor *mean = &estimator->mean[m];
        double re = estimator->round[m].re - mean->re, im = estimator->round[m].im - mean->im;
        mean->re += re / rounds;
        mean->im += im / rounds;
        estimator->scatter += (re * re + im * im) * (rounds - 1) / rounds;
        power += mean->re * mean->re + mean->im * mean->im;
    }
    if (rounds < 2)
        return NAN;
    double variance = estimator->scatter / (rounds * (rounds - 1));
    /* The mean's power includes its own noise. */
    estimator->power = fmax(power - variance, 0);
    return variance == 0 ? 0 : sqrt(variance / estimator->power);
}

/* The root mean square at the probes, not yet relative. */
static double measure_error(const struct holo_sample *probes, const struct phasor *field)
{
    double wrong = 0;
    for (int64_t k = 0; probes && k < probes->count; k++) {
        struct phasor expected = probes->probes[k].field, got = field[probes->probes[k].target];
        wrong += pow(got.re - expected.re, 2) + pow(got.im - expected.im, 2);
    }
    return probes ? sqrt(wrong / (double)probes->count) : NAN;
}

static bool run_rounds(struct estimator *estimator, struct summer *summer, struct sampling sampling,
                       int most_rounds, const struct holo_sample *probes, struct watcher watcher,
                       struct estimate *estimate, struct error *error)
{
    const struct holo_input *input = estimator->input;
    struct holo_input part = {estimator->drawn, input->targets, estimator->strata, input->target_count};
    struct random random = {.key = random_at(sampling.seed, 0)};
    bool may_finish = sampling.budget == 0 || sampling.budget >= input->source_count;
    if (!summer_prepare(summer, &part, error))
        return false;
    order_sources(input, estimator->places);
    memset(estimator->mean, 0, (size_t)input->target_count * sizeof *estimator->mean);
    double start_ms = clock_now_ms();
    for (int rounds = 1; rounds <= most_rounds; rounds++) {
        draw(estimator, &random);
        if (!summer_sum(summer, &part, (struct watcher){0}, estimator->round, error))
            return false;
        double standard_error = absorb(estimator, rounds);
        estimate->rounds[estimate->round_count++] =
            (struct round){rounds * estimator->strata, clock_now_ms() - start_ms, standard_error,
                           measure_error(probes, estimator->mean)};
        watcher_notify(watcher, (double)rounds / most_rounds);
        if (rounds < TRUSTED_ROUNDS || sampling.error_target == 0)
            continue;
        if (standard_error <= sampling.error_target)
            return true;
        if (may_finish && rounds * pow(standard_error / sampling.error_target, 2) > most_rounds)
            break;
    }
    estimate->is_exact = may_finish;
    return true;
}

bool estimator_run(struct summer *summer, const struct holo_input *input, struct sampling sampling,
                   const struct holo_sample *probes, struct watcher watcher, struct phasor *field,
                   struct estimate *estimate, struct error *error)
{
    int64_t most = sampling.budget ? min_i64(sampling.budget, input->source_count) : input->source_count;
    int rounds = (int)min_i64(most, sampling.error_target > 0 ? ESTIMATOR_ROUNDS_MAX : BUDGET_ROUNDS);
    *estimate = (struct estimate){.is_exact = most == input->source_count && sampling.error_target == 0};
    bool ok = true;
    if (!estimate->is_exact) {
        struct estimator estimator = {.input = input, .strata = most / rounds, .mean = field};
        estimator.places = allocate((size_t)input->source_count, sizeof *estimator.places, error);
        estimator.drawn = allocate((size_t)estimator.strata, sizeof *estimator.drawn, error);
        estimator.round = allocate((size_t)input->target_count, sizeof *estimator.round, error);
        ok = estimator.places && estimator.drawn && estimator.round &&
             run_rounds(&estimator, summer, sampling, rounds, probes, watcher, estimate, error);
        for (int i = 0; i < estimate->round_count; i++)
            estimate->rounds[i].measured_error /= sqrt(estimator.power / (double)input->target_count);
        free(estimator.places);
        free(estimator.drawn);
        free(estimator.round);
    }
    return ok && (!estimate->is_exact || summer_sum(summer, input, watcher, field, error));
}
