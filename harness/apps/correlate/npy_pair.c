#include "harness/apps/correlate/npy_pair.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/npy.h"
#include "harness/base/text.h"

void npy_pair_counts_path(const char *path, char counts_path[PATH_MAX])
{
    text_format(counts_path, PATH_MAX, "%.*s.valid.npy", (int)(strlen(path) - strlen(".npy")), path);
}

/* Seeking flushes what was written, so a header never counts more than the file holds. */
static bool seek(struct output *output, int whence, struct error *error)
{
    return fseek(output->file, 0, whence) == 0 ||
           (errno == ESPIPE ? FAIL(error, ERROR_INPUT, "%s is a pipe; --integrate needs a file", output->path)
                            : output_blame(output, error));
}

/* A header takes 128 bytes whatever its numbers, so it can be written again as the time axis grows. */
static bool write_header(const struct npy_pair *pair, struct output *output, const char *type,
                         const int64_t *shape, int rank, struct error *error)
{
    int skipped = !pair->has_time_axis;
    if (pair->has_time_axis && !seek(output, SEEK_SET, error))
        return false;
    npy_write_header(output->file, type, shape + skipped, rank - skipped);
    return !pair->has_time_axis || seek(output, SEEK_END, error);
}

static bool write_headers(struct npy_pair *pair, struct error *error)
{
    const struct xengine_shape *shape = &pair->shape;
    bool has_pols = shape->order == ORDER_XGPU;
    const int64_t sums[] = {
        pair->integrations, shape->channels, xengine_visibilities(shape) / (has_pols ? 4 : 1), 2, 2, 2};
    const int64_t counts[] = {pair->integrations, xengine_baselines(shape)};
    return write_header(pair, &pair->counts, "<i8", counts, 2, error) &&
           write_header(pair, &pair->visibilities,
                        pair->is_float           ? "<f8"
                        : shape->has_narrow_sums ? "<i4"
                                                 : "<i8",
                        sums, has_pols ? 6 : 4, error);
}

bool npy_pair_open(struct npy_pair *pair, const char *path, struct error *error)
{
    char counts_path[PATH_MAX];
    npy_pair_counts_path(path, counts_path);
    if ((pair->shape.order != ORDER_UPPER || pair->shape.has_narrow_sums) &&
        !(pair->reordered = allocate(1, (size_t)xengine_output_bytes(&pair->shape), error)))
        return false;
    return output_open(&pair->visibilities, path, error) && output_open(&pair->counts, counts_path, error) &&
           write_headers(pair, error);
}

static bool write_bytes(struct output *output, const void *data, int64_t size_bytes, struct error *error)
{
    return fwrite(data, 1, (size_t)size_bytes, output->file) == (size_t)size_bytes ||
           output_blame(output, error);
}

static bool check_width(const struct xengine_shape *shape, const struct integration *integration,
                        struct error *error)
{
    return integration->spectra <= xengine_spectra_max(shape) ||
           FAIL(error, ERROR_INPUT,
                "32-bit sums of %d-bit samples can overflow after %" PRId64
                " spectra; --integrate fewer, or leave out --sum-bits",
                shape->bits, xengine_spectra_max(shape));
}

bool npy_pair_add(struct npy_pair *pair, const struct integration *integration, const double *values,
                  struct error *error)
{
    const void *data = values ? (const void *)values : pair->reordered ? pair->reordered : integration->sums;
    if (pair->shape.has_narrow_sums && !check_width(&pair->shape, integration, error))
        return false;
    if (pair->reordered)
        xengine_reorder(&pair->shape, integration->sums, pair->reordered);
    pair->integrations++;
    if (!write_bytes(&pair->visibilities, data, xengine_output_bytes(&pair->shape), error) ||
        !write_bytes(&pair->counts, integration->valid,
                     xengine_baselines(&pair->shape) * (int64_t)sizeof(int64_t), error))
        return false;
    return !pair->is_live || (write_headers(pair, error) &&
                              (pair->integrations > 1 || (output_publish(&pair->counts, error) &&
                                                          output_publish(&pair->visibilities, error))));
}

bool npy_pair_commit(struct npy_pair *pair, struct error *error)
{
    return (!pair->has_time_axis || write_headers(pair, error)) && output_sync(&pair->visibilities, error) &&
           output_commit(&pair->counts, error) && output_commit(&pair->visibilities, error);
}

void npy_pair_destroy(struct npy_pair *pair)
{
    output_discard(&pair->visibilities);
    output_discard(&pair->counts);
    free(pair->reordered);
}
