/* Writes a table in a random one of the styles that people and their programs use. */
#pragma once

#include "harness/base/common.h"
#include "harness/base/random.h"

enum { STYLED_ROWS_MAX = 6, STYLED_BYTES = 4096 };

struct styled_table {
    const char *const *headings[3]; /* choices for each coordinate, which go together; they end with NULL */
    const char *const *site;        /* keys and values in turn, for lines above the table; or NULL */
    bool needs_header;

    int row_count;
    char names[STYLED_ROWS_MAX][32]; /* "" if the style has no column of them */
    double values[STYLED_ROWS_MAX][3];
    char text[STYLED_BYTES];
};

void styled_table_make(struct styled_table *table, struct random *random);
