/* A user's ladder: specs as the variants of a workload of their own. docs/ladders.md gives the format. */
#pragma once

#include "harness/spec/spec.h"

struct steps {
    struct user_workload user;
    cJSON *list; /* the names and ideas point into it */
    int count;
    struct spec *specs[VARIANTS_MAX];
};

/* True for an experiment's definition that has "steps", or a lone "spec". Their paths start from the folder
 * of its "file". */
bool steps_are_in(const cJSON *definition);

/* Reads the specs and their files. On failure, *culprit is the part of the definition that is at fault. */
struct steps *steps_load(const cJSON *definition, const cJSON **culprit, struct error *error);
void steps_destroy(struct steps *steps);

/* Narrows a spec's space to the values that `params` gives. Unless it is a sweep, each other parameter keeps
 * one value: its default, where the conditions allow that. */
bool step_narrow(struct spec *spec, const cJSON *params, bool is_sweep, const cJSON **culprit,
                 struct error *error);

/* The point of a logged record. */
bool step_point(const struct spec *spec, const cJSON *record, struct point *point, struct error *error);
