#include "harness/store/filter.h"

#include <stdlib.h>

#include "harness/catalog/workload.h"

void query_bind_text(sqlite3_stmt *query, const char *name, const char *text)
{
    int index = query ? sqlite3_bind_parameter_index(query, name) : 0;
    if (index)
        sqlite3_bind_text(query, index, text ? text : "", -1, SQLITE_TRANSIENT);
}

void query_bind_integer(sqlite3_stmt *query, const char *name, int64_t value)
{
    int index = query ? sqlite3_bind_parameter_index(query, name) : 0;
    if (index)
        sqlite3_bind_int64(query, index, value);
}

void query_bind_json(sqlite3_stmt *query, const char *name, cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    query_bind_text(query, name, text);
    free(text);
    cJSON_Delete(item);
}

/* For each workload, the dimensions that its rows leave out while they have their defaults. */
static cJSON *list_implied(void)
{
    cJSON *all = cJSON_CreateObject();
    for (const struct workload *const *workload = all_workloads; *workload; workload++) {
        struct values implied = {0};
        for (const struct dimension *dimension = (*workload)->dimensions; dimension->name; dimension++)
            if (dimension->is_implied)
                values_set_word(&implied, dimension->name, dimension->default_value,
                                dimension->words ? dimension->words[dimension->default_value] : NULL);
        if (implied.count > 0)
            json_set(all, (*workload)->name, values_to_json(&implied));
    }
    return all;
}

sqlite3_stmt *filter_prepare(struct store *store, const struct filter *filter, const char *sql,
                             struct error *error)
{
    const char *const texts[][2] = {{":workload", filter->workload}, {":variants", filter->variants},
                                    {":device", filter->device},     {":backend", filter->backend},
                                    {":tag", filter->tag},           {":commit", filter->commit},
                                    {":since", filter->since},       {":until", filter->until},
                                    {":pattern", filter->pattern},   {":run", filter->run}};
    sqlite3_stmt *query = store_prepare(store, sql, NULL, error);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        query_bind_text(query, texts[i][0], texts[i][1]);
    query_bind_json(query, ":shape", values_to_json(&filter->shape));
    query_bind_json(query, ":implied", list_implied());
    return query;
}

bool filter_narrows_series(const struct filter *filter)
{
    return filter->workload || filter->variants[0] || filter->device[0] || filter->shape.count > 0;
}
