/* The tables that describe runs, in a terminal or on a page. Each fills a zeroed sheet. */
#pragma once

#include "harness/base/json.h"
#include "harness/print/sheet.h"

/* From runs_list. A wide one also has each run's host and command. */
void sheet_of_runs(struct sheet *sheet, const cJSON *runs, bool is_wide);

/* From runs_provenance: the devices and their tools; and the variants' sources, marked where today's differ.
 */
void sheet_of_devices(struct sheet *sheet, const cJSON *provenance);
void sheet_of_sources(struct sheet *sheet, const cJSON *provenance);

/* A run's command as a shell would take it. The caller frees it. */
char *run_command_text(const cJSON *run);
