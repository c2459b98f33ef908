#include "harness/report/changes.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/report/source_diff.h"
#include "harness/store/run_search.h"
#include "harness/store/runs.h"
#include "harness/store/sources.h"

/* The row of the same variant; of several, one on the same device. */
static const cJSON *find_counterpart(const cJSON *rows, const cJSON *then)
{
    const cJSON *found = NULL, *row;
    cJSON_ArrayForEach (row, rows)
        if (text_equal(json_text(row, "variant"), json_text(then, "variant")) &&
            (!found || text_equal(json_text(row, "device"), json_text(then, "device"))))
            found = row;
    return found;
}

static cJSON *make_change(const char *what, const char *then, const char *now)
{
    if (text_equal(then, now))
        return NULL;
    cJSON *change = cJSON_CreateObject();
    cJSON_AddStringToObject(change, "kind", "change");
    cJSON_AddStringToObject(change, "what", what);
    cJSON_AddStringToObject(change, "then", then);
    cJSON_AddStringToObject(change, "now", now);
    return change;
}

/* Takes the change, which may be NULL. */
static void add_once(cJSON *changes, cJSON *change)
{
    const cJSON *other;
    cJSON_ArrayForEach (other, changes)
        if (cJSON_Compare(other, change, true)) {
            cJSON_Delete(change);
            return;
        }
    cJSON_AddItemToArray(changes, change);
}

static bool add_source_diff(struct store *store, const cJSON *now, cJSON *change, struct error *error)
{
    cJSON *before = sources_load(store, json_text(change, "then"), error);
    cJSON *after = json_member(now, "sources") ? cJSON_Duplicate(json_member(now, "sources"), true)
                                               : sources_load(store, json_text(change, "now"), error);
    bool ok = before && after;
    if (ok && before->child && after->child) {
        char *text = source_diff(before, after, error);
        ok = text && cJSON_AddStringToObject(change, "diff", text);
        free(text);
    }
    cJSON_Delete(before);
    cJSON_Delete(after);
    return ok;
}

bool changes_add_source(struct store *store, const cJSON *then, const cJSON *now, cJSON *changes,
                        struct error *error)
{
    const cJSON *known;
    cJSON_ArrayForEach (known, changes)
        if (text_equal(json_text(known, "then"), json_text(then, "source_hash")) &&
            text_equal(json_text(known, "now"), json_text(now, "source_hash")) &&
            text_equal(json_text(known, "variant"), json_text(now, "variant")))
            return true;
    cJSON *change = make_change("source", json_text(then, "source_hash"), json_text(now, "source_hash"));
    cJSON_AddStringToObject(change, "variant", json_text(now, "variant"));
    cJSON_AddItemToArray(changes, change);
    return !change || add_source_diff(store, now, change, error);
}

void changes_add_data(const cJSON *then, const cJSON *now, cJSON *changes)
{
    const cJSON *spec, *file;
    cJSON_ArrayForEach (spec, json_member(then, "specs"))
        cJSON_ArrayForEach (file, json_member(spec, "data")) {
            const char *today =
                file->string
                    ? json_text(json_member(run_spec(now, json_text(spec, "variant")), "data"), file->string)
                    : "";
            cJSON *change =
                today[0] && cJSON_IsString(file) ? make_change("data", file->valuestring, today) : NULL;
            cJSON_AddStringToObject(change, "path", file->string);
            add_once(changes, change);
        }
}

cJSON *changes_between(struct store *store, const cJSON *then, const cJSON *now, struct error *error)
{
    cJSON *changes = cJSON_CreateArray();
    bool ok = changes || FAIL_MEMORY(error);
    for (const cJSON *old = then->child; ok && old; old = old->next) {
        const cJSON *new = find_counterpart(now, old);
        if (!new)
            continue;
        for (const char *const *key = TEXTS("device", "backend", "driver", "compiler", "flags"); *key; key++)
            add_once(changes, make_change(*key, json_text(old, *key), json_text(new, *key)));
        add_once(changes, make_change("commit", short_commit(old).text, short_commit(new).text));
        ok = changes_add_source(store, old, new, changes, error);
    }
    if (ok)
        return changes;
    cJSON_Delete(changes);
    return NULL;
}
