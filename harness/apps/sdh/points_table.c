#include <inttypes.h>
#include <stdlib.h>

#include "harness/apps/sdh/points.h"
#include "harness/base/table.h"
#include "harness/base/text.h"

enum { LABEL = AXES, FRAME };
static const struct key KEYS[] = {{"x xu", false},
                                  {"y yu", false},
                                  {"z zu height elevation altitude depth", false},
                                  {"name id label", false},
                                  {"frame timestep step snapshot", false},
                                  {0}};

/* The buckets' width is in the points' unit, so there can be only one. */
static bool check_units(const struct table *table, const struct unit **unit, struct error *error)
{
    for (int axis = 0; axis < AXES; axis++) {
        const struct unit *its = table->values[axis].unit;
        if (its && its->is_angle)
            return FAIL(error, ERROR_INPUT, "%c is an angle; convert the points to Cartesian coordinates",
                        "xyz"[axis]);
        if (its && *unit && its != *unit)
            return FAIL(error, ERROR_INPUT,
                        "%c is in %s, and other coordinates are in %s; give all in one unit", "xyz"[axis],
                        text_first_word(its->names).text, text_first_word((*unit)->names).text);
        *unit = its ? its : *unit;
    }
    return true;
}

static bool read_rows(struct points *points, struct table *table, struct error *error)
{
    enum { COUNTED_ROWS = 8 };
    const struct unit *unit = NULL;
    char frame[64] = "";
    bool ok = points_add_frame(points, error), has_frames = false, is_counting = true;
    while (table_next(table, &ok, error)) {
        double position[3] = {table->values[0].value, table->values[1].value, table->values[2].value};
        if (!check_units(table, &unit, error))
            return false;
        if (points->count == 0)
            text_copy(frame, sizeof frame, table_cell(table, FRAME));
        has_frames |= !text_equal(frame, table_cell(table, FRAME));
        if (!points_add(points, position, table->line.number, error)) {
            table->line.number = 0;
            return false;
        }
        is_counting &= position[0] == points->values[0] + (double)points->count - 1;
    }
    points->warnings = table->warnings;
    points->is_flat = table->named_axes == 2;
    if (has_frames)
        warnings_add(
            &points->warnings,
            "\"%s\" is ignored, so pairs from different frames are counted too; XYZ keeps frames apart",
            table->headings[FRAME].text);
    if (is_counting && !table->named_axes && points->count >= COUNTED_ROWS)
        warnings_add(&points->warnings, "the first numbers count up by one, and are read as x; if they "
                                        "number the rows, give --columns 2,3");
    return ok;
}

bool points_from_table(struct points *points, const char *text, struct error *error)
{
    struct table *table = allocate(1, sizeof *table, error);
    if (!table)
        return false;
    table->keys = KEYS;
    table->columns = points->columns;
    bool ok = table_open(table, text, error) && read_rows(points, table, error);
    if (!ok && table->line.number)
        error_prefix(error, "line %" PRId64, table->line.number);
    free(table);
    return ok;
}
