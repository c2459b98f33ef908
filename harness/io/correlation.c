#include "harness/io/correlation.h"

#include <stdlib.h>
#include <string.h>

#include "harness/plan/job.h"

enum { BLOCK_BYTES = 32 << 20 };

struct xengine_shape correlation_block_shape(const struct vdif_reader *reader)
{
    struct xengine_shape shape = vdif_shape(reader);
    int64_t block_spectra = max_i64(1, BLOCK_BYTES / xengine_spectrum_bytes(&shape));
    shape.spectra = shape.spectra ? min_i64(shape.spectra, block_spectra) : block_spectra;
    return shape;
}

static bool add_blocks(struct vdif_reader *reader, struct job *job, int64_t *sums, int64_t *spectra,
                       struct error *error)
{
    struct xengine_shape block = correlation_block_shape(reader);
    int64_t spectrum_bytes = xengine_spectrum_bytes(&block), count = 0;
    const int64_t *visibilities = job->runner->outputs[0];
    for (*spectra = 0; vdif_read(reader, job->inputs[0].data, block.spectra, &count, error);
         *spectra += count) {
        if (count == 0)
            return true;
        /* Zeros add nothing, so they fill the last block. */
        memset(job->inputs[0].data + count * spectrum_bytes, 0,
               (size_t)((block.spectra - count) * spectrum_bytes));
        if (!job_run(job, error))
            return false;
        for (int64_t i = 0; i < xengine_output_values(&block); i++)
            sums[i] += visibilities[i];
    }
    return false;
}

int64_t *correlation_run(struct vdif_reader *reader, const struct choice *choice, int64_t *spectra,
                         struct error *error)
{
    struct job *job = job_create(&choice->point, &choice->device, error);
    int64_t *sums = job ? allocate(1, (size_t)job->outputs[0].size_bytes, error) : NULL;
    if (sums && !add_blocks(reader, job, sums, spectra, error)) {
        free(sums);
        sums = NULL;
    }
    job_destroy(job);
    return sums;
}
