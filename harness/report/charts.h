/* The charts of one device's results. Each fills a figure for a script in plots/, and returns
 * false if the results have nothing for it. */
#pragma once

#include "harness/print/gnuplot.h"
#include "harness/report/views.h"

struct chart_request {
    struct view_request view;
    const char *device;
    const char *metric;   /* what stands for the rate, or NULL */
    struct ladder ladder; /* of that device, at the view's shape */
};

double chart_rate(const struct chart_request *request, const struct result *result);

bool chart_history(const struct chart_request *request, struct figure *figure);
bool chart_stages(const struct chart_request *request, struct figure *figure);
bool chart_heatmap(const struct chart_request *request, struct figure *figure);
bool chart_length(const struct chart_request *request, struct figure *figure);
bool chart_resident_heatmap(const struct chart_request *request, struct figure *figure);
bool chart_resident(const struct chart_request *request, struct figure *figure);
bool chart_blocks(const struct chart_request *request, struct figure *figure);
bool chart_scaling(const struct chart_request *request, struct figure *figure);
bool chart_roofline(const struct chart_request *request, struct figure *figure);
bool chart_peers(const struct chart_request *request, struct figure *figure);

/* Draws every chart of every device as DIRECTORY/WORKLOAD-DEVICE-CHART.svg and .png, and lists the files. */
bool charts_draw(const struct view_request *request, struct picture_folder *folder, struct error *error);

/* Draws and lists one chart. The names are its workload's, its device's and its own. */
bool chart_save(struct figure *figure, const char *script, const char *const names[3],
                struct picture_folder *folder, struct error *error);
