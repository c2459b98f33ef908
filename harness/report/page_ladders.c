/* The part of the report that needs to know a workload: its steps and their parents. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/print/html.h"
#include "harness/report/charts.h"
#include "harness/report/page.h"
#include "harness/report/source_diff.h"
#include "harness/report/view_formats.h"
#include "harness/store/run_search.h"
#include "harness/store/sources.h"

enum { DEVICE_COLUMNS_MAX = SHEET_COLUMNS_MAX - 1 };

static bool add_view(struct page *page, const struct view_request *request, const char *name,
                     const char *title, struct error *error)
{
    const struct view_kind *kind = view_find(name, error);
    if (!kind)
        return false;
    struct view view = {.rows = cJSON_CreateArray()};
    kind->fill(request, &view);
    bool has_rows = sheet_row_count(&view.sheet) > 0;
    if (has_rows) {
        html_element(page->stream, "h3", "%s", title);
        html_element(page->stream, "p", "%s", view.caption);
    }
    bool ok = html_table(page->stream, &view.sheet, error);
    const char *rest = view.footnotes, *note;
    for (size_t length; has_rows && (note = view_next_footnote(&rest, &length)) != NULL;)
        html_element(page->stream, "p class=note", "%.*s", (int)length, note);
    cJSON_Delete(view.rows);
    return ok;
}

static bool add_devices(struct page *page, const struct view_request *request, struct error *error)
{
    const struct results *results = request->results;
    struct ladder ladders[DEVICE_COLUMNS_MAX];
    struct sheet sheet = {0};
    int count = 0;
    sheet_text_column(&sheet, "Version");
    for (size_t first = 0; first < results->count && count < DEVICE_COLUMNS_MAX;
         first = results_device_end(results, first))
        if (view_shows_device(request, results->items[first].device)) {
            ladders[count++] = results_ladder(results, results->items[first].device, &request->shape);
            sheet_number_column(&sheet, results->items[first].device);
        }
    struct variant_list variants = variants_of(results->workload);
    for (int v = 0; v < variants.count; v++) {
        const char *name = variants.items[v]->name;
        bool is_measured = false;
        for (int i = 0; i < count; i++)
            is_measured = is_measured || ladder_find(&ladders[i], name);
        if (!is_measured || !view_shows_variant(request, name))
            continue;
        sheet_cell(&sheet, "%s", name);
        for (int i = 0; i < count; i++) {
            const struct result *rung = ladder_find(&ladders[i], name);
            sheet_cell(&sheet, "%s%s", rung ? rate_describe(rung->rate).text : "",
                       rung && rung->is_stale ? " (stale)" : "");
        }
    }
    if (sheet_row_count(&sheet) > 0) {
        html_element(page->stream, "h3", "Devices side by side");
        html_element(page->stream, "p", "Each step's best rate in %s/s, at %s:", results->workload->unit,
                     values_describe(&request->shape).text);
    }
    return html_table(page->stream, &sheet, error);
}

struct device_section {
    struct page *page;
    const char *device;
    bool is_open;
};

static bool add_figure(struct picture_folder *folder, struct figure *figure, const char *script,
                       const char *name, struct error *error)
{
    const struct device_section *section = folder->context;
    FILE *stream = section->page->stream;
    if (folder->file_count++ == 0) {
        fputs(section->is_open ? "<details open>" : "<details>", stream);
        html_element(stream, "summary", "%s", section->device);
        fputs("<div class=figures>\n", stream);
    }
    return page_add_figure(section->page, figure, script, name, error);
}

static bool add_device_figures(struct page *page, const struct view_request *request, bool is_open,
                               struct error *error)
{
    struct device_section section = {page, request->device, is_open};
    struct picture_folder folder = {.take = add_figure, .context = &section};
    bool ok = charts_draw(request, &folder, error);
    fputs(folder.file_count ? "</div></details>\n" : "", page->stream);
    return ok;
}

/* The figures of the device with the most results are open at first. A request for a device also brings those
 * whose names begin with its name, which sort just after it. */
