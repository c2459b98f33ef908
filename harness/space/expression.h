/* The part of Python's expression language that tuning specs use. docs/specs.md lists it.
 *
 * It can reach nothing but the names that it is given, and its length, depth, memory and steps are bounded.
 * An error starts with the column at fault. */
#pragma once

#include "harness/space/datum.h"

enum { EXPRESSION_NAMES_MAX = 64, EXPRESSION_LIST_MAX = 1 << 20, EXPRESSION_STEPS_MAX = 20 * 1000 * 1000 };

struct expression;

/* Name n stands for element n of the values that it is evaluated with. */
struct expression *expression_parse(const char *text, const char *const *names, int name_count,
                                    struct error *error);
void expression_destroy(struct expression *expression);

/* Bit n is set if it mentions name n. */
uint64_t expression_names_used(const struct expression *expression);

/* A list or text in the result lasts until the expression is next evaluated, or destroyed. */
bool expression_evaluate(struct expression *expression, const struct datum *values, struct datum *result,
                         struct error *error);

/* The work of the latest evaluation. */
int64_t expression_steps(const struct expression *expression);
