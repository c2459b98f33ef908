/* Records are JSON objects with a "kind". Each kind has a table, and each member the column of its name.
 * Members without a column are kept in the column "extra", so a record comes back as it went in. */
#pragma once

#include "harness/store/store.h"

struct record_kind {
    const char *name, *table;
};

/* In the order of an export. Ends with a zeroed element. */
extern const struct record_kind record_kinds[];

/* Inserts records of one kind. */
struct record_writer;
struct record_writer *record_writer_create(struct store *store, const char *kind, struct error *error);
void record_writer_destroy(struct record_writer *writer);

/* Inserts the record unless its uid is there already. A member of the wrong type is an ERROR_INPUT. */
bool record_write(struct record_writer *writer, const cJSON *record, bool *is_new, struct error *error);

/* The same for a single record. */
bool record_add(struct store *store, const char *kind, const cJSON *record, struct error *error);

/* The current row of a `SELECT *`. */
cJSON *record_read(sqlite3_stmt *row, const char *kind);

/* All rows of such a query, as an array. */
cJSON *records_query(struct store *store, const char *kind, const char *sql, const char *const *texts,
                     struct error *error);

/* The same for a prepared query, which it finalises. A NULL query is a failure that has set the error. */
cJSON *records_collect(struct store *store, const char *kind, sqlite3_stmt *query, struct error *error);

/* The same for one that is kept, which it resets. */
cJSON *records_take(struct store *store, const char *kind, sqlite3_stmt *query, struct error *error);

/* A measurement by the log's own id. A part of it is faster to read. */
enum measurement_part { MEASUREMENT_WHOLE, MEASUREMENT_IDENTITY, MEASUREMENT_SAMPLES };
cJSON *measurement_read(struct store *store, int64_t id, enum measurement_part part, struct error *error);

/* A new record of this kind with copies of the members `keys` (ended by NULL), as far as they exist. */
cJSON *record_excerpt(const cJSON *record, const char *kind, const char *const *keys);

/* The record's device, with its back end where that is not the obvious one. */
struct device_label {
    char text[200];
};
struct device_label device_label(const cJSON *record);

/* The present time as the log writes it: UTC, to the millisecond. */
struct timestamp {
    char text[32];
};
struct timestamp timestamp_now(void);

/* Is lent one record of many. */
typedef bool record_visitor(cJSON *record, void *context, struct error *error);

/* Runs a query from its start, and shows each row as a record. A NULL query has failed already. */
bool records_visit(struct store *store, const char *kind, sqlite3_stmt *query, record_visitor *visit,
                   void *context, struct error *error);

/* A visitor that writes JSON lines to a FILE. */
bool record_print(cJSON *record, void *stream, struct error *error);
