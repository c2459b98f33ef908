/* A search space: parameters, and the list of those combinations of their values that are allowed.
 *
 * A point is known by its place in that list. Its levels are the places of its values in the parameters'
 * lists. Strategies only ever name points, so they cannot break a condition. */
#pragma once

#include "harness/base/values.h"
#include "harness/space/expression.h"

enum { SPACE_POINTS_MAX = 10 * 1000 * 1000, NO_POINT = -1 };

/* Starts zeroed. */
struct space {
    int parameter_count;
    struct space_parameter {
        char name[VALUE_NAME_BYTES];
        int count;
        struct datum *values; /* in the order given; the space owns their texts */
        int *by_rank;         /* the levels, from the lowest value to the highest */
        int *ranks;           /* the inverse of that */
        uint64_t stride;
    } parameters[VALUES_MAX];
    int64_t count;
    uint64_t
        *codes; /* the sum of each level times its stride, ascending; the last parameter varies fastest */
};

void space_release(struct space *space);

/* Copies the values, of which a repeated one counts once. */
bool space_add_parameter(struct space *space, const char *name, const struct datum *values, size_t count,
                         struct error *error);

/* Lists the combinations for which every condition holds. Their names are the parameters', in order.
 * On failure *culprit is the condition at fault, or -1. */
bool space_enumerate(struct space *space, struct expression *const *conditions, int condition_count,
                     int *culprit, struct error *error);

/* Or takes the points from an array of "params" objects, making the parameters too. */
bool space_from_configurations(struct space *space, const cJSON *configurations, struct error *error);

void space_levels(const struct space *space, int64_t point, int levels[VALUES_MAX]);

/* These give NO_POINT for a combination that is not allowed. */
int64_t space_find(const struct space *space, const int levels[VALUES_MAX]);
int64_t space_find_json(const struct space *space, const cJSON *params);

/* The place of a parameter, or -1. */
int space_parameter_named(const struct space *space, const char *name);

/* Drops the points at which a parameter is not one of `list`, which has commas between its values. */
bool space_restrict(struct space *space, const char *name, const char *list, struct error *error);

/* The same for the parameter at place `p`, with a mark for each of its levels. */
void space_keep(struct space *space, int p, const bool *is_kept);

/* The level of a value, or -1. */
int space_level_of(const struct space_parameter *parameter, struct datum value);

/* A point of a space of integers. */
struct values space_values(const struct space *space, int64_t point);

cJSON *space_point_to_json(const struct space *space, int64_t point);
