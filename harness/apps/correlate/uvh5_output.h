/* A UVH5 file as an output.
 *
 * HDF5 cannot grow a file so that it is sound at every instant. So a live output is two equal files: the
 * spare one, NAME.uvh5.spare, takes each integration first, and then they change names. */
#pragma once

#include "harness/apps/correlate/uvh5.h"
#include "harness/base/output.h"

struct uvh5_output {
    int count; /* 2 if it is live */
    struct output outputs[2];
    struct uvh5 *files[2];
    int64_t integrations;
};

bool uvh5_output_open(struct uvh5_output *output, const char *path, struct observation *observation,
                      bool is_live, struct error *error);
bool uvh5_output_add(struct uvh5_output *output, const struct integration *integration, const double *values,
                     struct error *error);

/* It writes nothing if there was no integration, because UVH5 cannot hold none. */
bool uvh5_output_commit(struct uvh5_output *output, struct error *error);
void uvh5_output_destroy(struct uvh5_output *output);
