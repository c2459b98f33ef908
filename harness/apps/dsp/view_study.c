/* The tables of the signal-processing blocks. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/apps/dsp/study.h"
#include "harness/base/text.h"
#include "harness/report/resident.h"

struct table {
    const struct view_request *request;
    struct view *view;
    struct study study;
    const char *device; /* of the first row */
};

static bool open_table(struct table *table, const struct view_request *request, struct view *view)
{
    *table = (struct table){.request = request, .view = view};
    return study_load(&table->study, request->db_path, &view->sheet.failure);
}

static void add_columns(struct sheet *sheet, const char *const *headings)
{
    for (; *headings; headings++)
        sheet_number_column(sheet, *headings);
}

static void add_rate(struct table *table, cJSON *row, const char *key, double rate)
{
    json_add_figure(row, key, rate);
    sheet_cell(&table->view->sheet, "%s", isfinite(rate) ? rate_describe(rate).text : "");
}

static void add_share(struct table *table, cJSON *row, const char *key, double share)
{
    json_add_figure(row, key, share);
    sheet_number(&table->view->sheet, 100 * share, 0, "%");
}

static double rate_or_none(const struct result *result)
{
    return result ? resident_rate(result) : NAN;
}

/* The first row's device is in the caption. Others are remarked on. */
static void add_remarks(struct table *table, cJSON *row, const struct result *result,
                        const struct result *host, bool is_stale)
{
    struct view *view = table->view;
    char remarks[256] = "";
    if (!table->device) {
        table->device = result->device;
        text_append(view->caption, sizeof view->caption, ", on %s:", result->device);
    }
    if (!text_equal(table->device, result->device))
        text_list(remarks, sizeof remarks, result->device);
    if (host) {
        cJSON_AddStringToObject(row, "host", host->device);
        view_add_footnote(view, "The host of %s: %s.", result->device, host->device);
    }
    if (is_stale) {
        text_list(remarks, sizeof remarks, "stale");
        view_add_footnote(view, "stale: measured with other sources than the variant has now.");
    }
    json_set(row, "stale", cJSON_CreateBool(is_stale));
    sheet_cell(&view->sheet, "%s", remarks);
}

/* The first point from which the device wins at every size; the count of points if there is none. */
static int find_first_win(const struct curve *curve)
{
    int first = curve->count;
    while (first > 0 && contest_gain(&curve->points[first - 1]) > 1)
        first--;
    return first;
}

/* Where the straight line between a loss and a win, on logarithmic axes, has a gain of 1. Two digits. */
static double interpolate(const struct contest *loss, const struct contest *win)
{
    double below = log(contest_gain(loss)), above = log(contest_gain(win)), low = (double)contest_size(loss);
    double size = low * pow((double)contest_size(win) / low, below / (below - above));
    double unit = pow(10, fmax(0, floor(log10(size)) - 1));
    return unit * round(size / unit);
}

static void add_break_even(struct table *table, cJSON *row, const struct curve *curve)
{
    struct sheet *sheet = &table->view->sheet;
    int first = find_first_win(curve);
    bool wins = first < curve->count;
    double size = wins && first > 0 ? interpolate(&curve->points[first - 1], &curve->points[first]) : NAN;
    const char *verdict = wins ? "accelerated" : curve->points[curve->count - 1].baseline ? "enabled" : "";
    if (wins)
        cJSON_AddNumberToObject(row, "wins_from", (double)contest_size(&curve->points[first]));
    json_add_figure(row, "break_even", size);
    cJSON_AddStringToObject(row, "verdict", verdict);
    if (isfinite(size))
        sheet_cell(sheet, "%s", text_count((int64_t)size).text);
    else if (wins)
        sheet_cell(sheet, "under %s", text_count(contest_size(&curve->points[first])).text);
    else
        sheet_cell(sheet, "%s", verdict[0] ? "none" : "");
    sheet_cell(sheet, "%s", verdict);
}

static double share_of(const struct result *result, const char *ceiling)
{
    return json_number(json_member(result->record, "ceilings"), ceiling) / result->median_ms;
}

