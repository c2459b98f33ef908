#include "harness/apps/correlate/products.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static bool writes(const struct products *products, const char *ending)
{
    return products->path && text_ends_with(products->path, ending);
}

static bool is_float(const struct products *products)
{
    return products->observation->is_averaged || products->observation->is_channelised;
}

bool products_check(const struct products *products, struct error *error)
{
    const char *plot = products->plot_path;
    if (!writes(products, ".npy") && !writes(products, ".uvh5") &&
        (products->path || !products->wants_fringes))
        return FAIL(error, ERROR_INPUT, "name the output, as -o NAME.npy or -o NAME.uvh5");
    if (plot[0] && !text_ends_with(plot, ".png") && !text_ends_with(plot, ".svg"))
        return FAIL(error, ERROR_INPUT, "name the picture, as --plot-to NAME.png or NAME.svg");
    return !products->is_live || products->has_time_axis ||
           FAIL(error, ERROR_INPUT,
                "--live writes each integration as it finishes; give their length with --integrate");
}

bool products_open(struct products *products, struct error *error)
{
    struct observation *observation = products->observation;
    struct xengine_shape upper = {.antennas = products->shape.antennas, .channels = products->shape.channels};
    size_t values = (size_t)xengine_output_values(&upper);
    products->npy = (struct npy_pair){.shape = products->shape,
                                      .is_float = is_float(products),
                                      .has_time_axis = products->has_time_axis,
                                      .is_live = products->is_live};
    if ((products->shape.order != ORDER_UPPER || products->shape.has_narrow_sums) &&
        (!writes(products, ".npy") || is_float(products)))
        return FAIL(error, ERROR_INPUT,
                    "--order and --sum-bits shape the exact sums of a .npy; leave them out of UVH5, "
                    "--average and --channelise");
    if (products->shape.order == ORDER_XGPU && upper.antennas % 2 != 0)
        return FAIL(error, ERROR_INPUT,
                    "xGPU's order has pairs of polarisations; select an even number of inputs");
    if (!(products->valid = allocate((size_t)xengine_baselines(&upper), sizeof(int64_t), error)) ||
        (is_float(products) && !(products->values = allocate(values, sizeof(double), error))))
        return false;
    if (products->wants_fringes && !products->has_time_axis &&
        !(products->total.sums = allocate(values, sizeof(int64_t), error)))
        return false;
    if (products->plot_path[0] && (!output_check(products->plot_path, error) ||
                                   !(products->overview = overview_create(observation, error))))
        return false;
    if ((products->wants_fringes ||
         (products->overview && fringes_can_search(observation, &(struct error){0}))) &&
        !(products->fringes =
              fringes_create(observation, products->wants_fringes ? INT64_MAX : OVERVIEW_LAGS, error)))
        return false;
    return writes(products, ".npy")
               ? npy_pair_open(&products->npy, products->path, error)
               : !products->path || (observation_complete(observation, error) &&
                                     uvh5_output_open(&products->uvh5, products->path, observation,
                                                      products->is_live, error));
}

/* Divides the gains out, and for means the counts of valid spectra. */
static void make_values(struct products *products, const struct integration *integration)
{
    int64_t inputs = products->shape.antennas, channels = products->shape.channels, at = 0;
    const float *gains = products->gains;
    for (int64_t channel = 0; channel < channels; channel++)
        for (int64_t i = 0, baseline = 0; i < inputs; i++)
            for (int64_t j = i; j < inputs; j++, baseline++) {
                double divisor =
                    products->observation->is_averaged ? (double)integration->valid[baseline] : 1;
                if (gains)
                    divisor *= (double)gains[i * channels + channel] * gains[j * channels + channel];
                for (int part = 0; part < 2; part++, at++)
                    products->values[at] = divisor != 0 ? (double)integration->sums[at] / divisor : 0;
            }
}

static bool write_integration(struct products *products, const struct integration *integration,
                              struct error *error)
{
    products->integrations++;
    products->spectra += integration->spectra;
    if (products->values)
        make_values(products, integration);
    if (products->overview)
        overview_add(products->overview, integration, products->values);
    return writes(products, ".npy")
               ? npy_pair_add(&products->npy, integration, products->values, error)
               : !products->path || uvh5_output_add(&products->uvh5, integration, products->values, error);
}

bool products_add(void *context, const struct integration *integration, struct error *error)
{
    struct products *products = context;
    int64_t baselines = xengine_baselines(&products->shape), *total = (int64_t *)products->total.sums;
    for (int64_t i = 0; i < baselines; i++)
        products->valid[i] += integration->valid[i];
    if (products->fringes)
        fringes_add(products->fringes, integration);
    if (!total)
        return write_integration(products, integration, error);
    for (int64_t i = 0; i < 2 * baselines * products->shape.channels; i++)
        total[i] += integration->sums[i];
    products->total.spectra += integration->spectra;
    return true;
}

bool products_commit(struct products *products, struct error *error)
{
    products->total.valid = products->valid;
    if ((products->total.sums && !write_integration(products, &products->total, error)) ||
        !(writes(products, ".npy") ? npy_pair_commit(&products->npy, error)
                                   : uvh5_output_commit(&products->uvh5, error)) ||
        (products->fringes && !fringes_search(products->fringes, error)))
        return false;
    if (!products->overview || overview_draw(products->overview, products->valid, products->fringes,
                                             basename(products->path ? products->path : products->plot_path),
                                             products->plot_path, error))
        return true;
    if (products->path)
        error_prefix(error, "%s is written, but not its picture", products->path);
    return false;
}

void products_destroy(struct products *products)
{
    npy_pair_destroy(&products->npy);
    uvh5_output_destroy(&products->uvh5);
    fringes_destroy(products->fringes);
    free(products->overview);
    free(products->values);
    free((void *)products->total.sums);
    free(products->valid);
}
