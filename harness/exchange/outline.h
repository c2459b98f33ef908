/* The top level of a large JSON object, found without building all of it, and also when its end is missing.
 */
#pragma once

#include "harness/base/json.h"

struct outline {
    char *text;
    cJSON *header;    /* every member but the body */
    const char *body; /* the name of the member that holds the entries, or NULL if there is none */
    size_t entry_count;
    struct span {
        const char *start, *end;
    } * entries;
    bool is_cut_off;
};

/* The body is the first member with one of these names (ended by NULL). Python's NaN and Infinity read as {}.
 * The file may be gzipped. */
bool outline_load(struct outline *outline, const char *path, const char *const *bodies, struct error *error);
void outline_release(struct outline *outline);

/* The caller frees the result. */
cJSON *outline_entry(const struct outline *outline, size_t index, struct error *error);

/* Whether the first member of that name in an entry is written with a point or an exponent. */
bool span_has_real(struct span entry, const char *name);

/* The line of a place in the text. */
long outline_line(const struct outline *outline, const char *position);
