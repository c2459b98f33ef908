/* The charts over lengths. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/report/charts.h"
#include "harness/report/resident.h"

static int64_t length_of(const struct chart_request *request, const struct result *result)
{
    return values_get_or(&result->shape, request->view.results->workload->length, 1);
}

/* True for a result of this variant whose shape is the view's but for its length. */
static bool is_on_curve(const struct chart_request *request, const struct result *result,
                        const struct variant *variant)
{
    struct values shape = request->view.shape;
    values_set(&shape, request->view.results->workload->length, length_of(request, result));
    return result->variant == variant && view_shows_variant(&request->view, result->name) &&
           (request->view.results->workload->has_linked_sizes || values_equal(&result->shape, &shape));
}

static double rate_of(const struct chart_request *request, const struct result *result, bool is_resident)
{
    return is_resident && !request->metric ? resident_rate(result) : chart_rate(request, result);
}

static void set_captions(const struct chart_request *request, struct figure *figure, bool is_resident)
{
    if (is_resident)
        figure_set_text(figure, "timing", "resident");
    cJSON *shape = values_to_json(&request->view.shape);
    cJSON_DeleteItemFromObject(shape, request->view.results->workload->length);
    figure_set_text(figure, "shape", "%s",
                    request->view.results->workload->has_linked_sizes ? ""
                                                                      : values_describe_json(shape).text);
    cJSON_Delete(shape);
}

enum { AXIS_VALUES_MAX = 128 };
struct axis {
    int count;
    int64_t values[AXIS_VALUES_MAX];
};

static void axis_add(struct axis *axis, int64_t value)
{
    axis->values[axis->count] = value;
    int at = 0;
    while (axis->values[at] != value)
        at++;
    axis->count += at == axis->count;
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
        if (text_equal(result->device, request->device) && is_on_curve(request, result, variant) &&
            fabs(setting_of(&heat, result)) <= JSON_MAX_INTEGER && heat.settings.count < AXIS_VALUES_MAX &&
            heat.lengths.count < AXIS_VALUES_MAX) {
            axis_add(&heat.settings, (int64_t)setting_of(&heat, result));
            axis_add(&heat.lengths, length_of(request, result));
        }
    }
    qsort(heat.settings.values, (size_t)heat.settings.count, sizeof(int64_t), compare_integers);
    qsort(heat.lengths.values, (size_t)heat.lengths.count, sizeof(int64_t), compare_integers);
    return heat;
}

static double best_rate(const struct chart_request *request, const struct heat *heat, int64_t setting,
                        int64_t length, bool is_resident)
{
    const struct results *results = request->view.results;
    double rate = NAN;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (length_of(request, result) == length && text_equal(result->device, request->device) &&
            is_on_curve(request, result, heat->variant) && setting_of(heat, result) == (double)setting)
            rate = fmax(rate, rate_of(request, result, is_resident));
    }
    return rate;
}

/* It shows the variant that has the most cells, and of those the latest. */
static bool fill_heatmap(const struct chart_request *request, struct figure *figure, bool is_resident)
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
            double rate =
                best_rate(request, &heat, heat.settings.values[y], heat.lengths.values[x], is_resident);
            top_rate = fmax(top_rate, rate);
            figure_number(figure, x);
            figure_number(figure, y);
            figure_number(figure, rate);
            figure_label(figure, text_count(heat.lengths.values[x]).text);
            figure_label(figure, text_count(heat.settings.values[y]).text);
            figure_end_row(figure);
        }
    figure_end_data(figure);
    set_captions(request, figure, is_resident);
    figure_set_text(figure, "variant", "%s", heat.variant->name);
    const struct parameter *parameter = heat.variant->parameters[0];
    figure_set_text(figure, "parameter", parameter->help ? "%s (%s)" : "%s", parameter->name,
                    parameter->help);
    figure_set_number(figure, "columns", heat.lengths.count);
    figure_set_number(figure, "rows", heat.settings.count);
    figure_set_number(figure, "top_rate", top_rate);
    return top_rate > 0;
}

bool chart_heatmap(const struct chart_request *request, struct figure *figure)
{
    return fill_heatmap(request, figure, false);
}

bool chart_resident_heatmap(const struct chart_request *request, struct figure *figure)
{
    return fill_heatmap(request, figure, true);
}

/* The host that ran beside this device, in one of its runs; or NULL. */
static const char *find_host(const struct chart_request *request)
{
    const struct results *results = request->view.results;
    for (const struct result *host = results->items; host < results->items + results->count; host++)
        for (size_t i = 0; result_is_on_host(host) && i < results->count; i++)
            if (text_equal(results->items[i].device, request->device) && json_text(host->record, "run")[0] &&
                text_equal(json_text(results->items[i].record, "run"), json_text(host->record, "run")))
                return host->device;
    return NULL;
}

