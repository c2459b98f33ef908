/* Narrows questions about the log. Queries go through the index tables of store/migrations.c. */
#pragma once

#include "harness/base/values.h"
#include "harness/store/store.h"

/* A member that is NULL or empty lets everything through. */
struct filter {
    const char *workload;
    char variants[1024]; /* names with commas between */
    char device[160];    /* part of its name */
    const char *backend;
    struct values shape;       /* some dimensions */
    const char *pattern, *run; /* for store/latest.h only */
    const char *tag;
    const char *commit;        /* its beginning */
    const char *since, *until; /* the beginning of a time as the log writes it; both are included */
};

/* A condition on a row `s` of index_series or of measurements. */
#define SERIES_MATCHES                                                                 \
    " (:workload = '' OR s.workload = :workload)"                                      \
    " AND (:variants = '' OR instr(',' || :variants || ',', ',' || s.variant || ','))" \
    " AND (:device = '' OR instr(lower(s.device), lower(:device)))"                    \
    " AND (:backend = '' OR s.backend = :backend)"                                     \
    " AND (:shape = '{}' OR NOT EXISTS (SELECT key, value FROM json_each(:shape)"      \
    "   EXCEPT SELECT key, value FROM json_each(json_patch("                           \
    "     coalesce((SELECT value FROM json_each(:implied) WHERE key = s.workload), '{}'), s.shape)))) "

/* A condition on a row `b` with a run, a git_commit and a measured_at, as index_batches has. */
#define BATCH_MATCHES                                                  \
    " (:tag = '' OR b.run IN (SELECT uid FROM runs WHERE tag = :tag))" \
    " AND substr(b.git_commit, 1, length(:commit)) = :commit"          \
    " AND b.measured_at >= :since AND substr(b.measured_at, 1, length(:until)) <= :until "

/* Prepares a query and binds what those conditions use. */
sqlite3_stmt *filter_prepare(struct store *store, const struct filter *filter, const char *sql,
                             struct error *error);

/* False if SERIES_MATCHES is always true. */
bool filter_narrows_series(const struct filter *filter);

/* These bind a named parameter, if the query is not NULL and has it. NULL is bound as ''. */
void query_bind_text(sqlite3_stmt *query, const char *name, const char *text);
void query_bind_integer(sqlite3_stmt *query, const char *name, int64_t value);

/* Takes the item. */
void query_bind_json(sqlite3_stmt *query, const char *name, cJSON *item);
