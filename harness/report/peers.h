/* Our resident times beside other libraries', from the sets of results/published.json whose view is "peers".
 * The first set is the one to beat. It names the device, and the stage that does the work that the peers do.
 */
#pragma once

#include "harness/report/views.h"

/* The set's time for a shape: that of its figure whose dimensions all match, or NAN. */
double peer_ms(const cJSON *set, const struct values *shape);

/* The fastest resident result of the group that result `index` begins, if the set has a figure for its device
 * and shape and the request shows it. Otherwise NULL. */
const struct result *peer_rival(const struct view_request *request, const cJSON *set, size_t index);

/* The time of the set's stage in a result. */
double peer_stage_ms(const cJSON *set, const struct result *result);
