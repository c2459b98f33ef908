#include "harness/apps/correlate/products.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/npy.h"
#include "harness/base/text.h"

bool products_check_names(struct products *products, const char *const *read_paths, int read_count,
                          struct error *error)
{
    const char *path = products->path, *plot = products->plot_path;
    if (!path || (!text_ends_with(path, ".npy") && !text_ends_with(path, ".uvh5")))
        return FAIL(error, ERROR_INPUT, "name the output, as -o NAME.npy or -o NAME.uvh5");
    if (plot[0] && !text_ends_with(plot, ".png") && !text_ends_with(plot, ".svg"))
        return FAIL(error, ERROR_INPUT, "name the picture, as --plot-to NAME.png or NAME.svg");
    if (text_ends_with(path, ".npy"))
        text_format(products->valid_path, PATH_MAX, "%.*s.valid.npy", (int)(strlen(path) - strlen(".npy")),
                    path);
    const char *written[] = {path, products->valid_path, plot};
    for (size_t k = 0; k < COUNT_OF(written); k++)
        for (int i = 0; i < read_count; i++)
            if (file_is_same(text_equal(read_paths[i], "-") ? "/dev/stdin" : read_paths[i], written[k]))
                return FAIL(error, ERROR_INPUT, "%s is the recording itself; name another output",
                            written[k]);
    return true;
}

static int64_t count_baselines(const struct products *products)
{
    int64_t inputs = products->observation->inputs.count;
    return inputs * (inputs + 1) / 2;
}

/* Each header takes 128 bytes whatever its numbers, so it can be written again when they are known. */
static void write_npy_headers(struct products *products)
{
    int64_t baselines = count_baselines(products);
    int skipped = !products->has_time_axis;
    const int64_t sums[] = {products->integrations, products->observation->channels.count, baselines, 2};
    const int64_t counts[] = {products->integrations, baselines};
    npy_write_header(products->visibilities.file, "<i8", sums + skipped, 4 - skipped);
    npy_write_header(products->counts.file, "<i8", counts + skipped, 2 - skipped);
}

static bool rewind_npy(struct output *output, struct error *error)
{
    return fseek(output->file, 0, SEEK_SET) == 0 ||
           (errno == ESPIPE ? FAIL(error, ERROR_INPUT, "%s is a pipe; --integrate needs a file", output->path)
                            : output_blame(output, error));
}

static bool rewind_both(struct products *products, struct error *error)
{
    return rewind_npy(&products->visibilities, error) && rewind_npy(&products->counts, error);
}

/* Finds out before the work whether the picture could be written after it. */
static bool prepare_plot(struct products *products, struct error *error)
{
    if (!output_check(products->plot_path, error))
        return false;
    products->overview =
        overview_create(&products->observation->inputs, &products->observation->channels, error);
    return products->overview != NULL;
}

bool products_open(struct products *products, struct error *error)
{
    bool is_npy = products->valid_path[0];
    products->valid = allocate((size_t)count_baselines(products), sizeof(int64_t), error);
    if (!products->valid || (!is_npy && !observation_complete(products->observation, error)) ||
        !output_open(&products->visibilities, products->path, error) ||
        (products->plot_path[0] && !prepare_plot(products, error)))
        return false;
    if (!is_npy) {
        products->uvh5 = uvh5_create(products->visibilities.handle_path, products->observation, error);
        return products->uvh5 != NULL;
    }
    if (!output_open(&products->counts, products->valid_path, error) ||
        (products->has_time_axis && !rewind_both(products, error)))
        return false;
    write_npy_headers(products);
    return true;
}

static bool write_values(struct output *output, const int64_t *values, int64_t count, struct error *error)
{
    return fwrite(values, sizeof *values, (size_t)count, output->file) == (size_t)count ||
           output_blame(output, error);
}

bool products_add(void *context, const struct integration *integration, struct error *error)
{
    struct products *products = context;
    int64_t baselines = count_baselines(products);
    products->integrations++;
    for (int64_t i = 0; i < baselines; i++)
        products->valid[i] += integration->valid[i];
    if (products->overview)
        overview_add(products->overview, integration);
    if (products->uvh5)
        return uvh5_add(products->uvh5, integration) || output_blame(&products->visibilities, error);
    return write_values(&products->visibilities, integration->sums,
                        2 * baselines * products->observation->channels.count, error) &&
           write_values(&products->counts, integration->valid, baselines, error);
}

static bool finish_uvh5(struct products *products, struct error *error)
{
    struct uvh5 *uvh5 = products->uvh5;
    products->uvh5 = NULL;
    return uvh5_close(uvh5) || output_blame(&products->visibilities, error);
}

static bool finish_npy(struct products *products, struct error *error)
{
    if (products->has_time_axis) {
        if (!rewind_both(products, error))
            return false;
        write_npy_headers(products);
    }
    return output_sync(&products->visibilities, error) && output_commit(&products->counts, error);
}

bool products_commit(struct products *products, struct error *error)
{
    if (!(products->uvh5 ? finish_uvh5(products, error) : finish_npy(products, error)) ||
        !output_commit(&products->visibilities, error))
        return false;
    if (!products->overview || overview_draw(products->overview, products->valid, basename(products->path),
                                             products->plot_path, error))
        return true;
    error_prefix(error, "%s is written, but not its picture", products->path);
    return false;
}

void products_destroy(struct products *products)
{
    uvh5_close(products->uvh5);
    output_discard(&products->visibilities);
    output_discard(&products->counts);
    free(products->overview);
    free(products->valid);
}
