/* The log's tables. docs/log.md describes them. */
#pragma once

#include "harness/store/store.h"

/* Creates the tables in an empty database or migrates older ones. Another program's database, and a log
 * of a newer version, are refused untouched. */
bool schema_ensure(struct store *store, struct error *error);
