/* The X-engine workload. With several integrations, the input and the output each gain a leading axis. */
#pragma once

#include "harness/catalog/workload.h"
#include "reference/xengine.h"

extern const struct workload xengine_workload;

/* Of one integration. */
struct xengine_shape xengine_shape_of(const struct values *shape);
int64_t xengine_integrations(const struct values *shape);
struct values xengine_shape_values(const struct xengine_shape *shape);
