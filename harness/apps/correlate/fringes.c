#include "harness/apps/correlate/fringes.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/host_fft.h"

enum { GRID_MAX = 1 << 18, ROWS_MIN = 16, PLANE_CELLS = 1 << 22, OVERSAMPLING = 2, CLIMBS = 6 };
static const int64_t ROWS_BYTES = 1ll << 30;
static const double FALSE_ALARMS = 1e-3;

struct fringes {
    const struct observation *observation;
    int64_t count, channels, grid; /* the grid has places for the channels that are not selected */
    int64_t rows, row_capacity, row_spectra;
    struct fringe *found;
    float complex *cells; /* [fringe][row][channel] */
    double *valid;        /* [fringe][row] */
    double *moments;      /* [fringe][row]: the valid spectra, each times its middle's number */
    double *powers;       /* [input][channel], and after them each input's valid spectra */
};

/* One baseline's cells as a plane over time and frequency. */
struct plane {
    const struct fringes *fringes;
    const float complex *cells;
    double *weights, *turns; /* of each channel */
    double times[FRINGE_ROWS];
};

/* In turns a sample. */
static double grid_step(const struct observation *observation)
{
    return observation->bins > 1 ? 1.0 / (double)observation_frame_samples(observation)
                                 : observation_band_turns(observation);
}

static int64_t grid_place(const struct observation *observation, int64_t channel)
{
    return llround((observation_turns(observation, channel) - observation_turns(observation, 0)) /
                   grid_step(observation));
}

/* Oversampled bands overlap, so the last channel lies furthest only if one band is selected. */
static int64_t count_grid(const struct observation *observation)
{
    return grid_place(observation, observation_channels(observation) - 1) + 1;
}

bool fringes_can_search(const struct observation *observation, struct error *error)
{
    if (observation->inputs.count < 2)
        return FAIL(error, ERROR_INPUT, "a fringe needs two inputs, and there is one; see --stack");
    if (count_grid(observation) < 2)
        return FAIL(error, ERROR_INPUT, "one channel shows no delay; give --channelise");
    return max_i64(count_grid(observation), observation_channels(observation)) <= GRID_MAX ||
           FAIL(error, ERROR_INPUT, "fringes are sought over at most %d channels; make or select fewer",
                GRID_MAX);
}

struct fringes *fringes_create(const struct observation *observation, int64_t most, struct error *error)
{
    struct fringes *fringes =
        fringes_can_search(observation, error) ? allocate(1, sizeof *fringes, error) : NULL;
    if (!fringes)
        return NULL;
    int64_t inputs = observation->inputs.count, channels = observation_channels(observation);
    int64_t count = min_i64(most, inputs * (inputs - 1) / 2), rows = FRINGE_ROWS;
    int64_t row_bytes = count * (channels + 2) * (int64_t)sizeof *fringes->cells;
    while (rows > ROWS_MIN && (rows * row_bytes > ROWS_BYTES || rows * count_grid(observation) > PLANE_CELLS))
        rows /= 2;
    *fringes = (struct fringes){observation, count, channels, count_grid(observation), .row_capacity = rows};
    if ((rows * row_bytes > ROWS_BYTES &&
         !FAIL(error, ERROR_INPUT,
               "the fringes of %" PRId64 " baselines of %" PRId64 " channels need over 1 GiB; select fewer",
               count, channels)) ||
        !(fringes->found = allocate((size_t)count, sizeof *fringes->found, error)) ||
        !(fringes->cells = allocate((size_t)(count * rows * channels), sizeof *fringes->cells, error)) ||
        !(fringes->valid = allocate((size_t)(count * rows), sizeof(double), error)) ||
        !(fringes->moments = allocate((size_t)(count * rows), sizeof(double), error)) ||
        !(fringes->powers = allocate((size_t)(inputs * (channels + 1)), sizeof(double), error))) {
        fringes_destroy(fringes);
        return NULL;
    }
    for (int64_t k = 0, i = 0, j = 1; k < count; k++) {
        fringes->found[k] = (struct fringe){.first = i, .second = j};
        if (++j == inputs)
            j = ++i + 1;
    }
    return fringes;
}

