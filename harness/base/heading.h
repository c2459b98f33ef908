/* Finds wanted columns among a header's cells, as people title them: X, x_pos, East (m), "Antenna name". */
#pragma once

#include "harness/base/csv.h"
#include "harness/base/numeral.h"

enum { AXES = 3, KEYS_MAX = 8 };

/* A wanted column. In a list of them the three coordinates come first, then labels, then a zeroed element. */
struct key {
    const char *words; /* its name, and then other words for it, the likeliest first */
    bool is_angle;
};

struct heading {
    int column;              /* -1 if there is none */
    char text[64];           /* as written */
    const struct unit *unit; /* or NULL */
    bool has_other_words;    /* which may be a unit that is not known */
    int rival_column;        /* one that suits the key as well, or -1 */
};

/* Splits a header, which may be a comment. Where blanks separate, a unit in brackets stays with its heading.
 * False for a sentence. */
bool headings_split(struct csv_row *row, const struct csv_line *line, char separator);

/* An exact heading beats a near one. It returns how many coordinates it found: 0, 2 (the first two) or 3. */
int headings_match(const struct csv_row *row, const struct key *keys, struct heading headings[KEYS_MAX]);

/* 0 for the key's name, more for a heading that is further from it, and -1 for one that has other words. */
int heading_rank(const char *text, const struct key *key);

/* The heading of a column that was found in another way. */
struct heading heading_at(const struct csv_row *row, int column);

/* The column with this heading, in any letter case and with or without its unit, or -1. */
int heading_find(const struct csv_row *row, const char *text);

/* The unit among its words, or NULL. */
const struct unit *heading_unit(const char *text);

/* True if one of the heading's words is in the list. */
bool heading_has_word(const char *text, const char *list);
