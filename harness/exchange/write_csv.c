#include <stdlib.h>
#include <string.h>

#include "harness/exchange/writers.h"

/* The dimensions and parameters come after the first three, as shape.NAME and params.NAME. */
enum { LEADING = 3 };
static const char *const COLUMNS[] = {
    "workload",  "variant",     "device",       "backend",       "status",       "median_ms",
    "low_ms",    "high_ms",     "resident_ms",  "rate",          "energy_j",     "power_w",
    "registers", "spill_bytes", "shared_bytes", "stopped_early", "verification", "message",
    "seed",      "measured_at", "source_hash",  "git_commit",    "run"};
static const char *const NESTED[] = {"shape", "params"};

static void write_text(FILE *stream, const char *prefix, const char *text)
{
    const char *first = prefix[0] ? prefix : text;
    bool is_formula =
        *first && (strchr("\t\r\n", *first) || strcspn(first + strspn(first, " "), "=+-@") == 0);
    fprintf(stream, "\"%s%s", is_formula ? "'" : "", prefix);
    for (; *text; text++)
        fprintf(stream, *text == '"' ? "\"%c" : "%c", *text);
    fputc('"', stream);
}

static bool write_cell(FILE *stream, const cJSON *item, struct error *error)
{
    if (!item)
        return true;
    char *text = !cJSON_IsString(item) ? cJSON_PrintUnformatted(item) : NULL;
    if (cJSON_IsString(item))
        write_text(stream, "", item->valuestring);
    else if (!text)
        return FAIL_MEMORY(error);
    else if (cJSON_IsNumber(item) || cJSON_IsBool(item))
        fputs(text, stream);
    else
        write_text(stream, "", text);
    free(text);
    return true;
}

/* With a NULL record, the headings. */
static bool write_row(FILE *stream, const cJSON *record, const cJSON *nested_keys, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(COLUMNS); i++) {
        for (size_t n = 0; i == LEADING && n < COUNT_OF(NESTED); n++)
            for (const cJSON *key = json_member(nested_keys, NESTED[n])->child; ok && key; key = key->next) {
                fputc(',', stream);
                if (!record)
                    write_text(stream, n == 0 ? "shape." : "params.", key->string);
                ok = write_cell(stream, json_member(json_member(record, NESTED[n]), key->string), error);
            }
        fprintf(stream, "%s%s", i ? "," : "", record ? "" : COLUMNS[i]);
        ok = ok && write_cell(stream, json_member(record, COLUMNS[i]), error);
    }
    fputs("\r\n", stream);
    return ok;
}

struct csv {
    FILE *stream;
    cJSON *nested_keys;
    bool has_heading;
};

static bool note_keys(cJSON *record, void *context, struct error *error)
{
    const struct csv *csv = context;
    const cJSON *member;
    for (size_t n = 0; n < COUNT_OF(NESTED); n++) {
        cJSON *keys = cJSON_GetObjectItemCaseSensitive(csv->nested_keys, NESTED[n]);
        cJSON_ArrayForEach (member, json_member(record, NESTED[n]))
            if (member->string && !json_member(keys, member->string) &&
                !cJSON_AddNullToObject(keys, member->string))
                return FAIL_MEMORY(error);
    }
    return true;
}

static bool ensure_heading(struct csv *csv, struct error *error)
{
    csv->has_heading = csv->has_heading || write_row(csv->stream, NULL, csv->nested_keys, error);
    return csv->has_heading;
}

static bool write_record(cJSON *record, void *context, struct error *error)
{
    struct csv *csv = context;
    return ensure_heading(csv, error) && write_row(csv->stream, record, csv->nested_keys, error);
}

bool write_csv(const struct selection *selection, FILE *stream, struct error *error)
{
    struct csv csv = {.stream = stream, .nested_keys = cJSON_CreateObject()};
    bool ok = true;
    for (size_t n = 0; ok && n < COUNT_OF(NESTED); n++)
        ok = cJSON_AddObjectToObject(csv.nested_keys, NESTED[n]) || FAIL_MEMORY(error);
    ok = ok && selection_visit(selection, (record_visitor *[]){note_keys, write_record, NULL}, &csv, error) &&
         ensure_heading(&csv, error);
    cJSON_Delete(csv.nested_keys);
    return ok;
}
