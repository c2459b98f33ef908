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

const struct result *peer_rival(const struct view_request *request, const cJSON *set, size_t index)
{
    const struct result *result = &request->results->items[index];
    bool is_rival = result->is_best && text_equal(result->device, json_text(set, "device")) &&
                    !isnan(peer_ms(set, &result->shape)) && view_shows_device(request, result->device) &&
                    view_shows_variant(request, result->name);
    return is_rival ? resident_best(request->results, index) : NULL;
}

double peer_stage_ms(const cJSON *set, const struct result *result)
{
    return json_number(json_member(result->record, "resident_stages_ms"), json_text(set, "stage"));
}

static void add_row(const struct view_request *request, const cJSON *sets, const struct result *result,
                    struct view *view)
{
    struct sheet *sheet = &view->sheet;
    const cJSON *leader = sets->child, *set;
    double stage_ms = peer_stage_ms(leader, result), gain = peer_ms(leader, &result->shape) / stage_ms;
    double other_ms = 0;
    const cJSON *stage;
    cJSON_ArrayForEach (stage, json_member(result->record, "resident_stages_ms"))
        other_ms += text_equal(stage->string, json_text(leader, "stage")) ? 0 : stage->valuedouble;
    double copy_ms = json_number(result->record, "input_bytes") /
                     json_number(json_member(result->record, "ceilings"), "copy_gbs") * 1e-6;

    char of_bound[64];
    text_format(of_bound, sizeof of_bound, "%% of %s", resident_bound(result));

    cJSON *row = view_add_row(view, "table_row", result), *times = cJSON_AddObjectToObject(row, "peers_ms");
    json_add_figure(row, "vs_peer", gain);
    sheet_cell(sheet, "%s", values_describe(&result->shape).text);
    sheet_cell(sheet, "%s", result->name);
    sheet_figure(sheet, stage_ms);
    sheet_number(sheet, gain, 2, "x");
    sheet_number(sheet, 100 * resident_share(result) * resident_ms(result) / stage_ms, 0, of_bound);
    sheet_figure(sheet, resident_ms(result));
    sheet_number(sheet, other_ms > 0 ? 100 * copy_ms / other_ms : NAN, 0, "%");
    cJSON_ArrayForEach (set, sets) {
        sheet_figure(sheet, peer_ms(set, &result->shape));
        json_add_figure(times, json_text(set, "label"), peer_ms(set, &result->shape));
        view_add_footnote(view, "%s: %s", json_text(set, "label"), json_text(set, "source"));
    }
    view_add_remarks(request, result, view);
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
    sheet_number_column(&view->sheet, json_text(leader, "stage"));
    sheet_number_column(&view->sheet, gain_heading);
    sheet_number_column(&view->sheet, "Its share of ceiling");
    sheet_number_column(&view->sheet, "All stages");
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
