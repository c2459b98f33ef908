/* Prints the rows of a comparison, logged or live. */
#pragma once

#include "harness/print/sheet.h"
#include "harness/report/diff.h"

enum { DIFF_DEFAULT_LIMIT = 50 };

struct diff_display {
    bool is_json, shows_all;
    struct store *store; /* for the source lines that differ; NULL leaves them out */

    cJSON *rows, *summary, *sources; /* these start as NULL */
};

/* A diff_listener. Text appears when the summary comes. */
bool diff_display_row(const cJSON *row, void *display, struct error *error);
void diff_display_clear(struct diff_display *display);
