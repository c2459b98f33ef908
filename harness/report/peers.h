/* Our resident times beside other libraries', from the sets of results/published.json whose view is "peers".
 * The first set is the one to beat. It names the device, and the stage that is our kernel alone. */
#pragma once

#include "harness/report/views.h"

/* The set's time for a shape: that of its figure whose dimensions all match, or NAN. */
double peer_ms(const cJSON *set, const struct values *shape);

/* The fastest resident result of the group that result `index` begins, if the set has a figure for its device
 * and shape and the request shows it. Otherwise NULL. A request with a distinct dimension shows only that
 * value of it. */
const struct result *peer_rival(const struct view_request *request, const cJSON *set, size_t index);

/* Those of a shape's dimensions that are distinct, such as a layout; or those that are not. */
struct values peer_dimensions(const struct workload *workload, const struct values *shape, bool are_distinct);
