/* The picture of a correlation: amplitude and phase against channel, and the matrix of baselines. */
#pragma once

#include "harness/apps/correlate/correlation.h"

struct overview;

/* The selections are borrowed. The caller frees the result. */
struct overview *overview_create(const struct selection *inputs, const struct selection *channels,
                                 struct error *error);
void overview_add(struct overview *overview, const struct integration *integration);

/* `valid` has each baseline's count over all integrations. */
bool overview_draw(const struct overview *overview, const int64_t *valid, const char *title, const char *path,
                   struct error *error);
