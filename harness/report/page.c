#include "harness/report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/embedded.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/print/gnuplot.h"
#include "harness/print/html.h"
#include "harness/report/cells.h"
#include "harness/report/run_sheets.h"
#include "harness/report/timeline.h"
#include "harness/store/records.h"
#include "harness/store/run_search.h"
#include "harness/store/series.h"

/* A browser slows down on longer tables. */
enum { FASTEST_MAX = 2000, RUNS_MAX = 500, COMMITS_MAX = 30, COMMIT_FIGURES_MAX = 12 };

/* The place is its description between two zero bytes, which no text has. */
bool page_add_figure(struct page *page, struct figure *figure, const char *script, const char *description,
                     struct error *error)
{
    fprintf(page->stream, "%c%s%c", 0, description, 0);
    return figure_queue(figure, script, &page->figures, error);
}

static bool has_variant(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name))
        if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    return false;
}

static bool add_ladder(struct page *page, const struct workload *workload, struct error *error)
{
    const struct filter *filter = page->filter;
    struct view_request request = {.device = filter->device[0] ? filter->device : NULL,
                                   .db_path = page->store->path};
    struct error of_another_workload;
    if (!workload_complete_shape(workload, &filter->shape, &request.shape, &of_another_workload))
        return true;
    struct variant_list all = variants_of(workload);
    for (int v = 0; v < all.count; v++)
        if (has_variant(filter->variants, all.items[v]->name))
            request.variants.items[request.variants.count++] = all.items[v];
    struct results *results = results_load(page->store->path, workload, error);
    request.results = results;
    if (results && filter->shape.count == 0)
        request.shape = results_main_shape(results);
    bool ok = results && page_add_ladders(page, &request, error);
    results_destroy(results);
    return ok;
}

static void add_fastest_row(struct sheet *sheet, const cJSON *record, const char *hash_today)
{
    char of_bound[64];
    text_format(of_bound, sizeof of_bound, "%% of %s", json_text(record, "bound"));
    cell_text(sheet, record, "variant");
    sheet_cell(sheet, "%s", device_label(record).text);
    cell_values(sheet, record, "shape");
    cell_values(sheet, record, "params");
    cells_speed(sheet, record);
    sheet_number(sheet, 100 * json_number(record, "share"), 0, of_bound);
    cell_id(sheet, record, "run");
    sheet_cell(sheet, "%s",
               hash_today[0] && !text_equal(hash_today, json_text(record, "source_hash")) ? "stale" : "");
}

static bool add_fastest(struct page *page, const struct filter *filter, struct error *error)
{
    struct sheet sheet = {0};
    cells_text_columns(&sheet, TEXTS("Variant", "Device", "Shape", "Parameters"));
    cells_number_columns(&sheet, TEXTS("Time, ms", "Rate", "Resident, ms", "Share of ceiling"));
    cells_text_columns(&sheet, TEXTS("Run", "Remarks"));
    cJSON *all_series = series_latest(page->store, filter, FASTEST_MAX, error);
    bool ok = all_series != NULL;
    for (const cJSON *series = ok ? all_series->child : NULL; ok && series; series = series->next) {
        struct digest today;
        cJSON *record = NULL;
        ok = source_hash_current(page->store, series, &today, error) &&
             series_best(page->store, series, today.text, &record, error);
        if (record)
            add_fastest_row(&sheet, record, today.text);
        cJSON_Delete(record);
    }
    html_element(page->stream, "h3", "The fastest point at each shape");
    if (cJSON_GetArraySize(all_series) == FASTEST_MAX)
        html_element(page->stream, "p class=note", "The %d measured last.", FASTEST_MAX);
    cJSON_Delete(all_series);
    return html_table(page->stream, &sheet, error) && ok;
}

