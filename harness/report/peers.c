#include "harness/report/peers.h"

#include <math.h>

#include "harness/base/text.h"
#include "harness/report/published.h"
#include "harness/report/resident.h"

double peer_ms(const cJSON *set, const struct values *shape)
{
    const cJSON *figure;
    cJSON_ArrayForEach (figure, json_member(set, "figures")) {
        const cJSON *dimension = json_member(figure, "shape")->child;
        while (dimension && (double)values_get_or(shape, dimension->string, -1) == dimension->valuedouble)
            dimension = dimension->next;
        if (!dimension)
            return json_number(figure, "ms");
    }
    return NAN;
}

struct values peer_dimensions(const struct workload *workload, const struct values *shape, bool are_distinct)
{
    struct values chosen = {0};
    for (const struct dimension *dimension = workload->dimensions; dimension->name; dimension++)
        if (dimension->is_distinct == are_distinct && values_find(shape, dimension->name))
            chosen.items[chosen.count++] = *values_find(shape, dimension->name);
    return chosen;
}

const struct result *peer_rival(const struct view_request *request, const cJSON *set, size_t index)
{
    const struct result *result = &request->results->items[index];
    bool is_rival = result->is_best && text_equal(result->device, json_text(set, "device")) &&
                    !isnan(peer_ms(set, &result->shape)) && view_shows_device(request, result->device) &&
                    view_shows_variant(request, result->name);
    struct values wanted = peer_dimensions(request->results->workload, &request->shape, true);
    for (int i = 0; i < wanted.count; i++)
        is_rival &= values_get_or(&result->shape, wanted.items[i].name, -1) == wanted.items[i].number;
    return is_rival ? resident_best(request->results, index) : NULL;
}

static void add_row(const struct view_request *request, const cJSON *sets, const struct result *result,
                    struct view *view)
{
    struct sheet *sheet = &view->sheet;
    const cJSON *leader = sets->child, *set;
    double gain = peer_ms(leader, &result->shape) / resident_ms(result), kernel_ms = NAN, other_ms = 0;
    const cJSON *stage;
    cJSON_ArrayForEach (stage, json_member(result->record, "resident_stages_ms"))
        if (text_equal(stage->string, json_text(leader, "stage")))
            kernel_ms = stage->valuedouble;
        else
            other_ms += stage->valuedouble;
    double copy_ms = json_number(result->record, "input_bytes") /
                     json_number(json_member(result->record, "ceilings"), "copy_gbs") * 1e-6;

    char of_bound[64];
    text_format(of_bound, sizeof of_bound, "%% of %s", resident_bound(result));

    cJSON *row = view_add_row(view, "table_row", result), *times = cJSON_AddObjectToObject(row, "peers_ms");
    json_add_figure(row, "vs_peer", gain);
    json_add_figure(row, "kernel_only_vs_peer", peer_ms(leader, &result->shape) / kernel_ms);
    sheet_cell(sheet, "%s", values_describe(&result->shape).text);
    sheet_cell(sheet, "%s", result->name);
    sheet_figure(sheet, resident_ms(result));
    sheet_number(sheet, gain, 2, "x");
    sheet_number(sheet, 100 * resident_share(result), 0, of_bound);
    sheet_figure(sheet, other_ms > 0 ? kernel_ms : NAN);
    sheet_number(sheet, other_ms > 0 ? 100 * copy_ms / other_ms : NAN, 0, "%");
    cJSON_ArrayForEach (set, sets) {
        sheet_figure(sheet, peer_ms(set, &result->shape));
        json_add_figure(times, json_text(set, "label"), peer_ms(set, &result->shape));
        view_add_footnote(view, "%s: %s", json_text(set, "label"), json_text(set, "source"));
    }
    view_add_remarks(request, result, true, view);
}

void view_peers(const struct view_request *request, struct view *view)
{
    cJSON *sets = published_load(request->results->workload, "peers");
    const cJSON *leader = sets ? sets->child : NULL, *set;
    char gain_heading[128];
    text_format(gain_heading, sizeof gain_heading, "vs. %s", json_text(leader, "label"));
    text_format(view->caption, sizeof view->caption,
                "%s on %s, resident, times in ms:", request->results->workload->name,
                json_text(leader, "device"));
    sheet_text_column(&view->sheet, "Shape");
    sheet_text_column(&view->sheet, "Version");
    sheet_number_column(&view->sheet, "All stages");
    sheet_number_column(&view->sheet, gain_heading);
    sheet_number_column(&view->sheet, "Share of ceiling");
    sheet_number_column(&view->sheet, "Kernel only");
    sheet_number_column(&view->sheet, "Other stages vs. a copy");
    cJSON_ArrayForEach (set, sets)
        sheet_number_column(&view->sheet, json_text(set, "label"));
    sheet_text_column(&view->sheet, "Remarks");
    for (size_t i = 0; leader && i < request->results->count; i++) {
        const struct result *result = peer_rival(request, leader, i);
        if (result)
            add_row(request, sets, result, view);
    }
    cJSON_Delete(sets);
}
