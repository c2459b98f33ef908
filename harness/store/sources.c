#include "harness/store/sources.h"

#include <openssl/crypto.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/plan/source.h"
#include "harness/store/records.h"

static bool add_records(struct store *store, const char *source_hash, const cJSON *files, struct error *error)
{
    cJSON *record = cJSON_CreateObject(), *digests = cJSON_AddObjectToObject(record, "files");
    cJSON_AddStringToObject(record, "uid", source_hash);
    bool ok = digests || FAIL_MEMORY(error);
    for (const cJSON *file = files->child; ok && file; file = file->next) {
        struct digest digest = digest_of(file->valuestring, strlen(file->valuestring));
        cJSON_AddStringToObject(digests, file->string, digest.text);
        ok =
            store_change(store, "INSERT INTO source_files (uid, text) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
                         TEXTS(digest.text, file->valuestring), error);
    }
    ok = ok && record_add(store, "source", record, error);
    cJSON_Delete(record);
    return ok;
}

/* The files go in before the record that names them, so an interruption leaves nothing dangling. */
bool sources_save(struct store *store, const char *source_hash, const cJSON *files, struct error *error)
{
    int64_t is_kept = 0;
    return store_query_integer(store, "SELECT 1 FROM sources WHERE uid = ?1", TEXTS(source_hash), &is_kept,
                               error) &&
           (is_kept || add_records(store, source_hash, files, error));
}

bool sources_save_variant(struct store *store, const struct variant *variant, struct error *error)
{
    cJSON *files = sources_of_variant(variant);
    bool ok = files ? !files->child || sources_save(store, variant_hash(variant).text, files, error)
                    : FAIL_MEMORY(error);
    cJSON_Delete(files);
    return ok;
}

cJSON *sources_load(struct store *store, const char *source_hash, struct error *error)
{
    sqlite3_stmt *query = store_prepare(store, "SELECT path, text FROM source_texts WHERE source_hash = ?1",
                                        TEXTS(source_hash), error);
    cJSON *files = cJSON_CreateObject();
    bool ok = query != NULL;
    while (store_next(store, query, &ok, error))
        ok = cJSON_AddStringToObject(files, store_text(query, 0), store_text(query, 1)) || FAIL_MEMORY(error);
    sqlite3_finalize(query);
    if (ok)
        return files;
    cJSON_Delete(files);
    return NULL;
}

cJSON *sources_of_variant(const struct variant *variant)
{
    if (variant->sources)
        return cJSON_Duplicate(variant->sources, true);
    struct source_list list = source_closure(variant->file);
    cJSON *files = cJSON_CreateObject();
    for (int i = 0; i < list.count; i++)
        cJSON_AddStringToObject(files, list.files[i]->path, list.files[i]->text);
    return files;
}

bool sources_add_bytes(cJSON *record, struct error *error)
{
    const char *text = json_text(record, "text");
    if (!text_equal(json_text(record, "kind"), "source_file") || text_is_utf8(text))
        return true;
    char *bytes = OPENSSL_buf2hexstr((const unsigned char *)text, (long)strlen(text) + 1);
    bool ok = (bytes && cJSON_AddStringToObject(record, "bytes", bytes)) || FAIL_MEMORY(error);
    OPENSSL_free(bytes);
    return ok;
}

static void take_bytes(cJSON *record)
{
    long length = 0;
    char *text = (char *)OPENSSL_hexstr2buf(json_text(record, "bytes"), &length);
    if (text && length > 0 && !text[length - 1])
        json_set(record, "text", cJSON_CreateString(text));
    cJSON_DeleteItemFromObjectCaseSensitive(record, "bytes");
    OPENSSL_free(text);
}

bool sources_accept_record(cJSON *record, struct error *error)
{
    if (text_equal(json_text(record, "kind"), "source_file") && json_member(record, "bytes"))
        take_bytes(record);
    const char *kind = json_text(record, "kind"), *text = json_text(record, "text");
    if (text_equal(kind, "source") && !cJSON_IsObject(json_member(record, "files")))
        return FAIL(error, ERROR_INPUT, "a source needs the object \"files\"");
    if (text_equal(kind, "source_file") &&
        (!cJSON_IsString(json_member(record, "text")) ||
         !text_equal(digest_of(text, strlen(text)).text, json_text(record, "uid"))))
        return FAIL(error, ERROR_INPUT, "the \"text\" of a source_file does not have its \"uid\" as hash");
    return true;
}
