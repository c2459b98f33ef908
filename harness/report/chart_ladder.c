/* The charts with a bar for each step. */
#include <math.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/report/charts.h"
#include "harness/report/stages.h"

static struct values_text name_of(const struct result *rung)
{
    struct values_text name;
    text_format(name.text, sizeof name.text, "%s%s", rung->name, rung->is_stale ? " (stale)" : "");
    return name;
}

/* Long names of many bars are slanted. */
static void set_longest_name(struct figure *figure, const struct ladder *ladder)
{
    int64_t longest = 0;
    for (int i = 0; i < ladder->count; i++)
        longest = max_i64(longest, (int64_t)strlen(name_of(ladder->rungs[i]).text));
    figure_set_number(figure, "longest_name", (double)longest);
}

/* The last dimension is a switch, or counts repeats. */
static void describe_implied(char *text, size_t size, const struct values *shape)
{
    const char *name = shape->items[shape->count - 1].name;
    text_format(text, size, values_get(shape, name) == 1 ? "With %s=1" : "Many %s, back to back", name);
}

bool chart_history(const struct chart_request *request, struct figure *figure)
{
    const struct workload *workload = request->view.results->workload;
    bool has_yardstick = workload->yardstick_name &&
                         workload_shapes_agree(workload, &request->view.shape, &(struct values){0}, true);
    double link_rate = NAN, top_rate = 0;
    char implied[128] = "";
    figure_begin_data(
        figure, "bars"); /* name, rate, kind: 0 a step, 1 a baseline, 2 a step with implied dimensions */
    for (int i = 0; i < request->ladder.count; i++) {
        const struct result *rung = request->ladder.rungs[i];
        link_rate = fmax(link_rate, rung->rate * rung->median_ms /
                                        json_number(json_member(rung->record, "ceilings"), "link_ms"));
        top_rate = fmax(top_rate, chart_rate(request, rung));
        figure_label(figure, name_of(rung).text);
        figure_number(figure, chart_rate(request, rung));
        bool is_longer = rung->shape.count > request->view.shape.count;
        if (is_longer)
            describe_implied(implied, sizeof implied, &rung->shape);
        figure_number(figure, is_longer ? 2 : rung->variant && rung->variant->is_baseline);
        figure_end_row(figure);
    }
    figure_end_data(figure);
    figure_set_text(figure, "shape", "%s", values_describe(&request->view.shape).text);
    figure_set_text(figure, "implied", "%s", implied);
    figure_set_text(figure, "yardstick_name", "%s", has_yardstick ? workload->yardstick_name : "");
    figure_set_number(figure, "yardstick_rate", has_yardstick ? workload->yardstick_rate : 0);
    figure_set_number(figure, "link_rate", workload->is_float_bound ? 0 : fmax(link_rate, 0));
    figure_set_number(figure, "top_rate", top_rate);
    set_longest_name(figure, &request->ladder);
    return request->ladder.count > 0;
}

bool chart_stages(const struct chart_request *request, struct figure *figure)
{
    struct stage_names stages = {0};
    struct ladder staged = {0}; /* only those of exactly this shape: times of other sizes do not compare */
    for (int i = 0; i < request->ladder.count; i++) {
        const struct result *rung = request->ladder.rungs[i];
        if (json_member(rung->record, "stages_ms") && values_equal(&rung->shape, &request->view.shape)) {
            staged.rungs[staged.count++] = rung;
            stage_names_add(&stages, json_member(rung->record, "stages_ms"));
        }
    }
    figure_begin_data(figure, "bars"); /* a row of headings; then name, total, and each stage */
    figure_label(figure, "variant");
    figure_label(figure, "total");
    for (int s = 0; s < stages.count; s++)
        figure_label(figure, stages.names[s]);
    figure_end_row(figure);
    for (int i = 0; i < staged.count; i++) {
        double times_ms[STAGE_NAMES_MAX], total_ms = 0;
        for (int s = 0; s < stages.count; s++) {
            times_ms[s] =
                fmax(json_number(json_member(staged.rungs[i]->record, "stages_ms"), stages.names[s]), 0);
            total_ms += times_ms[s];
        }
        figure_label(figure, name_of(staged.rungs[i]).text);
        figure_number(figure, total_ms);
        for (int s = 0; s < stages.count; s++)
            figure_number(figure, times_ms[s]);
        figure_end_row(figure);
    }
    figure_end_data(figure);
    figure_set_text(figure, "shape", "%s", values_describe(&request->view.shape).text);
    figure_set_number(figure, "stage_count", stages.count);
    figure_set_number(figure, "bar_count", staged.count);
    set_longest_name(figure, &staged);
    return stages.count > 0;
}
