#include "harness/apps/correlate/gain_table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/npy.h"
#include "harness/base/text.h"

static char *read_array(const char *path, int64_t inputs, int64_t channels, struct npy *npy,
                        struct error *error)
{
    size_t size_bytes;
    char *file = file_read(path, NPY_HEADER_MAX_BYTES + (size_t)(inputs * channels) * sizeof(double),
                           &size_bytes, error);
    if (file && npy_parse(npy, file, size_bytes, (int64_t)size_bytes, error) &&
        ((npy->kind == 'f' && (npy->element_bytes == 4 || npy->element_bytes == 8) && !npy->is_big_endian &&
          npy->rank == 2 && npy->shape[0] == inputs && npy->shape[1] == channels) ||
         FAIL(error, ERROR_INPUT,
              "give little-endian float32 or float64 of shape (%" PRId64 ", %" PRId64
              "), for the inputs and the output's channels",
              inputs, channels)))
        return file;
    error_prefix(error, "--gains %s", path);
    free(file);
    return NULL;
}

static double element(const char *file, const struct npy *npy, int64_t row, int64_t column)
{
    union {
        float narrow;
        double wide;
    } value;
    int64_t index = npy->is_fortran ? column * npy->shape[0] + row : row * npy->shape[1] + column;
    memcpy(&value, file + npy->header_bytes + index * npy->element_bytes, (size_t)npy->element_bytes);
    return npy->element_bytes == sizeof(float) ? value.narrow : value.wide;
}

float *gain_table_read(const char *text, int64_t inputs, int64_t channels, struct range part,
                       struct error *error)
{
    double gain;
    struct npy npy;
    char *file = NULL;
    if (!text_to_number(text, &gain) && !(file = read_array(text, inputs, channels, &npy, error)))
        return NULL;
    float *gains = allocate((size_t)(inputs * part.count), sizeof *gains, error);
    for (int64_t at = 0; gains && at < inputs * part.count; at++) {
        gain = file ? element(file, &npy, at / part.count, part.first + at % part.count) : gain;
        gains[at] = (float)gain;
        if (!isnormal(gains[at]) || gain < 0) {
            FAIL(error, ERROR_INPUT, "--gains %s has a gain of %g; give positive numbers", text, gain);
            free(gains);
            gains = NULL;
        }
    }
    free(file);
    return gains;
}
