#include "harness/apps/correlate/overview.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/text.h"
#include "harness/print/gnuplot.h"

/* The curves are the first baselines: (0,0), (0,1), ... Past these limits, neighbours share a point or cell.
 */
enum { CURVES_MAX = 6, POINTS_MAX = 2048, CELLS_MAX = 128 };

struct overview {
    const struct observation *observation;
    const struct selection *inputs;
    int64_t channels, baselines, curves, point_channels;
    double points[CURVES_MAX][POINTS_MAX][2];
    double amplitudes[]; /* of each baseline, summed over channels and integrations */
};

struct overview *overview_create(const struct observation *observation, struct error *error)
{
    const struct selection *inputs = &observation->inputs;
    int64_t baselines = inputs->count * (inputs->count + 1) / 2;
    struct overview *overview = allocate(1, sizeof *overview + (size_t)baselines * sizeof(double), error);
    if (!overview)
        return NULL;
    overview->inputs = inputs;
    overview->observation = observation;
    overview->channels = observation_channels(observation);
    overview->baselines = baselines;
    overview->curves = min_i64(baselines, CURVES_MAX);
    overview->point_channels = divide_up(overview->channels, POINTS_MAX);
    return overview;
}

void overview_add(struct overview *overview, const struct integration *integration, const double *values)
{
    for (int64_t channel = 0, at = 0; channel < overview->channels; channel++)
        for (int64_t baseline = 0; baseline < overview->baselines; baseline++, at += 2) {
            double weight = overview->observation->is_averaged ? (double)integration->valid[baseline] : 1;
            double re = values ? weight * values[at] : (double)integration->sums[at],
                   im = values ? weight * values[at + 1] : (double)integration->sums[at + 1];
            overview->amplitudes[baseline] += sqrt(re * re + im * im);
            if (baseline < overview->curves) {
                double *point = overview->points[baseline][channel / overview->point_channels];
                point[0] += re;
                point[1] += im;
            }
        }
}

static void put_curve(const struct overview *overview, int64_t curve, const char *name, int64_t valid,
                      struct figure *figure)
{
    for (int64_t first = 0; first < overview->channels; first += overview->point_channels) {
        const double *point = overview->points[curve][first / overview->point_channels];
        int64_t channels = min_i64(overview->point_channels, overview->channels - first);
        double amplitude = hypot(point[0], point[1]);
        figure_number(figure, (double)observation_channel_number(overview->observation, first));
        figure_number(figure, amplitude / (double)channels / (double)max_i64(valid, 1));
        figure_number(figure, amplitude > 0 ? atan2(point[1], point[0]) * 180 / M_PI : NAN);
        figure_label(figure, name);
        figure_end_row(figure);
    }
    figure_end_row(figure);
    figure_end_row(figure);
}

static void put_curves(const struct overview *overview, const int64_t *valid, struct figure *figure)
{
    const struct selection *inputs = overview->inputs;
    char names[CURVES_MAX * 32] = "";
    figure_begin_data(figure, "curves");
    for (int64_t curve = 0, i = 0, j = 0; curve < overview->curves; curve++) {
        text_append(names, sizeof names, " (%" PRId64 ",%" PRId64 ")", selection_at(inputs, i),
                    selection_at(inputs, j));
        put_curve(overview, curve, i == j ? "auto" : "cross", valid[curve], figure);
        if (++j == inputs->count)
            j = ++i;
    }
    figure_end_data(figure);
    figure_set_text(figure, "names", "%s", names);
    figure_set_number(figure, "first_channel", (double)observation_channel_number(overview->observation, 0));
    figure_set_number(figure, "last_channel",
                      (double)observation_channel_number(overview->observation, overview->channels - 1));
}

static double mean_amplitude(const struct overview *overview, const int64_t *valid, int64_t i, int64_t j)
{
    int64_t baseline = observation_baseline(overview->observation, i, j);
    return overview->amplitudes[baseline] / (double)max_i64(valid[baseline], 1);
}

/* A cell shows the largest coherence of its baselines. */
static void put_matrix(const struct overview *overview, const int64_t *valid, struct figure *figure)
{
    int64_t inputs = overview->inputs->count, side = divide_up(inputs, CELLS_MAX);
    double top = 0;
    figure_begin_data(figure, "cells");
    for (int64_t row = 0; row < inputs; row += side)
        for (int64_t column = 0; column < inputs; column += side) {
            double largest = NAN;
            for (int64_t i = row; i < min_i64(row + side, inputs); i++)
                for (int64_t j = column; j < min_i64(column + side, inputs); j++) {
                    double power =
                        mean_amplitude(overview, valid, i, i) * mean_amplitude(overview, valid, j, j);
                    if (power > 0 && (i != j || inputs == 1))
                        largest = fmax(largest, mean_amplitude(overview, valid, i, j) / sqrt(power));
                }
            top = fmax(top, largest);
            figure_number(figure, (double)column + (double)(side - 1) / 2);
            figure_number(figure, (double)row + (double)(side - 1) / 2);
            figure_number(figure, largest);
            figure_end_row(figure);
        }
    figure_end_data(figure);
    figure_set_number(figure, "inputs", (double)inputs);
    figure_set_number(figure, "half_side", (double)side / 2);
    figure_set_number(figure, "top_coherence", top > 0 ? top : 1);
}

/* The lag spectra have the colours of their curves. */
static void put_lags(const struct overview *overview, const struct fringes *fringes, struct figure *figure)
{
    char colours[OVERVIEW_LAGS * 8] = "";
    const struct fringe *fringe;
    figure_begin_data(figure, "lags");
    for (int64_t k = 0; fringes && (fringe = fringes_at(fringes, k)); k++) {
        int64_t curve = observation_baseline(overview->observation, fringe->first, fringe->second);
        if (curve >= overview->curves)
            break;
        text_append(colours, sizeof colours, " %d", (int)curve + 1);
        for (int i = 0; i < FRINGE_LAGS; i++) {
            if (i > 0 && fringe->lags[i] == fringe->lags[i - 1]) /* a short spectrum has fewer lags */
                continue;
            figure_number(figure, fringes_delay_limit(fringes) * (2.0 * i / FRINGE_LAGS - 1));
            figure_number(figure, fringe->lags[i]);
            figure_end_row(figure);
        }
        figure_end_row(figure);
        figure_end_row(figure);
    }
    figure_end_data(figure);
    figure_set_text(figure, "lag_colours", "%s", colours);
}

bool overview_draw(const struct overview *overview, const int64_t *valid, const struct fringes *fringes,
                   const char *title, const char *path, struct error *error)
{
    struct figure figure;
    if (!figure_open(&figure, error))
        return false;
    figure_set_text(&figure, "heading", "%s", title);
    put_curves(overview, valid, &figure);
    put_lags(overview, fringes, &figure);
    put_matrix(overview, valid, &figure);
    bool ok = figure_draw(&figure, "correlation", path, error);
    figure_close(&figure);
    return ok;
}
