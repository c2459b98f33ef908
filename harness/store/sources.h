/* The sources behind measurements. A "source" record, whose uid is a measurement's source_hash, maps paths to
 * "source_file" records, whose uid is the digest of their text. So each text is kept once. */
#pragma once

#include "harness/catalog/variant.h"
#include "harness/store/store.h"

/* Keeps `files`, an object of texts keyed by path, under a source_hash. */
bool sources_save(struct store *store, const char *source_hash, const cJSON *files, struct error *error);
bool sources_save_variant(struct store *store, const struct variant *variant, struct error *error);

/* Such an object from the log. It is empty if the log does not have these sources. */
cJSON *sources_load(struct store *store, const char *source_hash, struct error *error);

/* Such an object from this build. The descriptor comes first. */
cJSON *sources_of_variant(const struct variant *variant);

/* JSON is UTF-8, so a source_file in another encoding is exported with its exact "bytes" too. */
bool sources_add_bytes(cJSON *record, struct error *error);

/* Takes those bytes back. It fails for a "source" or "source_file" record that is malformed, or whose text is
 * not what its uid says. */
bool sources_accept_record(cJSON *record, struct error *error);
