#pragma once

#include "harness/search/search.h"

/* Makes a search begin with the log's best points for the same variant on other shapes and devices.
 * `identity` has the workload, variant, device and shape of the search's own records. */
bool warm_start(struct search *search, const char *db_path, const cJSON *identity, struct error *error);
