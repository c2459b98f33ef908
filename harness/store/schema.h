#pragma once

#include "harness/store/store.h"

/* 0 for an empty database. Another program's database, and a newer log, are errors. */
bool schema_version(struct store *store, int64_t *version, struct error *error);

/* Creates the tables, or brings older ones up to date after making a backup beside the log. */
bool schema_ensure(struct store *store, struct error *error);

/* Replaces one database's content with another's. It returns a SQLite result code. */
int database_copy(sqlite3 *from, sqlite3 *to);
