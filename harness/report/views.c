#include "harness/report/views.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/report/counters.h"

static const struct view_kind COMMON_VIEWS[] = {
    {.name = "history", .fill = view_history, .has_one_shape = true},
    {.name = "stages", .fill = view_stages, .has_one_shape = true},
    {.name = "resident", .fill = view_resident},
    {.name = "shapes", .fill = view_shapes},
    {.name = "scaling", .fill = view_scaling},
    {.name = "peers", .fill = view_peers},
    {.name = "streams", .fill = view_streams},
    {.name = "counters", .fill = view_counters, .has_one_shape = true},
};

static const struct view_kind *view_at(size_t index)
{
    return index < COUNT_OF(COMMON_VIEWS) ? &COMMON_VIEWS[index] : app_views[index - COUNT_OF(COMMON_VIEWS)];
}

static const struct view_kind *find(const char *name, bool must_draw, struct error *error)
{
    char known[256] = "";
    const struct view_kind *kind;
    for (size_t i = 0; (kind = view_at(i)) != NULL; i++) {
        if (must_draw && !kind->draw)
            continue;
        if (!name || text_equal(kind->name, name))
            return kind;
        text_list(known, sizeof known, kind->name);
    }
    FAIL(error, ERROR_INPUT, "%s view \"%s\"; use one of %s",
         must_draw ? "there is no picture of the" : "unknown", name, known);
    return NULL;
}

const struct view_kind *view_find(const char *name, struct error *error)
{
    return find(name, false, error);
}

const struct view_kind *view_find_picture(const char *name, struct error *error)
{
    return find(name, true, error);
}

bool view_is_whole(const struct view *view, struct error *error)
{
    if (view->sheet.failure.kind != ERROR_NONE)
        *error = view->sheet.failure;
    return view->sheet.failure.kind == ERROR_NONE && (view->rows || FAIL_MEMORY(error));
}

bool view_shows_device(const struct view_request *request, const char *device)
{
    return !request->device || strcasestr(device, request->device);
}

bool view_shows_variant(const struct view_request *request, const char *name)
{
    for (int i = 0; i < request->variants.count; i++)
        if (text_equal(request->variants.items[i]->name, name))
            return true;
    return request->variants.count == 0;
}

void view_each_rung(const struct view_request *request, rung_visitor *add_row, struct view *view,
                    void *context)
{
    const struct results *results = request->results;
    for (size_t first = 0; first < results->count; first = results_device_end(results, first)) {
        if (!view_shows_device(request, results->items[first].device))
            continue;
        struct ladder ladder = results_ladder(results, results->items[first].device, &request->shape);
        for (int i = 0; i < ladder.count; i++)
            if (view_shows_variant(request, ladder.rungs[i]->name))
                add_row(request, &ladder, ladder.rungs[i], view, context);
    }
}

cJSON *view_add_row(struct view *view, const char *kind, const struct result *result)
{
    static const char *const members[] = {
        "workload",       "variant",        "device",  "backend", "shape",       "params",
        "median_ms",      "stages_ms",      "bound",   "share",   "resident_ms", "resident_stages_ms",
        "resident_bound", "resident_share", "metrics", "uid"};
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "kind", kind);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_set(row, members[i], cJSON_Duplicate(json_member(result->record, members[i]), true));
    json_add_figure(row, "rate", result->rate);
    cJSON_AddBoolToObject(row, "stale", result->is_stale);
    cJSON_AddItemToArray(view->rows, row);
    return row;
}

/* A count reads "200 integrations", and a choice "fast=1". */
static void list_dimension(char *list, size_t size, const struct dimension *dimension,
                           const struct value *value)
{
    char count[64];
    text_format(count, sizeof count, "%" PRId64 " %s", value->number, value->name);
    text_list(list, size,
              dimension->words || dimension->maximum == 1
                  ? values_describe(&(struct values){1, {*value}}).text
                  : count);
}

void view_add_remarks(const struct view_request *request, const struct result *result, bool shows_shape,
                      struct view *view)
{
    const struct workload *workload = request->results->workload;
    const char *pattern = json_text(result->record, "pattern");
    char remarks[512] = "";
    for (const struct dimension *dimension = workload->dimensions; dimension->name; dimension++)
        if (!shows_shape && dimension->is_implied && values_find(&result->shape, dimension->name))
            list_dimension(remarks, sizeof remarks, dimension, values_find(&result->shape, dimension->name));
    if (pattern[0] && !text_equal(pattern, workload->patterns[0]))
        text_list(remarks, sizeof remarks, pattern);
    const char *verification = json_text(result->record, "verification");
    if (text_equal(verification, "unverified") || text_equal(verification, "imported"))
        text_list(remarks, sizeof remarks, verification);
    if (text_equal(verification, "partial"))
        text_list(remarks, sizeof remarks, "partly verified");
    if (result->is_stale) {
        text_list(remarks, sizeof remarks, "stale");
        view_add_footnote(view, "stale: measured with other sources than the variant has now.");
    }
    sheet_cell(&view->sheet, "%s", remarks);
}

void view_add_footnote(struct view *view, const char *format, ...)
{
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    if (!strstr(view->footnotes, note))
        text_append(view->footnotes, sizeof view->footnotes, "- %s\n", note);
}
