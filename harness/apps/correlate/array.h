/* The site and antennas of an array, from JSON or a table. docs/tables.md shows both. */
#pragma once

#include "harness/apps/correlate/earth.h"
#include "harness/base/error.h"
#include "harness/base/warnings.h"

enum { ARRAY_NAME_BYTES = 72 };

struct antenna {
    char name[ARRAY_NAME_BYTES];
    int64_t number;
    double offset_m[3]; /* east, north and up from the site */
    int64_t line;       /* of a table; else 0 */
};

struct array {
    char telescope[ARRAY_NAME_BYTES];
    struct place site;
    size_t count;
    struct antenna *antennas; /* in the order of the recording; the caller frees them, also after a failure */
    struct warnings warnings;
};

/* The user's wishes; each may be NULL. */
struct array_options {
    const char *columns;
    const char *chosen; /* the recorded antennas in order, by name or number, separated by commas */
};

/* It prints the warnings. */
bool array_load(struct array *array, const char *path, struct array_options options, struct error *error);

/* The same for a file's data, which a zero byte follows. It may change the data. */
bool array_parse(struct array *array, const char *path, char *data, size_t size_bytes,
                 struct array_options options, struct error *error);

/* For the readers. An antenna may have "" for a name, and -1 for a number. */
bool array_add(struct array *array, struct antenna antenna, struct error *error);
bool array_set_name(char name[ARRAY_NAME_BYTES], const char *text, struct error *error);
bool array_are_distinct(const void *elements, size_t count, size_t element_bytes,
                        int (*compare)(const void *, const void *));
bool array_check_site(const struct array *array, struct error *error);

/* *line is where it failed, or 0. */
bool array_from_table(struct array *array, char *text, const char *columns, int64_t *line,
                      struct error *error);