static bool add_figures(struct page *page, const struct view_request *request, struct error *error)
{
    const struct results *results = request->results;
    size_t most = 0;
    for (size_t first = 0; first < results->count; first = results_device_end(results, first))
        if (view_shows_device(request, results->items[first].device) &&
            results_device_end(results, first) - first > most)
            most = results_device_end(results, first) - first;
    if (most > 0)
        html_element(page->stream, "h3", "Figures");
    struct view_request one = *request;
    one.device = NULL;
    bool ok = true;
    for (size_t first = 0; ok && first < results->count; first = results_device_end(results, first)) {
        const char *device = results->items[first].device;
        if (!view_shows_device(request, device) || (one.device && text_starts_with(device, one.device)))
            continue;
        one.device = device;
        ok = add_device_figures(page, &one, results_device_end(results, first) - first == most, error);
    }
    return ok;
}

/* Those of its latest result if the log has them, and else this build's. `origin` says which. */
static cJSON *sources_shown(struct page *page, const struct results *results, const struct variant *variant,
                            char origin[64], struct error *error)
{
    const cJSON *latest = NULL;
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].variant == variant &&
            strcmp(json_text(results->items[i].record, "measured_at"), json_text(latest, "measured_at")) >= 0)
            latest = results->items[i].record;
    cJSON *files = sources_load(page->store, json_text(latest, "source_hash"), error);
    text_format(origin, 64, "as last measured (%s)", short_uid(json_text(latest, "source_hash")).text);
    if (!files || files->child)
        return files;
    cJSON_Delete(files);
    text_copy(origin, 64, "as in this build");
    return sources_of_variant(variant);
}

static bool add_step(struct page *page, const struct results *results, const struct variant *variant,
                     const struct variant *parent, struct error *error)
{
    char origins[2][64];
    cJSON *before = sources_shown(page, results, parent, origins[0], error);
    cJSON *after = sources_shown(page, results, variant, origins[1], error);
    char *diff = before && after ? source_diff(before, after, error) : NULL;
    bool ok = diff != NULL;
    if (ok) {
        fputs("<details>", page->stream);
        html_element(page->stream, "summary", "%s to %s: %s", parent->name, variant->name, variant->idea);
        html_element(page->stream, "p class=note", "%s %s; %s %s.", parent->name, origins[0], variant->name,
                     origins[1]);
        html_diff(page->stream, diff);
        fputs("</details>\n", page->stream);
    }
    free(diff);
    cJSON_Delete(before);
    cJSON_Delete(after);
    return ok;
}

static bool add_steps(struct page *page, const struct view_request *request, struct error *error)
{
    struct variant_list variants = variants_of(request->results->workload);
    bool ok = true, has_heading = false;
    for (int v = 0; ok && v < variants.count; v++) {
        const struct variant *variant = variants.items[v];
        if (!variant->parent || !view_shows_variant(request, variant->name) ||
            (variant->source_hash && !variant->source_hash[0]))
            continue;
        if (!has_heading)
            html_element(page->stream, "h3", "What each step changed");
        has_heading = true;
        struct error unknown; /* of a log that was edited */
        const struct variant *parent = variant_find(variant->workload, variant->parent, &unknown);
        ok = !parent || add_step(page, request->results, variant, parent, error);
    }
    return ok;
}

bool page_add_ladders(struct page *page, const struct view_request *request, struct error *error)
{
    bool is_users = request->results->workload->steps != NULL;
    return add_view(page, request, "history", "Steps", error) &&
           add_view(page, request, is_users ? "shapes" : "stages", is_users ? "At each shape" : "Stages",
                    error) &&
           add_view(page, request, "counters", "Hardware counters", error) &&
           add_view(page, request, "peers", "Against peers", error) && add_devices(page, request, error) &&
           (page->why_no_figures || add_figures(page, request, error)) && add_steps(page, request, error);
}
