#include "harness/apps/dsp/study.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/report/resident.h"

bool study_load(struct study *study, const char *db_path, struct error *error)
{
    *study = (struct study){0};
    for (int i = 0; i < DSP_WORKLOAD_COUNT; i++)
        if (!(study->results[i] = results_load(db_path, &dsp_workloads[i], error)))
            return false;
    return true;
}

void study_release(struct study *study)
{
    for (int i = 0; i < DSP_WORKLOAD_COUNT; i++)
        results_destroy(study->results[i]);
}

static bool is_best_of(const struct result *result, const char *variant, const struct values *shape)
{
    return result->is_best && text_equal(result->name, variant) && values_equal(&result->shape, shape);
}

const struct result *study_resident(const struct results *results, const char *variant, const char *device,
                                    const struct values *shape)
{
    for (size_t i = 0; i < results->count; i++)
        if (is_best_of(&results->items[i], variant, shape) && text_equal(results->items[i].device, device))
            return resident_best(results, i);
    return NULL;
}

static const struct result *find_host(const struct results *results, const char *variant,
                                      const struct result *beside)
{
    const struct result *latest = NULL;
    for (const struct result *host = results->items; host < results->items + results->count; host++) {
        if (!is_best_of(host, variant, &beside->shape))
            continue;
        if (text_equal(json_text(host->record, "run"), json_text(beside->record, "run")))
            return host;
        if (!latest ||
            strcmp(json_text(host->record, "measured_at"), json_text(latest->record, "measured_at")) > 0)
            latest = host;
    }
    return latest;
}

bool study_contest(const struct view_request *request, const struct results *results,
                   const struct result *result, struct contest *contest)
{
    if (!is_best_of(result, "v0.2", &result->shape) || !view_shows_device(request, result->device))
        return false;
    *contest = (struct contest){.streamed = result,
                                .resident = study_resident(results, "v0.1", result->device, &result->shape),
                                .baseline = find_host(results, "volk", result)};
    if (contest->baseline)
        contest->threads = study_resident(results, "cpu", contest->baseline->device, &result->shape);
    return true;
}

bool study_filters(const struct study *study, const struct view_request *request, const struct result *fir,
                   struct contest *direct, struct contest *by_fft)
{
    const struct results *ffts = study->results[DSP_fft_filter];
    for (const struct result *fft = ffts->items; fft < ffts->items + ffts->count; fft++)
        if (values_equal(&fir->shape, &fft->shape) && text_equal(fir->device, fft->device) &&
            study_contest(request, ffts, fft, by_fft))
            return study_contest(request, study->results[DSP_fir_filter], fir, direct);
    return false;
}

bool study_has_other_taps(const struct result *result)
{
    struct error impossible;
    int64_t usual = workload_dimension(&dsp_workloads[DSP_fir_filter], "taps", &impossible)->default_value;
    return values_get_or(&result->shape, "taps", usual) != usual;
}

double contest_gain(const struct contest *contest)
{
    return contest->baseline ? contest->streamed->rate / contest->baseline->rate : NAN;
}

bool contest_is_stale(const struct contest *contest)
{
    return contest->streamed->is_stale || (contest->resident && contest->resident->is_stale) ||
           (contest->baseline && contest->baseline->is_stale) ||
           (contest->threads && contest->threads->is_stale);
}

int64_t contest_size(const struct contest *contest)
{
    return values_get(&contest->streamed->shape, "size");
}

struct values_text study_name(const struct workload *workload, const struct values *shape)
{
    struct values_text name;
    text_copy(name.text, sizeof name.text, workload->name);
    for (const struct dimension *dimension = workload->dimensions + 1; dimension->name; dimension++)
        if (values_get(shape, dimension->name) != dimension->default_value)
            text_append(name.text, sizeof name.text, " %s=%" PRId64, dimension->name,
                        values_get(shape, dimension->name));
    return name;
}

/* Results are sorted by device and then size. False if the curve has an earlier result than `first`. */
static bool trace(const struct view_request *request, const struct results *results,
                  const struct result *first, struct curve *curve)
{
    const struct workload *workload = results->workload;
    curve->count = 0;
    for (const struct result *other = results->items; other < results->items + results->count; other++)
        if (curve->count < CURVE_POINTS_MAX && text_equal(other->device, first->device) &&
            workload_shapes_agree(workload, &other->shape, &first->shape, true))
            curve->count += study_contest(request, results, other, &curve->points[curve->count]);
    curve->name = study_name(workload, &first->shape);
    return curve->count > 0 && curve->points[0].streamed == first;
}

void study_each_curve(const struct study *study, const struct view_request *request, curve_visitor *visit,
                      void *context)
{
    for (int w = 0; w < DSP_WORKLOAD_COUNT; w++)
        for (size_t i = 0; i < study->results[w]->count; i++) {
            struct curve curve;
            if (trace(request, study->results[w], &study->results[w]->items[i], &curve))
                visit(&curve, context);
        }
}