static void add_study_row(const struct curve *curve, void *context)
{
    struct table *table = context;
    const struct contest *largest = &curve->points[curve->count - 1];
    if (study_has_other_taps(largest->streamed))
        return;
    bool is_stale = false;
    for (int i = 0; i < curve->count; i++)
        is_stale |= contest_is_stale(&curve->points[i]);
    cJSON *row = view_add_row(table->view, "study_row", largest->streamed);
    sheet_cell(&table->view->sheet, "%s", curve->name.text);
    sheet_cell(&table->view->sheet, "%s", text_count(contest_size(largest)).text);
    add_rate(table, row, "resident_rate", rate_or_none(largest->resident));
    sheet_cell(&table->view->sheet, "%s", rate_describe(largest->streamed->rate).text);
    add_share(table, row, "duplex_share", share_of(largest->streamed, "duplex_ms"));
    add_share(table, row, "link_share", share_of(largest->streamed, "link_ms"));
    add_rate(table, row, "baseline_rate", rate_or_none(largest->baseline));
    add_rate(table, row, "threads_rate", rate_or_none(largest->threads));
    add_break_even(table, row, curve);
    add_remarks(table, row, largest->streamed, largest->baseline, is_stale);
}

static void view_study(const struct view_request *request, struct view *view)
{
    struct table table;
    text_copy(view->caption, sizeof view->caption, "Samples a second at the largest buffer");
    sheet_text_column(&view->sheet, "Block");
    add_columns(&view->sheet,
                (const char *const[]){"Buffer", "Resident", "With transfers", "Of the link", "Of copy in",
                                      "VOLK, one thread", "All threads", "Break-even buffer", NULL});
    sheet_text_column(&view->sheet, "Verdict");
    sheet_text_column(&view->sheet, "Remarks");
    if (open_table(&table, request, view))
        study_each_curve(&table.study, request, add_study_row, &table);
    if (table.device)
        view_add_footnote(
            view, "Of the link: against bare copies of the same inputs and outputs, both ways at once. "
                  "Of copy in: against those of the inputs alone.");
    if (table.device)
        view_add_footnote(
            view,
            "accelerated: with transfers it beats the one thread from the break-even buffer on, which is "
            "interpolated between measured sizes. enabled: it runs, but does not win at the largest.");
    study_release(&table.study);
}

/* True if no larger buffer of the same kind was measured. */
static bool is_largest(const struct results *results, const struct result *result)
{
    for (const struct result *other = result + 1; other < results->items + results->count; other++)
        if (other->is_best && text_equal(other->name, result->name) &&
            text_equal(other->device, result->device) &&
            workload_shapes_agree(results->workload, &other->shape, &result->shape, true))
            return false;
    return true;
}

/* An FFT's yardstick is a bare one. */
static const struct result *find_yardstick(const struct results *results, const struct result *result)
{
    struct values shape = result->shape;
    bool is_fft = values_find(&shape, "windowed") != NULL;
    if (is_fft)
        values_set(&shape, "windowed", 0);
    return study_resident(results, is_fft ? "cufft" : "unfused", result->device, &shape);
}

static void add_kernel_row(struct table *table, const struct results *results, const struct result *result)
{
    struct sheet *sheet = &table->view->sheet;
    const struct result *yardstick = find_yardstick(results, result);
    double bytes = json_number(result->record, "input_bytes") + json_number(result->record, "output_bytes");
    double traffic_gbs = bytes / resident_ms(result) * 1e-6,
           gain = resident_rate(result) / rate_or_none(yardstick);
    char of_yardstick[64];
    text_format(of_yardstick, sizeof of_yardstick, "x %s%s",
                yardstick && values_find(&result->shape, "windowed") ? "bare " : "",
                yardstick ? yardstick->name : "");
    cJSON *row = view_add_row(table->view, "kernel_row", result);
    sheet_cell(sheet, "%s", study_name(results->workload, &result->shape).text);
    sheet_cell(sheet, "%s", text_count(values_get(&result->shape, "size")).text);
    add_rate(table, row, "resident_rate", resident_rate(result));
    sheet_number(sheet, traffic_gbs, 0, "");
    add_share(table, row, "copy_share",
              traffic_gbs / 2 / json_number(json_member(result->record, "ceilings"), "copy_gbs"));
    json_add_figure(row, "vs_baseline", gain);
    sheet_number(sheet, gain, 2, of_yardstick);
    add_remarks(table, row, result, NULL, result->is_stale || (yardstick && yardstick->is_stale));
}

