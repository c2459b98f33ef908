/* The pictures of the signal-processing blocks. */
#include <math.h>

#include "harness/apps/dsp/study.h"
#include "harness/base/text.h"
#include "harness/report/charts.h"
#include "harness/report/resident.h"

struct drawing {
    const char *device, *host;
    struct figure figure;
    int count;
};

static double rate_on(struct drawing *drawing, const struct result *host)
{
    drawing->host = host ? host->device : drawing->host;
    return host ? host->rate : NAN;
}

static void add_panel(const struct curve *curve, void *context)
{
    struct drawing *drawing = context;
    struct figure *figure = &drawing->figure;
    if (curve->count < 2 || !text_equal(curve->points[0].streamed->device, drawing->device) ||
        study_has_other_taps(curve->points[0].streamed))
        return;
    drawing->count++;
    for (const struct contest *point = curve->points; point < curve->points + curve->count; point++) {
        figure_number(figure, (double)contest_size(point));
        figure_number(figure, point->resident ? resident_rate(point->resident) : NAN);
        figure_number(figure, point->streamed->rate);
        figure_number(figure, rate_on(drawing, point->baseline));
        figure_label(figure, curve->name.text);
        figure_end_row(figure);
    }
    figure_end_row(figure);
    figure_end_row(figure);
}

static bool fill_study(const struct study *study, const struct view_request *request, struct drawing *drawing)
{
    figure_begin_data(&drawing->figure, "panels"); /* a block of data each: size, three rates, name */
    study_each_curve(study, request, add_panel, drawing);
    figure_end_data(&drawing->figure);
    figure_set_number(&drawing->figure, "panel_count", drawing->count);
    return drawing->count > 0;
}

/* Real taps without decimation, at the largest buffer that has several lengths of filter. */
static bool fill_filters(const struct study *study, const struct view_request *request,
                         struct drawing *drawing)
{
    const struct results *firs = study->results[DSP_fir_filter];
    struct figure *figure = &drawing->figure;
    struct contest direct, by_fft;
    int64_t size = 0;
    for (const struct result *fir = firs->items; fir < firs->items + firs->count; fir++)
        if (text_equal(fir->device, drawing->device) && study_has_other_taps(fir) &&
            study_filters(study, request, fir, &direct, &by_fft))
            size = max_i64(size, contest_size(&direct));
    figure_begin_data(figure, "forms"); /* taps, and the rates of the four forms */
    for (const struct result *fir = firs->items; fir < firs->items + firs->count; fir++) {
        if (!text_equal(fir->device, drawing->device) || values_get(&fir->shape, "size") != size ||
            values_get(&fir->shape, "decimation") != 1 || values_get(&fir->shape, "complex") ||
            !study_filters(study, request, fir, &direct, &by_fft))
            continue;
        drawing->count++;
        figure_number(figure, (double)values_get(&fir->shape, "taps"));
        figure_number(figure, direct.streamed->rate);
        figure_number(figure, by_fft.streamed->rate);
        figure_number(figure, rate_on(drawing, direct.baseline));
        figure_number(figure, rate_on(drawing, by_fft.baseline));
        figure_end_row(figure);
    }
    figure_end_data(figure);
    figure_set_text(figure, "buffer", "%s", text_count(size).text);
    return drawing->count > 1;
}

/* True if an earlier workload has results on this device. */
static bool is_drawn(const struct study *study, int workload, const char *device)
{
    for (int w = 0; w < workload; w++)
        for (size_t i = 0; i < study->results[w]->count; i++)
            if (text_equal(study->results[w]->items[i].device, device))
                return true;
    return false;
}

static bool draw(const struct view_request *request, const char *name,
                 bool (*fill)(const struct study *, const struct view_request *, struct drawing *),
                 struct picture_folder *folder, struct error *error)
{
    struct study study;
    bool ok = study_load(&study, request->db_path, error);
    for (int w = 0; ok && w < DSP_WORKLOAD_COUNT; w++) {
        const struct results *results = study.results[w];
        for (size_t first = 0; ok && first < results->count; first = results_device_end(results, first)) {
            struct drawing drawing = {.device = results->items[first].device, .host = "not measured"};
            if (is_drawn(&study, w, drawing.device))
                continue;
            ok = figure_open(&drawing.figure, error);
            if (ok && fill(&study, request, &drawing)) {
                figure_set_text(&drawing.figure, "device", "%s", drawing.device);
                figure_set_text(&drawing.figure, "host", "%s", drawing.host);
                ok = chart_save(&drawing.figure, name, (const char *[]){"dsp", drawing.device, name}, folder,
                                error);
            }
            figure_close(&drawing.figure);
        }
    }
    study_release(&study);
    return ok;
}

bool study_draw_blocks(const struct view_request *request, struct picture_folder *folder, struct error *error)
{
    return draw(request, "study", fill_study, folder, error);
}

bool study_draw_filters(const struct view_request *request, struct picture_folder *folder,
                        struct error *error)
{
    return draw(request, "filters", fill_filters, folder, error);
}
