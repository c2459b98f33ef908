#include "harness/apps/holo/pictures.h"

#include <math.h>
#include <stdlib.h>

#include "harness/print/gnuplot.h"

enum { PIXELS_MAX = 512 };

struct axis {
    double low, step; /* the middle of the first pixel, and the pitch */
    int64_t pixels;
};

struct pixel {
    double amplitude, phase;
    int64_t points;
};

/* A pixel for each distinct value where values repeat, as in a grid; else a few points to a pixel. */
static struct axis fit_axis(const struct plane *plane, bool is_y, double *values)
{
    for (int64_t i = 0; i < plane->count; i++)
        values[i] = is_y ? plane->positions[i].y : plane->positions[i].x;
    qsort(values, (size_t)plane->count, sizeof *values, compare_doubles);
    int64_t pixels = 1;
    for (int64_t i = 1; i < plane->count; i++)
        pixels += values[i] != values[i - 1];
    if (pixels > plane->count / 2)
        pixels = (int64_t)(sqrt((double)plane->count) / 2);
    pixels = min_i64(max_i64(pixels, 2), PIXELS_MAX);
    double extent = values[plane->count - 1] - values[0];
    return (struct axis){values[0], (extent > 0 ? extent : HOLO_WAVELENGTH) / (double)(pixels - 1), pixels};
}

/* A pixel has the mean amplitude of its points, and the phase of the last. */
static void write_pixels(struct figure *figure, const struct plane *plane, struct axis x, struct axis y,
                         struct pixel *pixels)
{
    for (int64_t i = 0; i < plane->count; i++) {
        struct position at = plane->positions[i];
        struct pixel *pixel =
            &pixels[llround((at.y - y.low) / y.step) * x.pixels + llround((at.x - x.low) / x.step)];
        *pixel = (struct pixel){pixel->amplitude + plane->amplitudes[i], plane->phases[i], pixel->points + 1};
    }
    figure_begin_data(figure, "pixels");
    for (int64_t row = 0; row < y.pixels; row++)
        for (int64_t column = 0; column < x.pixels; column++) {
            const struct pixel *pixel = &pixels[row * x.pixels + column];
            figure_number(figure, (x.low + (double)column * x.step) * 1e3);
            figure_number(figure, (y.low + (double)row * y.step) * 1e3);
            figure_number(figure, pixel->amplitude / (double)max_i64(pixel->points, 1));
            figure_number(figure, pixel->phase);
            figure_end_row(figure);
        }
    figure_end_data(figure);
}

bool picture_of_plane(const struct plane *plane, const char *title, const char *path, struct error *error)
{
    struct figure figure;
    double *values = allocate((size_t)plane->count, sizeof *values, error);
    struct pixel *pixels = allocate(PIXELS_MAX * PIXELS_MAX, sizeof *pixels, error);
    bool ok = values && pixels && figure_open(&figure, error);
    if (ok) {
        struct axis x = fit_axis(plane, false, values), y = fit_axis(plane, true, values);
        figure_set_text(&figure, "heading", "%s", title);
        write_pixels(&figure, plane, x, y, pixels);
        ok = figure_draw(&figure, "light", path, error);
        figure_close(&figure);
    }
    free(values);
    free(pixels);
    return ok;
}

bool picture_of_estimate(const struct estimate *estimate, const char *title, const char *path,
                         struct error *error)
{
    struct figure figure;
    if (!figure_open(&figure, error))
        return false;
    figure_set_text(&figure, "heading", "%s", title);
    figure_begin_data(&figure, "rounds");
    double largest = 0;
    for (const struct round *round = estimate->rounds; round < estimate->rounds + estimate->round_count;
         round++) {
        figure_number(&figure, round->elapsed_ms);
        figure_number(&figure, round->measured_error);
        figure_number(&figure, round->standard_error);
        figure_end_row(&figure);
        largest = isfinite(round->measured_error) ? fmax(largest, round->measured_error) : largest;
    }
    figure_end_data(&figure);
    bool ok = (largest > 0 || FAIL(error, ERROR_INPUT,
                                   "there is no error to plot, as the sum was exact or all noise; "
                                   "change --samples, or leave out --plot")) &&
              figure_draw(&figure, "estimate", path, error);
    figure_close(&figure);
    return ok;
}