/* The next of a variant's best results along the curve, from *index on. */
static const struct result *next_on_curve(const struct chart_request *request, const struct variant *variant,
                                          const char *device, bool is_resident, size_t *index)
{
    const struct results *results = request->view.results;
    while (*index < results->count) {
        size_t at = (*index)++;
        const struct result *result = &results->items[at];
        if (!result->is_best || !text_equal(result->device, device) || !is_on_curve(request, result, variant))
            continue;
        result = is_resident ? resident_best(results, at) : result;
        if (result)
            return result;
    }
    return NULL;
}

static bool fill_curves(const struct chart_request *request, struct figure *figure, bool is_resident)
{
    struct variant_list variants = variants_of(request->view.results->workload);
    const char *host = is_resident ? find_host(request) : NULL;
    int curve_count = 0;
    double top_rate = 0;
    figure_begin_data(figure, "curves"); /* a block a variant: a row with its name; then length, rate */
    for (int v = 0; v < variants.count; v++) {
        const struct variant *variant = variants.items[v];
        const char *device = host && variant->backends == BACKEND_CPU ? host : request->device;
        size_t index = 0;
        int point_count = 0;
        while (next_on_curve(request, variant, device, is_resident, &index))
            point_count++;
        if (point_count < 2)
            continue;
        char name[128];
        text_format(name, sizeof name, "%s%s", variant->name,
                    text_equal(device, request->device) ? "" : " (host)");
        curve_count++;
        figure_label(figure, name);
        figure_label(figure, "rate");
        figure_end_row(figure);
        index = 0;
        for (const struct result *result;
             (result = next_on_curve(request, variant, device, is_resident, &index));) {
            top_rate = fmax(top_rate, rate_of(request, result, is_resident));
            figure_number(figure, (double)length_of(request, result));
            figure_number(figure, rate_of(request, result, is_resident));
            figure_end_row(figure);
        }
        figure_end_row(figure);
        figure_end_row(figure);
    }
    figure_end_data(figure);
    set_captions(request, figure, is_resident);
    figure_set_number(figure, "curve_count", curve_count);
    figure_set_number(figure, "top_rate", top_rate);
    return curve_count > 0;
}

bool chart_length(const struct chart_request *request, struct figure *figure)
{
    return fill_curves(request, figure, false);
}

bool chart_resident(const struct chart_request *request, struct figure *figure)
{
    return fill_curves(request, figure, true);
}

/* The length at which the most results set their first parameter to something other than its default. */
static int64_t most_tuned_length(const struct chart_request *request)
{
    const struct results *results = request->view.results;
    int64_t length = -1;
    int most = 0, count = 0;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        const struct variant *variant = result->variant;
        if (i > 0 && !values_equal(&result->shape, &result[-1].shape))
            count = 0;
        if (variant && variant_parameter_count(variant) > 0 && text_equal(result->device, request->device) &&
            is_on_curve(request, result, variant))
            count += setting_of(&(struct heat){.variant = variant}, result) !=
                     (double)variant->parameters[0]->default_value;
        if (count > most || (count > 0 && count == most && results->workload->steps)) {
            most = count;
            length = length_of(request, result);
        }
    }
    return length;
}

bool chart_blocks(const struct chart_request *request, struct figure *figure)
{
    struct variant_list variants = variants_of(request->view.results->workload);
    int64_t length = most_tuned_length(request);
    const char *parameter = NULL;
    int curve_count = 0;
    figure_begin_data(figure, "curves"); /* a block a variant: a row with its name; then setting, rate */
    for (int v = 0; v < variants.count; v++) {
        struct heat heat = find_heat(request, variants.items[v]);
        double rates[AXIS_VALUES_MAX];
        int point_count = 0;
        for (int i = 0; i < heat.settings.count; i++) {
            rates[i] = best_rate(request, &heat, heat.settings.values[i], length, true);
            point_count += heat.settings.values[i] > 0 && rates[i] > 0;
        }
        if (point_count < 2 || (parameter && !text_equal(parameter, heat.variant->parameters[0]->name)))
            continue;
        parameter = heat.variant->parameters[0]->name;
        curve_count++;
        figure_label(figure, heat.variant->name);
        figure_label(figure, "rate");
        figure_end_row(figure);
        for (int i = 0; i < heat.settings.count; i++) {
            figure_number(figure, (double)heat.settings.values[i]);
            figure_number(figure, rates[i]);
            figure_end_row(figure);
        }
        figure_end_row(figure);
        figure_end_row(figure);
    }
    figure_end_data(figure);
    set_captions(request, figure, true);
    figure_set_text(figure, "parameter", "%s", parameter ? parameter : "");
    figure_set_text(figure, "length", "%s", text_count(length).text);
    figure_set_number(figure, "curve_count", curve_count);
    return curve_count > 0;
}
