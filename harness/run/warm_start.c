#include "harness/run/warm_start.h"

#include <stdlib.h>

#include "harness/store/store.h"

enum { SUGGESTIONS = 8 };

/* Each device and shape gives its winner, then each its second best, and so on. */
static const char SQL[] =
    "SELECT params FROM (SELECT params, device, id, row_number() OVER"
    "    (PARTITION BY device, backend, shape ORDER BY median_ms, id) AS place"
    "  FROM measurements WHERE workload = ?1 AND variant = ?2 AND status = 'ok' AND median_ms > 0"
    "    AND NOT (device = ?3 AND shape = ?4))"
    " WHERE place <= 64 ORDER BY place, device = ?3 DESC, id DESC";

bool warm_start(struct search *search, const char *db_path, const cJSON *identity, struct error *error)
{
    char *shape = cJSON_PrintUnformatted(json_member(identity, "shape"));
    if (!shape)
        return FAIL_MEMORY(error);
    struct store *store = store_open(db_path, STORE_READ, error);
    sqlite3_stmt *query =
        store ? store_prepare(store, SQL,
                              TEXTS(json_text(identity, "workload"), json_text(identity, "variant"),
                                    json_text(identity, "device"), shape),
                              error)
              : NULL;
    int result = SQLITE_DONE;
    while (query && search->suggestion_count < SUGGESTIONS && (result = sqlite3_step(query)) == SQLITE_ROW) {
        cJSON *params = cJSON_Parse((const char *)sqlite3_column_text(query, 0));
        search_suggest(search, space_find_json(search->space, params));
        cJSON_Delete(params);
    }
    bool ok = query && (result == SQLITE_ROW || result == SQLITE_DONE || store_fail(store, error));
    sqlite3_finalize(query);
    store_close(store);
    free(shape);
    return ok;
}
