#include "harness/run/warm_start.h"

#include "harness/store/latest.h"

enum { SUGGESTIONS = 8 };

bool warm_start(struct search *search, const char *db_path, const cJSON *identity, struct error *error)
{
    struct store *store = store_open(db_path, STORE_READ, error);
    cJSON *rows = store ? measurements_elsewhere(store, identity, error) : NULL, *row;
    bool ok = rows != NULL;
    cJSON_ArrayForEach (row, rows)
        if (search->suggestion_count < SUGGESTIONS)
            search_suggest(search, space_find_json(search->space, json_member(row, "params")));
    cJSON_Delete(rows);
    store_close(store);
    return ok;
}
