/* The tables that `harness table` prints. */
#pragma once

#include "harness/print/sheet.h"
#include "harness/store/results.h"

struct view_request {
    const struct results *results;
    struct values shape;
    const char *device;           /* part of a device's name, or NULL for all */
    struct variant_list variants; /* none for all */
    const char *db_path;          /* of the results, for a view that spans workloads */
};

/* A view fills a sheet, and an array with a JSON object for each row. */
struct view {
    struct sheet sheet;
    cJSON *rows;
    char caption[1024], footnotes[4096];
};

/* Each step's rate, against the yardstick, its parent and the ceiling; then the published figures. */
void view_history(const struct view_request *request, struct view *view);

/* Each step's time by stage, and its resident time. */
void view_stages(const struct view_request *request, struct view *view);

/* Each step's fastest resident point: by stage, against the ceiling, and against the fastest baseline. */
void view_resident(const struct view_request *request, struct view *view);

/* The same for every shape. */
void view_shapes(const struct view_request *request, struct view *view);

/* The same for the fastest variant at each value of the workload's first dimension. */
void view_scaling(const struct view_request *request, struct view *view);

/* Resident times, with every stage counted, against the figures of other libraries, at the shapes that those
 * have. */
void view_peers(const struct view_request *request, struct view *view);

/* Every result whose copies overlap other work, against the link. */
void view_streams(const struct view_request *request, struct view *view);

/* False if filling the view failed. */
bool view_is_whole(const struct view *view, struct error *error);

struct figure;

/* Where pictures go, and where their names are listed. */
struct picture_folder {
    const char *directory;
    FILE *listing;
    int file_count;

    /* If set, this gets each figure, and no file is written. */
    bool (*take)(struct picture_folder *folder, struct figure *figure, const char *script, const char *name,
                 struct error *error);
    void *context;
};

/* What --view names. A program in apps/ adds its own by defining one; the build finds it there. */
struct view_kind {
    const char *name;
    void (*fill)(const struct view_request *request, struct view *view);
    bool has_one_shape; /* it shows only each variant's best at the request's shape */

    /* Draws the view for `plot --view`. Optional. */
    bool (*draw)(const struct view_request *request, struct picture_folder *folder, struct error *error);
};

/* Those of apps/. Ends with NULL. The build generates it. */
extern const struct view_kind *const app_views[];

/* NULL names the history. */
const struct view_kind *view_find(const char *name, struct error *error);
const struct view_kind *view_find_picture(const char *name, struct error *error);

/* What the views share. */
bool view_shows_device(const struct view_request *request, const char *device);
bool view_shows_variant(const struct view_request *request, const char *name);

/* Calls `add_row` for each rung of each device's ladder. */
typedef void rung_visitor(const struct view_request *request, const struct ladder *ladder,
                          const struct result *rung, struct view *view, void *context);
void view_each_rung(const struct view_request *request, rung_visitor *add_row, struct view *view,
                    void *context);

/* Adds a JSON row of this kind with the result's identity, and returns it. */
cJSON *view_add_row(struct view *view, const char *kind, const struct result *result);

/* Adds the cell that says how a result differs from the caption: stale, another pattern, and implied
 * dimensions unless the view shows the whole shape. */
void view_add_remarks(const struct view_request *request, const struct result *result, bool shows_shape,
                      struct view *view);

/* Adds a footnote unless it is there already. */
void view_add_footnote(struct view *view, const char *format, ...) PRINTF_LIKE(2);
