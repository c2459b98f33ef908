/* Names for the devices of imported files that name none. Two such files must never share one. */
#pragma once

#include "harness/store/records.h"

struct device_namer {
    struct store *store;
    const char *const *paths; /* of the whole import */
    int path_count;
    cJSON *given; /* name: path; starts NULL, and the caller frees it */
};

/* The name for the file at `path`, whose first record is `first`: the one that it has in the log already, or
 * else a free one, made of its name and if need be its folder's. */
bool device_name_choose(struct device_namer *namer, const char *path, const cJSON *first,
                        struct device_label *name, struct error *error);
