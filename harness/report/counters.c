#include "harness/report/counters.h"

#include <math.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/plan/source.h"
#include "harness/report/cells.h"
#include "harness/store/series.h"

/* A figure stands out above or below its limit. */
static const struct figure {
    const char *key, *heading, *name;
    double below, above;
    const char *finding;
} FIGURES[] = {
    {"memory_percent", "Memory", "memory", 0, 70, "it keeps memory at %s of its peak"},
    {"l2_percent", "L2", "L2", 0, 70, "it keeps the L2 cache at %s of its peak"},
    {"l1_percent", "L1", "L1", 0, 70, "it keeps L1 and shared memory at %s of their peak"},
    {"occupancy_percent", "Occupancy", "occupancy", 20, INFINITY, "its warps fill only %s of the slots"},
    {"tensor_percent", "Tensor", "tensor cores", 0, 50, "the tensor cores are busy %s of the time"},
    {"load_efficiency_percent", "Load efficiency", "load efficiency", 30, INFINITY,
     "its reads are scattered, and use %s of each 32-byte sector"},
    {"store_efficiency_percent", "Store efficiency", "store efficiency", 30, INFINITY,
     "its writes are scattered, and fill %s of each 32-byte sector"},
    {"bank_conflict_percent", "Bank conflicts", "bank conflicts", 0, 30,
     "bank conflicts cause %s of its shared-memory traffic"},
};

static struct short_text percent_of(const cJSON *kernel, const char *key)
{
    struct short_text result = {""};
    if (isfinite(json_number(kernel, key)))
        text_format(result.text, sizeof result.text, "%.0f%%", json_number(kernel, key));
    return result;
}

