#include "harness/base/text.h"
#include "harness/exchange/writers.h"
#include "harness/print/csv.h"

/* The dimensions and parameters come after the first three, as shape.NAME and params.NAME. */
enum { LEADING = 3 };
static const char *const COLUMNS[] = {
    "workload",  "variant",     "device",       "backend",       "status",       "median_ms",
    "low_ms",    "high_ms",     "resident_ms",  "rate",          "energy_j",     "power_w",
    "registers", "spill_bytes", "shared_bytes", "stopped_early", "verification", "message",
    "seed",      "measured_at", "source_hash",  "git_commit",    "run"};
static const char *const NESTED[] = {"shape", "params"};

/* With a NULL record, the headings. */
static bool write_row(FILE *stream, const cJSON *record, const cJSON *nested_keys, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(COLUMNS); i++) {
        for (size_t n = 0; i == LEADING && n < COUNT_OF(NESTED); n++)
            for (const cJSON *key = json_member(nested_keys, NESTED[n])->child; ok && key; key = key->next) {
                fputc(',', stream);
                if (!record) {
                    char heading[1024];
                    text_format(heading, sizeof heading, "%s.%s", NESTED[n], key->string);
                    csv_write_text(stream, heading, CSV_QUOTE_TEXT);
                }
                ok = csv_write_item(stream, json_member(json_member(record, NESTED[n]), key->string),
                                    CSV_QUOTE_TEXT, error);
            }
        fprintf(stream, "%s%s", i ? "," : "", record ? "" : COLUMNS[i]);
        ok = ok && csv_write_item(stream, json_member(record, COLUMNS[i]), CSV_QUOTE_TEXT, error);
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

bool write_csv(struct store *store, const struct filter *filter, FILE *stream, struct error *error)
{
    struct csv csv = {.stream = stream, .nested_keys = cJSON_CreateObject()};
    bool ok = true;
    for (size_t n = 0; ok && n < COUNT_OF(NESTED); n++)
        ok = cJSON_AddObjectToObject(csv.nested_keys, NESTED[n]) || FAIL_MEMORY(error);
    ok =
        ok &&
        measurements_visit(store, filter, (record_visitor *[]){note_keys, write_record, NULL}, &csv, error) &&
        ensure_heading(&csv, error);
    cJSON_Delete(csv.nested_keys);
    return ok;
}
