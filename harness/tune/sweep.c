#include "harness/tune/sweep.h"

#include <stdlib.h>

#include "harness/measure/fixture.h"

static bool measure_variant(const struct experiment *experiment, struct campaign *campaign,
                            struct point point, const struct device_info *device, struct error *error)
{
    struct axes axes;
    experiment_axes(experiment, point.variant, &axes);
    for (int64_t i = 0; i < (int64_t)axes_size(&axes); i++) {
        point.params = axes_at(&axes, i);
        if (!campaign_measure(campaign, &point, device, error))
            return false;
    }
    return true;
}

/* Shapes are outermost, so that each reference is computed once. */
static bool measure_all(const struct experiment *experiment, struct campaign *campaign,
                        const struct device_info *devices, struct error *error)
{
    for (size_t s = 0; s < experiment->shape_count; s++)
        for (int v = 0; v < experiment->variants.count; v++) {
            struct point point = {.variant = experiment->variants.items[v],
                                  .shape = experiment->shapes[s],
                                  .pattern = experiment->pattern,
                                  .seed = experiment->seed};
            if (!measure_variant(experiment, campaign, point, &devices[v], error))
                return false;
        }
    return true;
}

cJSON *sweep_run(const struct experiment *experiment, struct campaign_settings settings, struct error *error)
{
    const struct variant_list *variants = &experiment->variants;
    struct device_info devices[VARIANTS_MAX];
    for (size_t s = 0; s < experiment->shape_count; s++)
        if (!fixture_check_size(experiment->workload, &experiment->shapes[s], error))
            return NULL;
    for (int v = 0; v < variants->count; v++)
        if (!device_find(experiment->device_id, variants->items[v]->backends, &devices[v], error))
            return NULL;

    settings.definition = experiment->definition;
    settings.variants = variants;
    settings.devices = devices;
    settings.sample_seconds = experiment->sample_seconds;
    settings.timeout_seconds = experiment->timeout_seconds;
    struct campaign *campaign = campaign_create(&settings, error);
    cJSON *records = campaign && measure_all(experiment, campaign, devices, error)
                         ? campaign_finish(campaign, error)
                         : NULL;
    campaign_destroy(campaign);
    return records;
}