void fringes_destroy(struct fringes *fringes)
{
    if (!fringes)
        return;
    free(fringes->found);
    free(fringes->cells);
    free(fringes->valid);
    free(fringes->moments);
    free(fringes->powers);
    free(fringes);
}

/* Rows count through all fringes. */
static void move_row(struct fringes *fringes, int64_t from, int64_t to)
{
    for (int64_t channel = 0; channel < fringes->channels; channel++) {
        fringes->cells[to * fringes->channels + channel] +=
            fringes->cells[from * fringes->channels + channel];
        fringes->cells[from * fringes->channels + channel] = 0;
    }
    fringes->valid[to] += fringes->valid[from];
    fringes->moments[to] += fringes->moments[from];
    fringes->valid[from] = fringes->moments[from] = 0;
}

static void halve_rows(struct fringes *fringes)
{
    for (int64_t first = 0; first < fringes->count * fringes->row_capacity; first += fringes->row_capacity)
        for (int64_t row = 1; row < fringes->row_capacity; row++)
            move_row(fringes, first + row, first + row / 2);
    fringes->row_spectra *= 2;
}

void fringes_add(struct fringes *fringes, const struct integration *integration)
{
    int64_t inputs = fringes->observation->inputs.count, channels = fringes->channels;
    const struct xengine_shape shape = {.antennas = inputs};
    if (!fringes->row_spectra)
        fringes->row_spectra = integration->spectra;
    while (integration->first_spectrum / fringes->row_spectra >= fringes->row_capacity)
        halve_rows(fringes);
    fringes->rows = integration->first_spectrum / fringes->row_spectra + 1;
    for (int64_t k = 0; k < fringes->count; k++) {
        int64_t i = fringes->found[k].first, j = fringes->found[k].second;
        int64_t row = k * fringes->row_capacity + fringes->rows - 1;
        double valid = (double)integration->valid[observation_baseline(fringes->observation, i, j)];
        fringes->valid[row] += valid;
        fringes->moments[row] += valid * observation_middle(fringes->observation, integration);
        for (int64_t channel = 0; channel < channels; channel++) {
            const int64_t *sum = integration->sums + xengine_visibility_index(&shape, channel, i, j);
            fringes->cells[row * channels + channel] += (float)sum[0] + (float)sum[1] * I;
        }
    }
    for (int64_t i = 0; i < inputs; i++) {
        fringes->powers[inputs * channels + i] +=
            (double)integration->valid[observation_baseline(fringes->observation, i, i)];
        for (int64_t channel = 0; channel < channels; channel++)
            fringes->powers[i * channels + channel] +=
                (double)integration->sums[xengine_visibility_index(&shape, channel, i, i)];
    }
}

static double row_samples(const struct fringes *fringes)
{
    return (double)max_i64(fringes->row_spectra, 1) * (double)observation_frame_samples(fringes->observation);
}

double fringes_delay_limit(const struct fringes *fringes)
{
    return 0.5 / grid_step(fringes->observation);
}

double fringes_rate_limit(const struct fringes *fringes)
{
    return fringes->rows > 1 ? 0.5 / row_samples(fringes) : 0;
}

/* Makes the weights such that a perfect fringe adds up to 1, and returns the count of values behind the sum.
 */
static double weigh(struct plane *plane, int64_t index)
{
    const struct fringes *fringes = plane->fringes;
    const struct fringe *fringe = &fringes->found[index];
    const double *counts = fringes->powers + fringes->observation->inputs.count * fringes->channels;
    double spectra = 0, channels = 0;
    for (int64_t row = 0, at = index * fringes->row_capacity; row < fringes->rows; row++, at++) {
        spectra += fringes->valid[at];
        plane->times[row] = fringes->moments[at] / fmax(fringes->valid[at], 1) *
                            (double)observation_frame_samples(fringes->observation);
    }
    for (int64_t channel = 0; channel < fringes->channels; channel++) {
        double power = fringes->powers[fringe->first * fringes->channels + channel] *
                       fringes->powers[fringe->second * fringes->channels + channel];
        plane->weights[channel] =
            power > 0 ? sqrt(counts[fringe->first] * counts[fringe->second] / power) : 0;
        plane->turns[channel] = observation_turns(fringes->observation, channel);
        channels += power > 0;
    }
    for (int64_t channel = 0; channel < fringes->channels; channel++)
        plane->weights[channel] /= fmax(spectra * channels, 1);
    return spectra * channels;
}

