#include "harness/base/text.h"
#include "harness/report/stages.h"
#include "harness/report/views.h"

static void collect_stages(const struct view_request *request, const struct ladder *ladder,
                           const struct result *rung, struct view *view, void *stages)
{
    (void)request, (void)ladder, (void)view;
    stage_names_add(stages, json_member(rung->record, "stages_ms"));
}

static void add_row(const struct view_request *request, const struct ladder *ladder,
                    const struct result *rung, struct view *view, void *context)
{
    (void)ladder;
    const struct stage_names *stages = context;
    const cJSON *record = rung->record;
    struct sheet *sheet = &view->sheet;
    view_add_row(view, "table_row", rung);
    sheet_cell(sheet, "%s", rung->name);
    sheet_cell(sheet, "%s", rung->device);
    sheet_cell(sheet, "%s", values_describe_json(json_member(record, "params")).text);
    for (int i = 0; i < stages->count; i++)
        sheet_figure(sheet, json_number(json_member(record, "stages_ms"), stages->names[i]));
    sheet_figure(sheet, rung->median_ms);
    sheet_figure(sheet, json_number(json_member(record, "ceilings"), "link_ms"));
    sheet_figure(sheet, json_number(record, "resident_ms"));
    sheet_number(sheet, json_number(record, "input_bytes") / json_number(record, "resident_ms") * 1e-6, 1,
                 "");
    char of_bound[64];
    text_format(of_bound, sizeof of_bound, "%% of %s", json_text(record, "resident_bound"));
    sheet_number(sheet, 100 * json_number(record, "resident_share"), 0, of_bound);
    view_add_remarks(request, rung, false, view);
}

void view_stages(const struct view_request *request, struct view *view)
{
    struct stage_names stages = {0};
    view_each_rung(request, collect_stages, view, &stages);
    text_format(view->caption, sizeof view->caption, "%s, %s, times in ms:", request->results->workload->name,
                values_describe(&request->shape).text);
    sheet_text_column(&view->sheet, "Version");
    sheet_text_column(&view->sheet, "Device");
    sheet_text_column(&view->sheet, "Parameters");
    for (int i = 0; i < stages.count; i++)
        sheet_number_column(&view->sheet, stages.names[i]);
    sheet_number_column(&view->sheet, request->results->workload->steps ? "Total" : "Pipeline");
    sheet_number_column(&view->sheet, "Bare copy");
    sheet_number_column(&view->sheet, "Resident");
    sheet_number_column(&view->sheet, "Resident GB/s");
    sheet_number_column(&view->sheet, "Resident share");
    sheet_text_column(&view->sheet, "Remarks");
    view_each_rung(request, add_row, view, &stages);
}
