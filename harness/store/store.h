/* The log: a SQLite database of runs and measurements. Records go in and come out as JSON objects. */
#pragma once

#include <limits.h>
#include <sqlite3.h>

#include "harness/base/json.h"

struct store {
    sqlite3 *db;
    char path[PATH_MAX];
    sqlite3_stmt *kept[16]; /* by store_keep */
    bool is_copy; /* a temporary database stands in for a log that is missing, or old and not to be changed */
};

enum store_access {
    STORE_READ,  /* a log that does not exist reads as an empty one, and is not created */
    STORE_WRITE, /* creates it, and checks at once that it can be written */
    STORE_PEEK,  /* reads, and leaves a log of an older version as it is */
};

/* With a NULL path: $HARNESS_DB; else results/results.db in the program's checkout; else under
 * $XDG_DATA_HOME. */
struct store *store_open(const char *path, enum store_access access, struct error *error);
void store_close(struct store *store);

/* True if another thread can open the same log. */
bool store_allows_threads(const struct store *store);

/* Turns SQLite's latest failure into an error that names the log and the fix. It returns false. */
bool store_fail(struct store *store, struct error *error);

bool store_execute(struct store *store, const char *sql, struct error *error);

/* Between these, the log stands still for this reader. */
bool store_hold(struct store *store, struct error *error);
void store_release(struct store *store);

/* Prepares a statement and binds `texts` (ended by NULL; may be NULL) to ?1, ?2, ... */
sqlite3_stmt *store_prepare(struct store *store, const char *sql, const char *const *texts,
                            struct error *error);
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The same for one that runs many times. The store keeps it, and the caller resets it after each use. */
sqlite3_stmt *store_keep(struct store *store, const char *sql, struct error *error);

/* Runs a statement that returns no rows. */
bool store_change(struct store *store, const char *sql, const char *const *texts, struct error *error);

/* Runs a query for one integer, which is left alone if there is no row. */
bool store_query_integer(struct store *store, const char *sql, const char *const *texts, int64_t *value,
                         struct error *error);

/* Steps a query. At the end or on a failure it returns false, and on a failure it clears *ok too. */
bool store_next(struct store *store, sqlite3_stmt *query, bool *ok, struct error *error);

/* A column of the current row; "" for NULL. */
const char *store_text(sqlite3_stmt *row, int column);