static double complex turn(double turns)
{
    return cexp(2 * M_PI * I * turns);
}

/* The spectrum that is left when the rate is taken out and the rows are added. */
static void stop_fringe(const struct plane *plane, double rate, double complex *spectrum)
{
    int64_t channels = plane->fringes->channels;
    memset(spectrum, 0, (size_t)channels * sizeof *spectrum);
    for (int64_t row = 0; row < plane->fringes->rows; row++) {
        double complex rotation = turn(rate * plane->times[row]);
        for (int64_t channel = 0; channel < channels; channel++)
            spectrum[channel] += plane->cells[row * channels + channel] * plane->weights[channel] * rotation;
    }
}

static double complex sum_at(const struct plane *plane, double delay, double rate, double complex *spectrum)
{
    double complex sum = 0;
    stop_fringe(plane, rate, spectrum);
    for (int64_t channel = 0; channel < plane->fringes->channels; channel++)
        sum += spectrum[channel] * turn(-delay * plane->turns[channel]);
    return sum;
}

/* An FFT that pads its input to a power of two. */
struct transform {
    int64_t size;
    struct host_fft *fft;
    float complex *in, *out;
};

static bool transform_make(struct transform *transform, int64_t length, int sign, struct error *error)
{
    for (transform->size = 2; transform->size < OVERSAMPLING * length;)
        transform->size *= 2;
    transform->fft = host_fft_create(
        (struct host_fft_settings){.size = transform->size, .sign = sign, .threads = 1}, error);
    if (!transform->fft)
        return false;
    transform->in = (float complex *)host_fft_frame(transform->fft, 0, 0);
    transform->out = (float complex *)host_fft_frame(transform->fft, 0, 1);
    return true;
}

static void transform_run(const struct transform *transform)
{
    host_fft_run(transform->fft, 0, (cf *)transform->in, (cf *)transform->out);
}

/* Leaves the lags of a spectrum in lags->out. */
static void make_lags(const struct plane *plane, const double complex *spectrum, const struct transform *lags)
{
    double step = grid_step(plane->fringes->observation);
    memset(lags->in, 0, (size_t)lags->size * sizeof *lags->in);
    for (int64_t channel = 0; channel < plane->fringes->channels; channel++)
        lags->in[llround((plane->turns[channel] - plane->turns[0]) / step) & (lags->size - 1)] +=
            (float complex)spectrum[channel];
    transform_run(lags);
}

/* A bin's frequency, from -1/2 to 1/2. */
static double signed_fraction(int64_t bin, int64_t size)
{
    return (double)(2 * bin < size ? bin : bin - size) / (double)size;
}

/* Everything that the search of one baseline writes to. */
struct search {
    struct plane plane;
    struct transform lags, rates;
    double complex *spectrum;
    float complex *lag_rows;
};

static void find_peak(const struct search *search, struct fringe *fringe)
{
    const struct plane *plane = &search->plane;
    const struct fringes *fringes = plane->fringes;
    const struct transform *lags = &search->lags, *rates = &search->rates;
    for (int64_t row = 0; row < fringes->rows; row++) {
        for (int64_t channel = 0; channel < fringes->channels; channel++)
            search->spectrum[channel] =
                plane->cells[row * fringes->channels + channel] * plane->weights[channel];
        make_lags(plane, search->spectrum, lags);
        for (int64_t lag = 0; lag < lags->size; lag++)
            search->lag_rows[lag * fringes->rows + row] = lags->out[lag];
    }
    double highest = 0;
    for (int64_t lag = 0; lag < lags->size; lag++) {
        for (int64_t row = 0; row < rates->size; row++)
            rates->in[row] = row < fringes->rows ? search->lag_rows[lag * fringes->rows + row] : 0;
        transform_run(rates);
        for (int64_t bin = 0; bin < (fringes->rows > 1 ? rates->size : 1); bin++) {
            float complex value = rates->out[bin];
            double power = crealf(value) * crealf(value) + cimagf(value) * cimagf(value);
            if (power > highest) {
                highest = power;
                fringe->delay = 2 * fringes_delay_limit(fringes) * signed_fraction(lag, lags->size);
                fringe->phase_rate = signed_fraction(bin, rates->size) / row_samples(fringes);
            }
        }
    }
}

