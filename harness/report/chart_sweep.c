/* The charts over lengths. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/report/charts.h"
#include "harness/tune/axes.h"

static int64_t length_of(const struct chart_request *request, const struct result *result)
{
    return values_get(&result->shape, request->view.results->workload->length);
}

/* True for a result of this device and variant whose shape is the view's but for its length. */
static bool is_on_curve(const struct chart_request *request, const struct result *result,
                        const struct variant *variant)
{
    struct values shape = request->view.shape;
    values_set(&shape, request->view.results->workload->length, length_of(request, result));
    return result->variant == variant && view_shows_variant(&request->view, result->name) &&
           text_equal(result->device, request->device) && values_equal(&result->shape, &shape);
}

static void set_shape(const struct chart_request *request, struct figure *figure)
{
    cJSON *shape = values_to_json(&request->view.shape);
    cJSON_DeleteItemFromObject(shape, request->view.results->workload->length);
    figure_set_text(figure, "shape", "%s", values_describe_json(shape).text);
    cJSON_Delete(shape);
}

/* A variant's best rate for each value of its first parameter and each length. */
struct heat {
    const struct variant *variant;
    struct axis settings, lengths;
};

static double setting_of(const struct heat *heat, const struct result *result)
{
    return json_number(json_member(result->record, "params"), heat->variant->parameters[0]->name);
}

static int compare_integers(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static struct heat find_heat(const struct chart_request *request, const struct variant *variant)
{
    const struct results *results = request->view.results;
    struct heat heat = {.variant = variant};
    for (size_t i = 0; variant_parameter_count(variant) > 0 && i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (is_on_curve(request, result, variant) && fabs(setting_of(&heat, result)) <= JSON_MAX_INTEGER &&
            heat.settings.count < AXIS_VALUES_MAX && heat.lengths.count < AXIS_VALUES_MAX) {
            axis_add(&heat.settings, (int64_t)setting_of(&heat, result));
            axis_add(&heat.lengths, length_of(request, result));
        }
    }
    qsort(heat.settings.values, (size_t)heat.settings.count, sizeof(int64_t), compare_integers);
    qsort(heat.lengths.values, (size_t)heat.lengths.count, sizeof(int64_t), compare_integers);
    return heat;
}

static double best_rate(const struct chart_request *request, const struct heat *heat, int64_t setting,
                        int64_t length)
{
    const struct results *results = request->view.results;
    double rate = NAN;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (length_of(request, result) == length && is_on_curve(request, result, heat->variant) &&
            setting_of(heat, result) == (double)setting)
            rate = fmax(rate, result->rate);
    }
    return rate;
}

/* It shows the variant that has the most cells, and of those the latest. */
bool chart_heatmap(const struct chart_request *request, struct figure *figure)
{
    struct variant_list variants = variants_of(request->view.results->workload);
    struct heat heat = {0};
    for (int v = 0; v < variants.count; v++) {
        struct heat other = find_heat(request, variants.items[v]);
        if (other.settings.count > 1 &&
            other.settings.count * other.lengths.count >= heat.settings.count * heat.lengths.count)
            heat = other;
    }
    if (!heat.variant)
        return false;
    double top_rate = 0;
    figure_begin_data(figure, "cells"); /* x, y, rate, length, setting */
    for (int x = 0; x < heat.lengths.count; x++)
        for (int y = 0; y < heat.settings.count; y++) {
            double rate = best_rate(request, &heat, heat.settings.values[y], heat.lengths.values[x]);
            top_rate = fmax(top_rate, rate);
            figure_number(figure, x);
            figure_number(figure, y);
            figure_number(figure, rate);
            figure_label(figure, text_count(heat.lengths.values[x]).text);
            figure_label(figure, text_count(heat.settings.values[y]).text);
            figure_end_row(figure);
        }
    figure_end_data(figure);
    set_shape(request, figure);
    figure_set_text(figure, "variant", "%s", heat.variant->name);
    figure_set_text(figure, "parameter", "%s (%s)", heat.variant->parameters[0]->name,
                    heat.variant->parameters[0]->help);
    figure_set_number(figure, "columns", heat.lengths.count);
    figure_set_number(figure, "rows", heat.settings.count);
    figure_set_number(figure, "top_rate", top_rate);
    return true;
}

bool chart_length(const struct chart_request *request, struct figure *figure)
{
    const struct results *results = request->view.results;
    struct variant_list variants = variants_of(results->workload);
    int curve_count = 0;
    double top_rate = 0;
    figure_begin_data(figure, "curves"); /* a block a variant: a row with its name; then length, rate */
    for (int v = 0; v < variants.count; v++) {
        int point_count = 0;
        for (size_t i = 0; i < results->count; i++)
            point_count +=
                results->items[i].is_best && is_on_curve(request, &results->items[i], variants.items[v]);
        if (point_count < 2)
            continue;
        curve_count++;
        figure_label(figure, variants.items[v]->name);
        figure_label(figure, "rate");
        figure_end_row(figure);
        for (size_t i = 0; i < results->count; i++) {
            const struct result *result = &results->items[i];
            if (!result->is_best || !is_on_curve(request, result, variants.items[v]))
                continue;
            top_rate = fmax(top_rate, result->rate);
            figure_number(figure, (double)length_of(request, result));
            figure_number(figure, result->rate);
            figure_end_row(figure);
        }
        figure_end_row(figure);
        figure_end_row(figure);
    }
    figure_end_data(figure);
    set_shape(request, figure);
    figure_set_number(figure, "curve_count", curve_count);
    figure_set_number(figure, "top_rate", top_rate);
    return curve_count > 0;
}
