/* Members of records as cells of a sheet. A missing member gives an empty cell. */
#pragma once

#include "harness/print/sheet.h"
#include "harness/store/records.h"

/* The headings end with NULL. */
void cells_text_columns(struct sheet *sheet, const char *const *headings);
void cells_number_columns(struct sheet *sheet, const char *const *headings);

void cell_text(struct sheet *sheet, const cJSON *record, const char *key);
void cell_id(struct sheet *sheet, const cJSON *record, const char *key);
void cell_time(struct sheet *sheet, const cJSON *record, const char *key);
void cell_values(struct sheet *sheet, const cJSON *record, const char *key);

/* Three cells: "median_ms", "rate" and "resident_ms". */
void cells_speed(struct sheet *sheet, const cJSON *record);

/* "WORKLOAD VARIANT on DEVICE, SHAPE" */
struct series_label {
    char text[1024];
};
struct series_label series_label(const cJSON *record);
