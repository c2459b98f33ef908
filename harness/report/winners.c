#include "harness/report/winners.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/catalog/user_workload.h"
#include "harness/print/sheet.h"
#include "harness/report/metrics.h"
#include "harness/space/datum.h"
#include "harness/space/reals.h"
#include "harness/store/latest.h"
#include "harness/store/series.h"

/* The winner's pattern, unless that is its workload's usual one. */
static const char *unusual_pattern(const cJSON *winner)
{
    const char *pattern = json_text(winner, "pattern");
    return text_equal(pattern, workload_usual_pattern(json_text(winner, "workload"))) ? "" : pattern;
}

void winners_prefer_usual_pattern(cJSON *winners)
{
    const cJSON *usual = winners->child;
    while (usual && unusual_pattern(usual)[0])
        usual = usual->next;
    for (cJSON *winner = winners->child, *next; usual && winner; winner = next) {
        next = winner->next;
        if (unusual_pattern(winner)[0])
            cJSON_Delete(cJSON_DetachItemViaPointer(winners, winner));
    }
}

cJSON *winners_find(const cJSON *records, const struct objective *wanted)
{
    cJSON *winners = cJSON_CreateArray();
    for (const cJSON *first = records->child, *end, *record; first; first = end) {
        struct objective objective = {0};
        for (end = first; end && records_share_group(first, end); end = end->next)
            objective = wanted ? *wanted : objective_recorded(end, objective);
        const cJSON *best = NULL;
        for (record = first; record != end; record = record->next)
            if (objective_of(objective, record) < objective_of(objective, best))
                best = record;
        cJSON *winner = cJSON_Duplicate(best, true);
        json_set(winner, "kind", cJSON_CreateString("best"));
        if (wanted)
            cJSON_DeleteItemFromObjectCaseSensitive(winner, "objective");
        cJSON_AddItemToArray(winners, winner);
    }
    return winners;
}

bool winners_mark_stale(struct store *store, cJSON *winners, struct error *error)
{
    for (cJSON *winner = winners->child; winner; winner = winner->next) {
        struct digest hash;
        if (!source_hash_current(store, winner, &hash, error))
            return false;
        if (hash.text[0] && !text_equal(hash.text, json_text(winner, "source_hash")))
            cJSON_AddTrueToObject(winner, "stale");
    }
    return true;
}

static const char *caveat_of(const cJSON *winner)
{
    const char *verification = json_text(winner, "verification");
    if (json_member(winner, "stale"))
        return "stale";
    return text_equal(verification, "unverified") || text_equal(verification, "partial") ||
                   text_equal(verification, "imported")
               ? verification
               : "";
}

static struct values_text device_of(const cJSON *winner)
{
    struct values_text result;
    text_format(result.text, sizeof result.text, "%s%s", json_text(winner, "device"),
                text_equal(json_text(winner, "backend"), "opencl") ? " (OpenCL)" : "");
    return result;
}

bool winners_print_table(const cJSON *winners, FILE *stream, struct error *error)
{
    static const char *const texts[] = {"Workload", "Variant", "Device", "Shape", "Pattern", "Parameters"};
    static const struct {
        const char *heading, *key;
        bool is_whole;
    } figures[] = {{"Time (ms)", "median_ms", false},   {"Resident (ms)", "resident_ms", false},
                   {"Energy (J)", "energy_j", false},   {"Registers", "registers", true},
                   {"Spills (B)", "spill_bytes", true}, {"Shared (B)", "shared_bytes", true}};
    struct sheet sheet = {0};
    const cJSON *winner;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        sheet_text_column(&sheet, texts[i]);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        sheet_number_column(&sheet, figures[i].heading);
    bool has_metrics = false;
    cJSON_ArrayForEach (winner, winners)
        has_metrics |= json_member(winner, "metrics") != NULL;
    if (has_metrics)
        sheet_text_column(&sheet, "Metrics");
    sheet_text_column(&sheet, "Note");
    cJSON_ArrayForEach (winner, winners) {
        sheet_cell(&sheet, "%s", json_text(winner, "workload"));
        sheet_cell(&sheet, "%s", json_text(winner, "variant"));
        sheet_cell(&sheet, "%s", device_of(winner).text);
        sheet_cell(&sheet, "%s", values_describe_json(json_member(winner, "shape")).text);
        sheet_cell(&sheet, "%s", unusual_pattern(winner));
        sheet_cell(&sheet, "%s", values_describe_json(json_member(winner, "params")).text);
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            if (figures[i].is_whole)
                sheet_number(&sheet, json_number(winner, figures[i].key), 0, "");
            else
                sheet_figure(&sheet, json_number(winner, figures[i].key));
        if (has_metrics)
            sheet_cell(&sheet, "%s", metrics_describe(winner, "").text);
        const char *objective = json_text(winner, "objective");
        sheet_cell(&sheet, "%s%s%s", caveat_of(winner), objective[0] ? ", chosen by " : "", objective);
    }
    return sheet_finish(&sheet, stream, error);
}

/* The end of a macro's line must stay its end, and nothing may reach a terminal as a command. */
static bool is_printable(const char *text)
{
    return !strchr(text, '\\') && text_equal(text, text_shown(text).text);
}

