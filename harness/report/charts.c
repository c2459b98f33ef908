#include "harness/report/charts.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/report/metrics.h"

static const struct chart {
    const char *name, *script;
    bool (*fill)(const struct chart_request *request, struct figure *figure);
    bool needs_two_times; /* a user's kernel has no pipeline time, so this would repeat another chart */
} CHARTS[] = {
    {"history", "history", chart_history, false},
    {"stages", "stages", chart_stages, false},
    {"heatmap", "heatmap", chart_heatmap, false},
    {"length", "length", chart_length, false},
    {"resident-blocks", "heatmap", chart_resident_heatmap, true},
    {"resident", "length", chart_resident, true},
    {"blocks", "blocks", chart_blocks, false},
    {"scaling", "scaling", chart_scaling, false},
    {"roofline", "roofline", chart_roofline, false},
    {"peers", "peers", chart_peers, false},
};

double chart_rate(const struct chart_request *request, const struct result *result)
{
    return request->metric ? json_number(json_member(result->record, "metrics"), request->metric)
                           : result->rate;
}

/* Lower-case letters and digits, with one hyphen for each run of anything else. */
static void make_slug(char *slug, size_t size, const char *name)
{
    size_t length = 0;
    for (; *name && length + 1 < size; name++)
        if (isalnum((unsigned char)*name))
            slug[length++] = (char)tolower((unsigned char)*name);
        else if (length > 0 && slug[length - 1] != '-')
            slug[length++] = '-';
    slug[length - (length > 0 && slug[length - 1] == '-')] = '\0';
}

bool chart_save(struct figure *figure, const char *script, const char *const names[3],
                struct picture_folder *folder, struct error *error)
{
    static const char *const formats[] = {"svg", "png"};
    char slug[128], workload[128], path[PATH_MAX];
    text_copy(workload, sizeof workload, names[0]);
    text_flatten(workload);
    for (char *slash = workload; (slash = strchr(slash, '/')) != NULL;)
        *slash = '-';
    make_slug(slug, sizeof slug, names[1]);
    if (folder->take) {
        text_format(path, sizeof path, "%s-%s-%s.svg", workload, slug, names[2]);
        return folder->take(folder, figure, script, path, error);
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++, folder->file_count++) {
        text_format(path, sizeof path, "%s/%s-%s-%s.%s", folder->directory, workload, slug, names[2],
                    formats[i]);
        if (!directory_make(folder->directory, error) || !figure_draw(figure, script, path, error))
            return false;
        fprintf(folder->listing, "%s\n", path);
    }
    return true;
}

static bool draw_chart(const struct chart_request *request, const struct chart *chart,
                       struct picture_folder *folder, struct error *error)
{
    const struct workload *workload = request->view.results->workload;
    struct figure figure;
    if (workload->steps && chart->needs_two_times)
        return true;
    if (!figure_open(&figure, error))
        return false;
    figure_set_text(&figure, "workload", "%s", workload->name);
    figure_set_text(&figure, "device", "%s", request->device);
    figure_set_text(&figure, "unit", "%s", workload->unit);
    figure_set_text(&figure, "timing", "%s", workload->steps ? "resident" : "host to host");
    if (request->metric)
        figure_set_text(&figure, "metric", "%s", request->metric);
    figure_set_text(&figure, "length_name", "%s", workload->length);
    bool ok = !chart->fill(request, &figure) ||
              chart_save(&figure, chart->script,
                         (const char *[]){workload->name, request->device, chart->name}, folder, error);
    figure_close(&figure);
    return ok;
}

bool charts_draw(const struct view_request *request, struct picture_folder *folder, struct error *error)
{
    const struct results *results = request->results;
    for (size_t first = 0; first < results->count; first = results_device_end(results, first)) {
        struct chart_request chart = {
            .view = *request, .device = results->items[first].device, .metric = metric_for_charts(results)};
        if (!view_shows_device(request, chart.device))
            continue;
        struct ladder all = results_ladder(results, chart.device, &request->shape);
        for (int i = 0; i < all.count; i++)
            if (view_shows_variant(request, all.rungs[i]->name))
                chart.ladder.rungs[chart.ladder.count++] = all.rungs[i];
        for (size_t i = 0; i < COUNT_OF(CHARTS); i++)
            if (!draw_chart(&chart, &CHARTS[i], folder, error))
                return false;
    }
    return true;
}
