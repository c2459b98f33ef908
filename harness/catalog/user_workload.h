/* A workload that a user brings: a ladder of specs from a file, or what the log knows of one. */
#pragma once

#include "harness/catalog/variant.h"

/* That of specs which belong to no ladder. */
#define USER_WORKLOAD "user"
#define SPEC_PATTERN "spec"

/* size_x, size_y and size_z, as commands take them. Ends with a zeroed element. */
extern const struct dimension USER_DIMENSIONS[];

/* It starts zeroed, and must not move. Its owner lists the steps. */
struct user_workload {
    struct workload workload;
    char name[256];
    struct values shape;
    struct dimension dimensions[VALUES_MAX + 1];
    const struct variant *steps[VARIANTS_MAX + 1];
};

/* The shape gives its dimensions and their defaults. A rate counts the product of a shape's sizes. */
void user_workload_define(struct user_workload *user, const char *name, const struct values *shape);

/* Gives a variant the "name", "parent", "idea" and "baseline" of a step, and points into that. */
void step_label(struct variant *variant, const cJSON *step);

/* The default pattern of a workload of any name. */
const char *workload_usual_pattern(const char *name);

bool workload_is_built_in(const char *name);