static const char *meaning_of(const char *stall)
{
    static const char *const meanings[][2] = {
        {"long_scoreboard", "data from global memory"},
        {"short_scoreboard", "shared memory, or a slow instruction such as a division"},
        {"lg_throttle", "room in the queue of global loads and stores"},
        {"mio_throttle", "room in the queue of shared-memory instructions"},
        {"math_pipe_throttle", "a busy arithmetic unit"},
        {"barrier", "other warps at a barrier"},
        {"wait", "the result of the instruction before"},
        {"not_selected", "their turn, as other warps are ready too"},
        {"no_instruction", "instructions to be fetched"},
        {"imc_miss", "constants to be fetched"},
        {"gmma", "the tensor cores"},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (text_equal(meanings[i][0], stall))
            return meanings[i][1];
    return stall;
}

void counters_print_lines(const cJSON *record, FILE *stream)
{
    const cJSON *kernel;
    cJSON_ArrayForEach (kernel, json_member(record, "counters")) {
        char list[512] = "";
        for (const struct figure *figure = FIGURES; figure < FIGURES + COUNT_OF(FIGURES); figure++)
            if (json_number(kernel, figure->key) >= 0.5)
                text_append(list, sizeof list, "%s %s, ", figure->name, percent_of(kernel, figure->key).text);
        fprintf(stream, "    %s: %sleading stall %s\n", text_shown(json_text(kernel, "kernel")).text, list,
                text_shown(json_member(kernel, "stall") ? json_text(kernel, "stall") : "unknown").text);
    }
}

static void add_columns(struct sheet *sheet)
{
    cells_text_columns(sheet, TEXTS("Version", "Device", "Parameters", "Kernel"));
    cells_number_columns(sheet, TEXTS("Launches", "Time, ms"));
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        sheet_number_column(sheet, FIGURES[i].heading);
    sheet_text_column(sheet, "Leading stall");
}

static void add_cells(struct sheet *sheet, const cJSON *profile, const char *device, const cJSON *kernel)
{
    cell_text(sheet, profile, "variant");
    sheet_cell(sheet, "%s", device);
    cell_values(sheet, profile, "params");
    cell_text(sheet, kernel, "kernel");
    sheet_number(sheet, json_number(kernel, "launches") > 1 ? json_number(kernel, "launches") : NAN, 0, "");
    sheet_figure(sheet, json_number(kernel, "time_ms"));
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        sheet_cell(sheet, "%s", percent_of(kernel, FIGURES[i].key).text);
    sheet_cell(sheet, "%s%s%s", json_text(kernel, "stall"), json_member(kernel, "stall") ? " " : "",
               percent_of(kernel, "stall_percent").text);
}

/* Adds nothing if the variant was not profiled with these sources, on the device, shape and input of `like`.
 */
static bool add_profile(struct store *store, const cJSON *like, const char *variant, const char *source_hash,
                        cJSON *profiles, struct error *error)
{
    cJSON *rows = series_profiled(store, like, variant, source_hash, error);
    if (!rows)
        return false;
    if (rows->child)
        cJSON_AddItemToArray(profiles, record_excerpt(rows->child, "profile",
                                                      TEXTS("workload", "variant", "device", "backend",
                                                            "shape", "params", "counters", "uid")));
    cJSON_Delete(rows);
    return true;
}

static bool add_parents_profile(struct store *store, const cJSON *best, cJSON *profiles, struct error *error)
{
    struct logged_ladder *logged;
    struct error unknown;
    if (!logged_ladder_load(store, &(struct filter){.workload = json_text(best, "workload")}, &logged, error))
        return false;
    const struct variant *step =
        logged ? variant_find(&logged->user.workload, json_text(best, "variant"), &unknown)
               : variant_of_record(best);
    const struct variant *parent =
        step && step->parent ? variant_find(step->workload, step->parent, &unknown) : NULL;
    bool ok = !parent || add_profile(store, best, parent->name, variant_hash(parent).text, profiles, error);
    logged_ladder_destroy(logged);
    return ok;
}

bool counters_explain(struct store *store, const cJSON *best, cJSON *explanation, struct error *error)
{
    cJSON *profiles = cJSON_CreateArray();
    bool ok =
        (profiles || FAIL_MEMORY(error)) &&
        add_profile(store, best, json_text(best, "variant"), json_text(best, "source_hash"), profiles, error);
    if (!ok || !profiles->child) {
        cJSON_Delete(profiles);
        return ok;
    }
    cJSON *own = cJSON_DetachItemFromArray(profiles, 0);
    ok = add_parents_profile(store, best, profiles, error);
    cJSON_AddItemToArray(profiles, own);
    json_set(explanation, "profiles", profiles);
    return ok;
}

static const cJSON *kernel_named(const cJSON *profile, const char *name)
{
    const cJSON *kernel;
    cJSON_ArrayForEach (kernel, json_member(profile, "counters"))
        if (text_equal(json_text(kernel, "kernel"), name))
            return kernel;
    return NULL;
}

/* `before` is the same kernel in the parent step, or NULL. */
static void print_findings(const cJSON *kernel, const cJSON *before, const char *parent, FILE *stream)
{
    enum { NOTABLE_CHANGE = 10 };
    fprintf(stream, "- %s:\n", text_shown(json_text(kernel, "kernel")).text);
    for (const struct figure *figure = FIGURES; figure < FIGURES + COUNT_OF(FIGURES); figure++) {
        double value = json_number(kernel, figure->key);
        if (!(value < figure->below || value > figure->above))
            continue;
        const char *gap = strstr(figure->finding, "%s");
        fprintf(stream, "  - %.*s%s%s", (int)(gap - figure->finding), figure->finding,
                percent_of(kernel, figure->key).text, gap + 2);
        if (fabs(value - json_number(before, figure->key)) > NOTABLE_CHANGE)
            fprintf(stream, " (%s in %s)", percent_of(before, figure->key).text, text_shown(parent).text);
        fputc('\n', stream);
    }
    if (json_member(kernel, "stall"))
        fprintf(stream, "  - its warps spend %s of their time waiting for %s\n",
                percent_of(kernel, "stall_percent").text,
                text_shown(meaning_of(json_text(kernel, "stall"))).text);
}

bool counters_print_explanation(const cJSON *explanation, FILE *stream, struct error *error)
{
    const cJSON *profiles = json_member(explanation, "profiles"), *own = NULL, *profile, *kernel;
    struct sheet sheet = {0};
    add_columns(&sheet);
    cJSON_ArrayForEach (profile, profiles) {
        own = profile;
        cJSON_ArrayForEach (kernel, json_member(profile, "counters"))
            add_cells(&sheet, profile, "", kernel);
    }
    fputs(own ? "\nHardware counters:\n\n" : "", stream);
    if (!sheet_finish(&sheet, stream, error))
        return false;
    const cJSON *parent = own && own != profiles->child ? profiles->child : NULL;
    fputs(own ? "\n" : "", stream);
    cJSON_ArrayForEach (kernel, json_member(own, "counters"))
        print_findings(kernel, kernel_named(parent, json_text(kernel, "kernel")),
                       json_text(parent, "variant"), stream);
    return true;
}

static void add_rung(const struct view_request *request, const struct ladder *ladder,
                     const struct result *rung, struct view *view, void *store)
{
    (void)request, (void)ladder;
    int place = cJSON_GetArraySize(view->rows);
    if (view->sheet.failure.kind == ERROR_NONE)
        add_profile(store, rung->record, rung->name, json_text(rung->record, "source_hash"), view->rows,
                    &view->sheet.failure);
    const cJSON *profile = cJSON_GetArrayItem(view->rows, place), *kernel;
    cJSON_ArrayForEach (kernel, json_member(profile, "counters"))
        add_cells(&view->sheet, profile, rung->device, kernel);
    if (profile && rung->is_stale)
        view_add_footnote(view, "%s was measured with other sources than it has now.", rung->name);
}

void view_counters(const struct view_request *request, struct view *view)
{
    text_format(view->caption, sizeof view->caption,
                "%s, %s, as Nsight Compute counts it:", request->results->workload->name,
                values_describe(&request->shape).text);
    add_columns(&view->sheet);
    struct store *store = store_open(request->db_path, STORE_PEEK, &view->sheet.failure);
    if (store)
        view_each_rung(request, add_rung, view, store);
    store_close(store);
}