static void view_kernels(const struct view_request *request, struct view *view)
{
    struct table table;
    text_copy(view->caption, sizeof view->caption, "Resident, at the largest buffer");
    sheet_text_column(&view->sheet, "Block");
    add_columns(&view->sheet, (const char *const[]){"Buffer", "Samples/s", "GB/s, in and out",
                                                    "Of a device copy", "vs. baseline", NULL});
    sheet_text_column(&view->sheet, "Remarks");
    bool ok = open_table(&table, request, view);
    for (int w = 0; ok && w < DSP_WORKLOAD_COUNT; w++) {
        const struct results *results = table.study.results[w];
        for (size_t i = 0; i < results->count; i++) {
            const struct result *result = &results->items[i];
            if (result->is_best && text_equal(result->name, "v0.1") &&
                view_shows_device(request, result->device) && !study_has_other_taps(result) &&
                is_largest(results, result) && resident_best(results, i))
                add_kernel_row(&table, results, resident_best(results, i));
        }
    }
    study_release(&table.study);
}

static void add_filter_row(struct table *table, const struct contest *direct, const struct contest *by_fft)
{
    static const char *const names[] = {"device FIR", "device FFT", "host FIR", "host FFT"};
    static const char *const keys[] = {"device_fir_rate", "device_fft_rate", "host_fir_rate",
                                       "host_fft_rate"};
    const double rates[] = {direct->streamed->rate, by_fft->streamed->rate, rate_or_none(direct->baseline),
                            rate_or_none(by_fft->baseline)};
    const struct values *shape = &direct->streamed->shape;
    struct sheet *sheet = &table->view->sheet;
    size_t fastest = 0;
    for (size_t i = 1; i < COUNT_OF(rates); i++)
        fastest = rates[i] > rates[fastest] ? i : fastest;
    const struct result *const forms[] = {direct->streamed, by_fft->streamed, direct->baseline,
                                          by_fft->baseline};
    cJSON *row = view_add_row(table->view, "filter_row", forms[fastest]);
    json_set(row, "device", cJSON_CreateString(json_text(direct->streamed->record, "device")));
    sheet_cell(sheet, "%s", text_count(contest_size(direct)).text);
    sheet_cell(sheet, "%" PRId64 "%s", values_get(shape, "taps"),
               values_get(shape, "complex") ? " complex" : "");
    sheet_cell(sheet, "%s",
               values_get(shape, "decimation") > 1 ? text_count(values_get(shape, "decimation")).text : "");
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        add_rate(table, row, keys[i], rates[i]);
    cJSON_AddStringToObject(row, "fastest", names[fastest]);
    sheet_cell(sheet, "%s", names[fastest]);
    add_remarks(table, row, direct->streamed, direct->baseline,
                contest_is_stale(direct) || contest_is_stale(by_fft));
}

static void view_filters(const struct view_request *request, struct view *view)
{
    struct table table;
    text_copy(view->caption, sizeof view->caption,
              "Samples a second, the device with transfers and the host with one thread");
    add_columns(&view->sheet, (const char *const[]){"Buffer", "Taps", "Decimation", "Device FIR",
                                                    "Device FFT", "Host FIR", "Host FFT", NULL});
    sheet_text_column(&view->sheet, "Fastest");
    sheet_text_column(&view->sheet, "Remarks");
    bool ok = open_table(&table, request, view);
    const struct results *firs = table.study.results[DSP_fir_filter];
    struct contest direct, by_fft;
    for (size_t i = 0; ok && i < firs->count; i++)
        if (study_filters(&table.study, request, &firs->items[i], &direct, &by_fft))
            add_filter_row(&table, &direct, &by_fft);
    study_release(&table.study);
}

/* Where a device pays; the kernels against copies and libraries; and the fastest form of a filter. */
const struct view_kind dsp_views[3] = {
    {.name = "study", .fill = view_study, .draw = study_draw_blocks},
    {.name = "kernels", .fill = view_kernels},
    {.name = "filters", .fill = view_filters, .draw = study_draw_filters},
};