/* Whether a compiler would find the start of a comment, a trigraph or an open quote in it. */
static bool runs_on(const char *text)
{
    int quote = 0;
    for (const char *at = text; *at; at++) {
        if (text_starts_with(at, "??") ||
            (!quote && (text_starts_with(at, "/*") || text_starts_with(at, "//"))))
            return true;
        if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : (unsigned char)*at;
    }
    return quote != 0;
}

/* Fails unless the winners agree on the keys (ended by NULL), and each parameter can be a macro. */
static bool check_macros(const cJSON *winners, const char *const *keys, struct error *error)
{
    const cJSON *winner, *param;
    cJSON_ArrayForEach (winner, winners) {
        for (const char *const *key = keys; *key; key++)
            if (!records_agree_on(winner, winners->child, *key))
                return FAIL(error, ERROR_INPUT,
                            "there are winners for more than one %s; choose with --%s (see `harness best`)",
                            *key, text_equal(*key, "backend") ? "device" : *key);
        cJSON_ArrayForEach (param, json_member(winner, "params")) {
            struct datum value;
            if (!param->string || !text_is_identifier(param->string) || !datum_from_json(&value, param) ||
                !is_printable(datum_spell(value).text))
                return FAIL(error, ERROR_INPUT, "a parameter of %s cannot be a macro; use --json",
                            json_text(winner, "variant"));
        }
    }
    return winners->child ||
           FAIL(error, ERROR_INPUT, "the log has no such winner; `harness tune` finds some");
}

struct macro {
    char name[DATUM_TEXT_BYTES];
    struct datum_text value;
};

/* Built-in kernels see their parameters in capitals. */
static struct macro macro_of(const cJSON *winner, const cJSON *param)
{
    struct datum value = {0};
    datum_from_json(&value, param);
    struct macro macro = {.value = datum_spell(value)};
    text_copy(macro.name, sizeof macro.name, param->string);
    for (char *at = variant_of_record(winner) ? macro.name : ""; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return macro;
}

bool winners_print_flags(const cJSON *winners, FILE *stream, struct error *error)
{
    if (!check_macros(
            winners,
            (const char *const[]){"workload", "variant", "device", "backend", "shape", "pattern", NULL},
            error))
        return false;
    cJSON *params = reals_restore(winners->child), *param;
    cJSON_ArrayForEach (param, params) {
        struct macro macro = macro_of(winners->child, param);
        const char *quote = cJSON_IsString(param) && !text_is_identifier(macro.value.text) ? "'" : "";
        fprintf(stream, "%s-D%s=%s", param == params->child ? "" : " ", macro.name, quote);
        for (const char *at = macro.value.text; *at; at++)
            fprintf(stream, *at == '\'' ? "'\\%c'" : "%c", *at);
        fputs(quote, stream);
    }
    cJSON_Delete(params);
    fputc('\n', stream);
    if (caveat_of(winners->child)[0])
        fprintf(stderr, "warning: this winner is %s\n", caveat_of(winners->child));
    return true;
}

static void print_definitions(const cJSON *winner, FILE *stream)
{
    char comment[2048];
    cJSON *params = reals_restore(winner), *param;
    text_format(comment, sizeof comment, "%s %s on %s: %.4g ms%s%s", json_text(winner, "variant"),
                values_describe_json(json_member(winner, "shape")).text, device_of(winner).text,
                json_number(winner, "median_ms"), caveat_of(winner)[0] ? ", " : "", caveat_of(winner));
    text_flatten(comment);
    for (char *star = strchr(comment, '*'); star; star = strchr(star, '*'))
        *star = '_';
    fprintf(stream, "/* %s */\n", comment);
    cJSON_ArrayForEach (param, params) {
        struct macro macro = macro_of(winner, param);
        if (!runs_on(macro.value.text)) {
            fprintf(stream, "#define %s %s\n", macro.name, macro.value.text);
            continue;
        }
        fprintf(stderr, "warning: %s is not C as it stands, so it is written as a string\n", macro.name);
        fprintf(stream, "#define %s \"", macro.name);
        for (const char *at = macro.value.text; *at; at++)
            fprintf(stream, strchr("\"?", *at) ? "\\%c" : "%c", *at);
        fputs("\"\n", stream);
    }
    cJSON_Delete(params);
}

bool winners_print_header(const cJSON *winners, FILE *stream, struct error *error)
{
    if (!check_macros(winners, (const char *const[]){"workload", "variant", "shape", "pattern", NULL}, error))
        return false;
    const cJSON *winner;
    bool has_targets = winners->child->next != NULL;
    fputs("/* Written by `harness best`. */\n#pragma once\n\n", stream);
    cJSON_ArrayForEach (winner, winners) {
        struct values_text target = device_of(winner);
        for (char *at = target.text; *at; at++)
            *at = isalnum((unsigned char)*at) ? *at : '_';
        if (has_targets)
            fprintf(stream, "#%s defined(TARGET_%s)\n", winner == winners->child ? "if" : "elif",
                    target.text);
        print_definitions(winner, stream);
    }
    if (has_targets)
        fputs("#else\n#error \"define one of the TARGET_ macros above\"\n#endif\n", stream);
    return true;
}
