#include "harness/apps/holo/propagation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/clock.h"

/* The check against the reference covers about so many pairs. */
enum {
    CHECKED_PAIRS = 1 << 22,
    LEAST_CHECKED_TARGETS = 8,
    LEAST_ESTIMATE_TARGETS = 64,
    MOST_CHECKED_TARGETS = 4096
};

double propagation_reach(bool is_fast, double wavelength_m)
{
    return (is_fast ? 170 : 1e6) * (wavelength_m / HOLO_WAVELENGTH);
}

/* The kernels know one wavelength. Light of another has the same phases in a scene that is scaled to match.
 */
static struct position stretched(struct position at, double stretch)
{
    return (struct position){at.x * stretch, at.y * stretch, at.z * stretch};
}

/* A backward sum is the conjugate of the forward sum of conjugates. It returns what amplitudes were divided
 * by, which keeps them in the range of a float. */
static double make_sources(const struct plane *from, bool is_backward, double stretch, struct source *sources)
{
    double scale = 0;
    for (int64_t n = 0; n < from->count; n++)
        scale = fmax(scale, fabs(from->amplitudes[n]));
    for (int64_t n = 0; n < from->count; n++) {
        double phase = is_backward ? -from->phases[n] : from->phases[n];
        sources[n] = (struct source){stretched(from->positions[n], stretch),
                                     scale > 0 ? from->amplitudes[n] / scale : 0,
                                     fabs(phase) <= M_PI ? phase : atan2(sin(phase), cos(phase))};
    }
    return scale;
}

/* Errors are relative to the peak, which the seeded targets may miss. */
static struct holo_probe probe_brightest(const struct holo_input *input, const struct phasor *field)
{
    int64_t brightest = 0;
    double peak = 0;
    for (int64_t m = 0; m < input->target_count; m++) {
        double power = field[m].re * field[m].re + field[m].im * field[m].im;
        brightest = power > peak ? m : brightest;
        peak = fmax(peak, power);
    }
    return (struct holo_probe){brightest, holo_reference(input, brightest)};
}

static bool sum(struct propagation *propagation, const struct holo_input *input, struct watcher watcher,
                struct phasor *field, struct error *error)
{
    bool is_sampled = propagation->sampling.budget || propagation->sampling.error_target > 0;
    int64_t least = is_sampled ? LEAST_ESTIMATE_TARGETS : LEAST_CHECKED_TARGETS, worst;
    int64_t most = min_i64(max_i64(CHECKED_PAIRS / input->source_count, least), MOST_CHECKED_TARGETS);
    struct holo_sample *probes = holo_sample_create(input, most, propagation->sampling.seed);
    if (!probes)
        return FAIL_MEMORY(error);
    struct summer summer = {.choice = propagation->choice};
    double start_ms = clock_now_ms();
    bool ok = estimator_run(&summer, input, propagation->sampling, probes, watcher, field,
                            &propagation->estimate, error);
    propagation->elapsed_ms = clock_now_ms() - start_ms;
    if (ok && probes->count < input->target_count)
        probes->probes[probes->count / 2] = probe_brightest(input, field);
    propagation->checked_targets = probes->count;
    propagation->relative_error = holo_sample_error(probes, field, &worst);
    summer_release(&summer);
    free(probes);
    return ok;
}

bool propagate(struct propagation *propagation, const struct plane *from, struct plane *to,
               struct watcher watcher, struct error *error)
{
    struct source *sources = allocate((size_t)from->count, sizeof *sources, error);
    struct phasor *field = allocate((size_t)to->count, sizeof *field, error);
    struct position *targets = allocate((size_t)to->count, sizeof *targets, error);
    bool ok = sources && field && targets;
    propagation->sources = from->count;
    propagation->targets = to->count;
    double stretch = HOLO_WAVELENGTH / propagation->wavelength_m;
    double scale = ok ? make_sources(from, propagation->is_backward, stretch, sources) * stretch : 0;
    for (int64_t m = 0; ok && m < to->count; m++)
        targets[m] = stretched(to->positions[m], stretch);
    ok = ok && sum(propagation, &(struct holo_input){sources, targets, from->count, to->count}, watcher,
                   field, error);
    for (int64_t m = 0; ok && m < to->count; m++) {
        field[m].im = propagation->is_backward ? 0 - field[m].im : field[m].im;
        ok = isfinite((field[m].re + field[m].im) * scale) ||
             FAIL(error, ERROR_INPUT, "a source of %s is almost on top of target %" PRId64 " of %s; move one",
                  from->name, m + 1, to->name);
    }
    if (ok)
        plane_set_light(to, field, scale);
    free(sources);
    free(field);
    free(targets);
    return ok;
}