/* Moves the delay or the rate to the top of the parabola through the sums a step to either side. */
static void climb(const struct search *search, struct fringe *fringe, double *value, double step)
{
    double middle = *value, heights[3];
    for (int i = 0; i < 3; i++) {
        *value = middle + (i - 1) * step;
        heights[i] = cabs(sum_at(&search->plane, fringe->delay, fringe->phase_rate, search->spectrum));
    }
    double curve = 2 * heights[1] - heights[0] - heights[2];
    *value = middle + (curve > 0 ? step * fmax(-1, fmin((heights[2] - heights[0]) / (2 * curve), 1)) : 0);
}

static void search_baseline(struct search *search, struct fringes *fringes, int64_t index)
{
    struct fringe *fringe = &fringes->found[index];
    const struct transform *lags = &search->lags;
    search->plane.cells = fringes->cells + index * fringes->row_capacity * fringes->channels;
    double values = weigh(&search->plane, index);
    find_peak(search, fringe);
    for (int i = 0; i < CLIMBS; i++) {
        climb(search, fringe, &fringe->delay,
              ldexp(2 * fringes_delay_limit(fringes) / (double)lags->size, -i));
        if (fringes->rows > 1)
            climb(search, fringe, &fringe->phase_rate,
                  ldexp(2 * fringes_rate_limit(fringes) / (double)search->rates.size, -i));
    }
    double complex sum = sum_at(&search->plane, fringe->delay, fringe->phase_rate, search->spectrum);
    double trials = (double)(lags->size * search->rates.size);
    fringe->phase = -carg(sum) / (2 * M_PI);
    fringe->coherence = cabs(sum);
    fringe->signal_to_noise = cabs(sum) * sqrt(2 * values);
    fringe->is_found = fringe->signal_to_noise > sqrt(2 * log(trials / FALSE_ALARMS));
    make_lags(&search->plane, search->spectrum, lags);
    for (int64_t i = 0, parts = max_i64(lags->size, FRINGE_LAGS); i < parts; i++) {
        float *shown = &fringe->lags[i * FRINGE_LAGS / parts];
        *shown = fmaxf(*shown, cabsf(lags->out[(i * lags->size / parts + lags->size / 2) % lags->size]));
    }
}

bool fringes_search(struct fringes *fringes, struct error *error)
{
    size_t channels = (size_t)fringes->channels;
    struct search search = {.plane.fringes = fringes};
    bool ok = transform_make(&search.lags, fringes->grid, -1, error) &&
              transform_make(&search.rates, fringes->rows, 1, error) &&
              (search.spectrum = allocate(channels, sizeof *search.spectrum, error)) &&
              (search.lag_rows = allocate((size_t)(search.lags.size * (fringes->rows + 1)),
                                          sizeof *search.lag_rows, error)) &&
              (search.plane.weights = allocate(channels, sizeof(double), error)) &&
              (search.plane.turns = allocate(channels, sizeof(double), error));
    for (int64_t index = 0; ok && index < fringes->count; index++)
        search_baseline(&search, fringes, index);
    host_fft_destroy(search.lags.fft);
    host_fft_destroy(search.rates.fft);
    free(search.spectrum);
    free(search.lag_rows);
    free(search.plane.weights);
    free(search.plane.turns);
    return ok;
}

const struct fringe *fringes_at(const struct fringes *fringes, int64_t index)
{
    return index < fringes->count ? &fringes->found[index] : NULL;
}
