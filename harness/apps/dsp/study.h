/* The signal-processing blocks' results, with each device's beside its host's. */
#pragma once

#include "harness/report/views.h"
#include "harness/workloads/dsp.h"

struct study {
    struct results *results[DSP_WORKLOAD_COUNT];
};

bool study_load(struct study *study, const char *db_path, struct error *error);
void study_release(struct study *study);

/* One block on one device at one shape. All but `streamed` may be NULL. */
struct contest {
    const struct result *streamed;           /* with transfers, as `harness dsp` runs it */
    const struct result *resident;           /* without them */
    const struct result *baseline, *threads; /* of the host that was measured in the same run, or else last */
};

/* False unless this result is the best with transfers of its device and shape, and the request shows that. */
bool study_contest(const struct view_request *request, const struct results *results,
                   const struct result *result, struct contest *contest);

/* The same for a result of fir_filter, together with its rival of fft_filter. */
bool study_filters(const struct study *study, const struct view_request *request, const struct result *fir,
                   struct contest *direct, struct contest *by_fft);

/* True of a filter that has not the default number of taps. Only the filters' own view shows those. */
bool study_has_other_taps(const struct result *result);

/* The rate with transfers as a multiple of the baseline's; NAN without one. */
double contest_gain(const struct contest *contest);
bool contest_is_stale(const struct contest *contest);

/* A variant's result with the least resident time on a device and shape, or NULL. */
const struct result *study_resident(const struct results *results, const char *variant, const char *device,
                                    const struct values *shape);

/* The block's name, and those dimensions but the size that are not at their defaults. */
struct values_text study_name(const struct workload *workload, const struct values *shape);

/* The contests of one block and device that differ only in their size, from the smallest. */
enum { CURVE_POINTS_MAX = 64 };
struct curve {
    struct values_text name;
    int count;
    struct contest points[CURVE_POINTS_MAX];
};

typedef void curve_visitor(const struct curve *curve, void *context);
void study_each_curve(const struct study *study, const struct view_request *request, curve_visitor *visit,
                      void *context);

int64_t contest_size(const struct contest *contest);

/* The pictures of the views "study" and "filters", drawn as those of a workload "dsp". */
bool study_draw_blocks(const struct view_request *request, struct picture_folder *folder,
                       struct error *error);
bool study_draw_filters(const struct view_request *request, struct picture_folder *folder,
                        struct error *error);
