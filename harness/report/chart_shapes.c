/* The charts of resident results across shapes. */
#include <math.h>

#include "harness/base/text.h"
#include "harness/report/charts.h"
#include "harness/report/resident.h"

/* Gives a result its place on a chart, or leaves it out. */
typedef bool locator(const struct chart_request *request, const struct result *result, double *x, double *y);

/* The data "curves": a block for each variant, with its name and then its points. It returns the number of
 * points. */
static int add_curves(const struct chart_request *request, struct figure *figure, locator *locate,
                      bool needs_curve)
{
    const struct results *results = request->view.results;
    struct variant_list variants = variants_of(results->workload);
    int curve_count = 0, point_count = 0;
    figure_begin_data(figure, "curves");
    for (int v = 0; v < variants.count; v++) {
        int before = point_count;
        for (size_t i = 0; view_shows_variant(&request->view, variants.items[v]->name) && i < results->count;
             i++) {
            const struct result *first = &results->items[i];
            bool is_wanted = first->is_best && first->variant == variants.items[v] &&
                             text_equal(first->device, request->device);
            const struct result *result = is_wanted ? resident_best(results, i) : NULL;
            double x, y;
            if (!result || !locate(request, result, &x, &y) || !(x > 0 && y > 0))
                continue;
            if (point_count++ == before) {
                figure_label(figure, result->name);
                figure_label(figure, "y");
                figure_end_row(figure);
            }
            figure_number(figure, x);
            figure_number(figure, y);
            figure_end_row(figure);
        }
        if (point_count > before) {
            curve_count++;
            figure_end_row(figure);
            figure_end_row(figure);
        }
    }
    figure_end_data(figure);
    figure_set_number(figure, "curve_count", curve_count);
    return point_count > curve_count || !needs_curve ? point_count : 0; /* one point a variant is no curve */
}

static bool locate_share(const struct chart_request *request, const struct result *result, double *x,
                         double *y)
{
    const struct results *results = request->view.results;
    if (!scaling_includes(results, result, &request->view.shape))
        return false;
    *x = (double)values_get(&result->shape, scaling_dimension(results->workload));
    *y = 100 * resident_share(result);
    /* A variant that was measured only at the default is not part of this study. */
    for (const struct result *other = results->items; other < results->items + results->count; other++)
        if (other->variant == result->variant &&
            !workload_shapes_agree(results->workload, &other->shape, &result->shape, true) &&
            text_equal(other->device, result->device) &&
            scaling_includes(results, other, &request->view.shape))
            return true;
    return false;
}

bool chart_scaling(const struct chart_request *request, struct figure *figure)
{
    const struct workload *workload = request->view.results->workload;
    if (!scaling_dimension(workload))
        return false;
    cJSON *shape = values_to_json(&request->view.shape);
    cJSON_DeleteItemFromObject(shape, workload->length);
    cJSON_DeleteItemFromObject(shape, scaling_dimension(workload));
    figure_set_text(figure, "shape", "%s", values_describe_json(shape).text);
    figure_set_text(figure, "dimension", "%s", scaling_dimension(workload));
    cJSON_Delete(shape);
    return add_curves(request, figure, locate_share, true) > 0;
}

static bool locate_intensity(const struct chart_request *request, const struct result *result, double *x,
                             double *y)
{
    struct footprint footprint = {0};
    struct error checked_before;
    request->view.results->workload->measure(&result->shape, &footprint, &checked_before);
    *x = footprint.int8_operations /
         (double)(footprint_input_bytes(&footprint) + footprint_output_bytes(&footprint));
    *y = footprint.int8_operations / resident_ms(result) * 1e-9;
    double share;
    return locate_share(request, result, &share, &share);
}

/* That of the device's first result that has one. Without any, results are older, and can only be of int8. */
static enum operation_type roof_type(const struct chart_request *request)
{
    const struct results *results = request->view.results;
    for (const struct result *result = results->items; result < results->items + results->count; result++)
        for (enum operation_type type = OPERATIONS_INT8; type < OPERATION_TYPES; type++)
            if (text_equal(result->device, request->device) &&
                text_equal(json_text(result->record, "operation_type"), OPERATION_TYPE_NAMES[type]))
                return type;
    return OPERATIONS_INT8;
}

static bool locate_work(const struct chart_request *request, const struct result *result, double *x,
                        double *y)
{
    double operations = json_number(result->record, "operations");
    *x = operations / json_number(result->record, "bytes");
    *y = operations / resident_ms(result) * 1e-9;
    return text_equal(json_text(result->record, "operation_type"), OPERATION_TYPE_NAMES[roof_type(request)]);
}

/* A built-in workload of int8 shows its study of scaling; any other, each variant's best at each shape. */
bool chart_roofline(const struct chart_request *request, struct figure *figure)
{
    static const char *const keys[OPERATION_TYPES] = {"", "int8_tops", "fp32_tflops", "fp64_tflops"};
    const struct results *results = request->view.results;
    enum operation_type type = roof_type(request);
    bool is_study = type == OPERATIONS_INT8 && !results->workload->steps;
    double memory_gbs = 0, peak = 0;
    for (const struct result *result = results->items; result < results->items + results->count; result++)
        if (text_equal(result->device, request->device)) {
            memory_gbs = fmax(memory_gbs, json_number(json_member(result->record, "ceilings"), "memory_gbs"));
            peak = fmax(peak, json_number(json_member(result->record, "ceilings"), keys[type]));
        }
    figure_set_text(figure, "type", "%s", OPERATION_TYPE_NAMES[type]);
    figure_set_text(figure, "rate_unit", "%s", type == OPERATIONS_INT8 ? "TOPS" : "TFLOP/s");
    figure_set_number(figure, "memory_gbs", memory_gbs);
    figure_set_number(figure, "peak", peak);
    return memory_gbs > 0 && peak > 0 &&
           add_curves(request, figure, is_study ? locate_intensity : locate_work, is_study) > 0;
}
