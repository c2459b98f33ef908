#include "harness/report/cells.h"

#include "harness/base/text.h"
#include "harness/store/run_search.h"

void cells_text_columns(struct sheet *sheet, const char *const *headings)
{
    for (; *headings; headings++)
        sheet_text_column(sheet, *headings);
}

void cells_number_columns(struct sheet *sheet, const char *const *headings)
{
    for (; *headings; headings++)
        sheet_number_column(sheet, *headings);
}

void cell_text(struct sheet *sheet, const cJSON *record, const char *key)
{
    sheet_cell(sheet, "%s", json_text(record, key));
}

void cell_id(struct sheet *sheet, const cJSON *record, const char *key)
{
    sheet_cell(sheet, "%s", short_uid(json_text(record, key)).text);
}

void cell_time(struct sheet *sheet, const cJSON *record, const char *key)
{
    char minute[sizeof "2000-01-01 00:00"] = "";
    text_copy(minute, sizeof minute, json_text(record, key));
    if (minute[10] == 'T')
        minute[10] = ' ';
    sheet_cell(sheet, "%s", minute);
}

void cell_values(struct sheet *sheet, const cJSON *record, const char *key)
{
    sheet_cell(sheet, "%s", values_describe_json(json_member(record, key)).text);
}

void cells_speed(struct sheet *sheet, const cJSON *record)
{
    double rate = json_number(record, "rate");
    sheet_figure(sheet, json_number(record, "median_ms"));
    sheet_cell(sheet, "%s", rate > 0 ? rate_describe(rate).text : "");
    sheet_figure(sheet, json_number(record, "resident_ms"));
}

struct series_label series_label(const cJSON *record)
{
    struct values_text shape = values_describe_json(json_member(record, "shape"));
    struct series_label label;
    text_format(label.text, sizeof label.text, "%s %s on %s%s%s", json_text(record, "workload"),
                json_text(record, "variant"), device_label(record).text, shape.text[0] ? ", " : "",
                shape.text);
    text_flatten(label.text);
    return label;
}