static bool add_commit_figure(struct page *page, const cJSON *rows, struct error *error)
{
    struct figure figure;
    if (!figure_open(&figure, error))
        return false;
    const cJSON *row;
    figure_begin_data(&figure, "commits"); /* commit, median, low, high */
    cJSON_ArrayForEach (row, rows) {
        double median_ms = json_number(row, "median_ms");
        figure_label(&figure, short_commit(row).text);
        figure_number(&figure, median_ms);
        figure_number(&figure, fmin(median_ms, json_number(row, "low_ms")));
        figure_number(&figure, fmax(median_ms, json_number(row, "high_ms")));
        figure_end_row(&figure);
    }
    figure_end_data(&figure);
    figure_set_text(&figure, "subject", "%s %s on %s", json_text(rows->child, "workload"),
                    json_text(rows->child, "variant"), device_label(rows->child).text);
    figure_set_text(&figure, "shape", "%s", values_describe_json(json_member(rows->child, "shape")).text);
    bool ok = page_add_figure(page, &figure, "commits", series_label(rows->child).text, error);
    figure_close(&figure);
    return ok;
}

static bool add_commits(struct page *page, const struct filter *filter, struct error *error)
{
    struct sheet sheet = {0};
    cells_text_columns(&sheet, TEXTS("Variant", "Device", "Shape"));
    timeline_add_columns(&sheet);
    cJSON *all_series = series_main(page->store, filter, MOST_RUNS, error), *row;
    bool ok = all_series != NULL;
    int figure_count = 0;
    fputs("<h3>History by commit</h3><div class=figures>\n", page->stream);
    for (const cJSON *series = ok ? all_series->child : NULL; ok && series; series = series->next) {
        cJSON *rows = timeline_load(page->store, series, filter, COMMITS_MAX, error);
        cJSON_ArrayForEach (row, rows) {
            cell_text(&sheet, row, "variant");
            sheet_cell(&sheet, "%s", device_label(row).text);
            cell_values(&sheet, row, "shape");
            timeline_add_cells(&sheet, row);
        }
        ok = rows != NULL;
        if (ok && cJSON_GetArraySize(rows) > 1 && !page->why_no_figures &&
            figure_count++ < COMMIT_FIGURES_MAX)
            ok = add_commit_figure(page, rows, error);
        cJSON_Delete(rows);
    }
    fputs("</div>\n", page->stream);
    cJSON_Delete(all_series);
    ok = html_table(page->stream, &sheet, error) && ok;
    html_element(page->stream, "p class=note",
                 "The last %d of each variant. A + marks uncommitted edits. An interval covers the noise "
                 "within two runs, not drift between them.",
                 COMMITS_MAX);
    return ok;
}

static bool add_workload(struct page *page, const char *name, int number, struct error *error)
{
    struct filter filter = *page->filter;
    char heading[32];
    filter.workload = name;
    text_format(heading, sizeof heading, "h2 id=workload-%d", number);
    html_element(page->stream, heading, "%s", name);
    struct logged_ladder *logged;
    bool ok = logged_ladder_load(page->store, &filter, &logged, error);
    const struct workload *workload = logged ? &logged->user.workload
                                      : ok   ? workload_find(name, error)
                                             : NULL;
    ok = workload && add_ladder(page, workload, error) && add_fastest(page, &filter, error) &&
         add_commits(page, &filter, error);
    logged_ladder_destroy(logged);
    return ok;
}

static bool add_provenance(struct page *page, struct error *error)
{
    cJSON *runs = runs_list(page->store, page->filter, RUNS_MAX, error);
    cJSON *provenance = runs ? runs_provenance_matching(page->store, page->filter, error) : NULL;
    struct sheet sheets[3] = {0};
    sheet_of_runs(&sheets[0], runs, true);
    sheet_of_devices(&sheets[1], provenance);
    sheet_of_sources(&sheets[2], provenance);
    const char *const titles[] = {cJSON_GetArraySize(runs) < RUNS_MAX ? "Runs" : "The latest runs",
                                  "Devices and tools", "Sources"};
    bool ok = provenance != NULL;
    html_element(page->stream, "h2 id=provenance", "Provenance");
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        if (sheet_row_count(&sheets[i]) > 0)
            html_element(page->stream, "h3", "%s", titles[i]);
        ok = html_table(page->stream, &sheets[i], error) && ok;
    }
    html_element(page->stream, "p class=note", "Written at %s by the harness of commit %s%s, from %s.",
                 timestamp_now().text, build_git_commit[0] ? short_uid(build_git_commit).text : "unknown",
                 build_git_dirty ? "+" : "", basename(page->store->path));
    cJSON_Delete(provenance);
    cJSON_Delete(runs);
    return ok;
}

