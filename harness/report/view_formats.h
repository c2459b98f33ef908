/* The forms in which a view is printed. */
#pragma once

#include "harness/report/views.h"

typedef bool view_printer(struct view *view, FILE *stream, struct error *error);

/* By name: markdown (also for NULL), csv, latex or json. CSV has the members of the JSON rows, as plain
 * numbers. */
view_printer *view_printer_find(const char *name, struct error *error);

/* Steps through a view's footnotes, from *rest = view->footnotes. It gives each one's text and length, then
 * NULL. */
const char *view_next_footnote(const char **rest, size_t *length);
