#include "harness/run/comparison.h"

#include "harness/base/digest.h"
#include "harness/base/text.h"
#include "harness/measure/fixture.h"
#include "harness/measure/worker.h"
#include "harness/run/origin.h"
#include "harness/store/status.h"

struct comparison {
    const struct experiment *experiment;
    struct device_info devices[VARIANTS_MAX];
    struct worker worker;
    comparison_listener *listener;
    void *context;

    /* The first variant that was right on this input, and what it wrote. */
    const struct variant *witness;
    struct digest witness_output;
};

static void compare_with_witness(struct comparison *comparison, const struct variant *variant, cJSON *record)
{
    const char *output = json_text(record, "output_checksum");
    if (status_of(record) != STATUS_OK || !variant->workload->is_exact)
        return;
    if (!comparison->witness) {
        comparison->witness = variant;
        text_copy(comparison->witness_output.text, sizeof comparison->witness_output.text, output);
    } else if (!text_equal(output, comparison->witness_output.text)) {
        char message[256];
        text_format(message, sizeof message, "its output differs from that of %s", comparison->witness->name);
        json_set(record, "status", cJSON_CreateString(status_name(STATUS_WRONG)));
        json_set(record, "message", cJSON_CreateString(message));
    }
}

static bool check_point(struct comparison *comparison, const struct point *point,
                        const struct device_info *device, struct error *error)
{
    struct request request = request_for(point, device, 0);
    cJSON *record =
        worker_measure(&comparison->worker, &request, comparison->experiment->timeout_seconds, error);
    if (!record)
        return false;
    compare_with_witness(comparison, point->variant, record);
    cJSON_DeleteItemFromObject(record, "output_checksum");
    cJSON_AddStringToObject(record, "kind", "comparison");
    point_to_json(point, record);
    cJSON_AddStringToObject(record, "device", device->name);
    bool ok = comparison->listener(record, comparison->context, error);
    cJSON_Delete(record);
    return ok;
}

static bool check_input(struct comparison *comparison, const struct values *shape, const char *pattern,
                        struct error *error)
{
    const struct experiment *experiment = comparison->experiment;
    comparison->witness = NULL;
    for (int v = 0; v < experiment->variants.count; v++) {
        for (int64_t i = 0; i < experiment_space(experiment, v)->count; i++) {
            struct point point = experiment_point(experiment, v, i, shape);
            point.pattern = pattern;
            if (!check_point(comparison, &point, &comparison->devices[v], error))
                return false;
        }
    }
    return true;
}

bool comparison_run(const struct experiment *experiment, bool any_pattern, comparison_listener *listener,
                    void *context, struct error *error)
{
    struct comparison comparison = {.experiment = experiment, .listener = listener, .context = context};
    const char *const only_pattern[] = {experiment->pattern, NULL};
    bool ok = origin_check(&experiment->variants, error);
    for (size_t s = 0; ok && s < experiment->shape_count; s++)
        ok = fixture_check_size(experiment->workload, &experiment->shapes[s], error);
    for (int v = 0; ok && v < experiment->variants.count; v++)
        ok = device_find(experiment->device_id, experiment->variants.items[v]->backends,
                         &comparison.devices[v], error);
    for (size_t s = 0; ok && s < experiment->shape_count; s++)
        for (const char *const *pattern = any_pattern ? experiment->workload->patterns : only_pattern;
             ok && *pattern; pattern++)
            ok = check_input(&comparison, &experiment->shapes[s], *pattern, error);
    worker_stop(&comparison.worker);
    return ok;
}

int64_t comparison_case_count(const struct experiment *experiment, bool any_pattern)
{
    int64_t patterns = 1;
    while (any_pattern && experiment->workload->patterns[patterns])
        patterns++;
    return patterns * experiment_point_count(experiment);
}