static bool add_everything(struct page *page, const cJSON *workloads, struct error *error)
{
    FILE *stream = page->stream;
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:;"
            " style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
            "<title>Kernel performance report</title>\n<style>\n%s</style></head>\n"
            "<body><h1>Kernel performance report</h1><nav>",
            embedded_text("harness/report/page.css"));
    int number = 0;
    const cJSON *workload;
    cJSON_ArrayForEach (workload, workloads) {
        char link[48];
        text_format(link, sizeof link, "a href=\"#workload-%d\"", ++number);
        html_element(stream, link, "%s", json_text(workload, "workload"));
    }
    fputs("<a href=\"#provenance\">Provenance</a></nav>\n", stream);
    if (page->why_no_figures) {
        html_element(stream, "p class=note", "Figures are missing: %s", page->why_no_figures);
        fprintf(stderr, "the report lacks figures: %s\n", page->why_no_figures);
    }
    if (!workloads->child) {
        html_element(stream, "p", "The log has no such measurement yet.");
        fprintf(stderr, "the log has no such measurement yet; `harness --variant all --sweep` makes some\n");
    }
    bool ok = true;
    number = 0;
    cJSON_ArrayForEach (workload, workloads) {
        page->listener.tell(number, cJSON_GetArraySize(workloads), page->listener.context);
        ok = ok && add_workload(page, json_text(workload, "workload"), ++number, error);
    }
    ok = ok && add_provenance(page, error);
    fprintf(stream, "\n<script>\n%s</script></body></html>\n", embedded_text("harness/report/page.js"));
    return ok;
}

/* Copies a draft, with the next of the pictures in each place that was kept. */
static bool fill_places(const char *draft, size_t size_bytes, char *pictures, FILE *stream,
                        struct error *error)
{
    bool ok = true, is_place = false;
    for (const char *piece = draft; ok && piece < draft + size_bytes;
         piece += strlen(piece) + 1, is_place = !is_place) {
        if (!is_place) {
            fputs(piece, stream);
            continue;
        }
        const char *svg = strsep(&pictures, "\f");
        ok = (pictures || FAIL(error, ERROR_SYSTEM, "gnuplot drew too few figures")) &&
             html_picture(stream, svg + strspn(svg, "\n"), piece, error);
    }
    return ok;
}

/* The page is worth having without figures, so if gnuplot fails it is made again. */
bool page_write(struct store *store, const struct filter *filter, FILE *stream, struct page_listener listener,
                struct error *error)
{
    char *draft = NULL;
    size_t size_bytes = 0;
    struct page page = {.stream = open_memstream(&draft, &size_bytes),
                        .store = store,
                        .filter = filter,
                        .listener = listener};
    if (!page.stream)
        return FAIL_MEMORY(error);
    cJSON *workloads = series_workloads(store, filter, error);
    bool ok = workloads && add_everything(&page, workloads, error);
    ok = (fclose(page.stream) == 0 || FAIL_MEMORY(error)) && ok;
    struct error reason;
    char *pictures = ok && page.figures ? figures_draw(page.figures, &reason) : NULL;
    if (ok && page.figures && !pictures) {
        page.stream = stream;
        page.why_no_figures = reason.message;
        ok = add_everything(&page, workloads, error);
    } else {
        ok = ok && fill_places(draft, size_bytes, pictures, stream, error);
    }
    file_close(page.figures);
    cJSON_Delete(workloads);
    free(pictures);
    free(draft);
    return ok;
}
