/* Finds runs. Measurements that were imported without their run count as one, of which little is known. */
#pragma once

#include "harness/store/filter.h"

/* The first characters of a uid or a commit, as tables show it. A commit with uncommitted edits ends in "+".
 */
struct short_id {
    char text[16];
};
struct short_id short_uid(const char *uid);
struct short_id short_commit(const cJSON *record);

/* The newest `limit` runs that match (0 for all), newest first, each with its "totals". */
cJSON *runs_list(struct store *store, const struct filter *filter, int64_t limit, struct error *error);

/* Looks up "last", "last~N", or a uid or its first 4 or more characters. `uid` is left empty if nothing has
 * that name. */
enum { UID_BYTES = 256 };
bool runs_resolve(struct store *store, const char *name, char uid[UID_BYTES], struct error *error);

/* The run of such a name, or of a measurement's uid, or the newest with a tag; with its "totals". */
cJSON *runs_find(struct store *store, const char *name, struct error *error);

/* Each combination of variant, sources, device and tools that a run used. */
cJSON *runs_provenance(struct store *store, const char *uid, struct error *error);

/* The same for all the measurements that match. */
cJSON *runs_provenance_matching(struct store *store, const struct filter *filter, struct error *error);
