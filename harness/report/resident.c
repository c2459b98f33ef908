#include "harness/report/resident.h"

#include <math.h>

#include "harness/base/text.h"

bool result_is_on_host(const struct result *result)
{
    return text_equal(json_text(result->record, "backend"), backend_name(BACKEND_CPU));
}

bool result_has_one_time(const struct result *result)
{
    return result_is_on_host(result) || (result->variant && result->variant->workload->steps);
}

double resident_ms(const struct result *result)
{
    return result_has_one_time(result) ? result->median_ms : json_number(result->record, "resident_ms");
}

double resident_rate(const struct result *result)
{
    return result->rate * result->median_ms / resident_ms(result);
}

double resident_share(const struct result *result)
{
    return json_number(result->record, result_has_one_time(result) ? "share" : "resident_share");
}

const char *resident_bound(const struct result *result)
{
    return json_text(result->record, result_has_one_time(result) ? "bound" : "resident_bound");
}

const struct result *resident_best(const struct results *results, size_t first)
{
    const struct result *best = NULL;
    for (size_t i = first; i < results->count && (i == first || !results->items[i].is_best); i++)
        if (resident_ms(&results->items[i]) < (best ? resident_ms(best) : INFINITY))
            best = &results->items[i];
    return best;
}

const char *scaling_dimension(const struct workload *workload)
{
    return workload->steps || text_equal(workload->dimensions[0].name, workload->length)
               ? NULL
               : workload->dimensions[0].name;
}

static bool is_near(const struct workload *workload, const struct result *result, struct values shape)
{
    values_set(&shape, scaling_dimension(workload), values_get(&result->shape, scaling_dimension(workload)));
    values_set(&shape, workload->length, values_get(&result->shape, workload->length));
    return values_equal(&result->shape, &shape) && !isnan(resident_ms(result));
}

bool scaling_includes(const struct results *results, const struct result *result, const struct values *shape)
{
    const struct workload *workload = results->workload;
    if (!scaling_dimension(workload) || !is_near(workload, result, *shape))
        return false;
    for (const struct result *other = results->items; other < results->items + results->count; other++)
        if (values_get(&other->shape, workload->length) > values_get(&result->shape, workload->length) &&
            workload_shapes_agree(workload, &other->shape, &result->shape, true) &&
            text_equal(other->device, result->device) && is_near(workload, other, *shape))
            return false;
    return true;
}
