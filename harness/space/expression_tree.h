/* A parsed expression. Only expression_*.c include this. */
#pragma once

#include "harness/space/expression.h"

enum { LOOP_VARIABLES_MAX = 16, OPERANDS_MAX = 3 };

/* clang-format off */
enum operation {
    OP_CONSTANT, OP_NAME, OP_LOOP_VARIABLE, OP_LIST, OP_INDEX, OP_CALL,
    OP_COMPREHENSION, /* the element, and the first clause */
    OP_FOR, OP_IF,    /* clauses, chained by `next` */
    OP_CHOICE,        /* the value, the condition, the other value */
    OP_OR, OP_AND, OP_NOT, OP_NEGATE, OP_INVERT,
    OP_CHAIN,         /* the first operand, and comparisons chained by `next`, each with its right operand */
    OP_LESS, OP_LESS_EQUAL, OP_GREATER, OP_GREATER_EQUAL, OP_EQUAL, OP_UNEQUAL, OP_IN, OP_NOT_IN,
    OP_BIT_OR, OP_BIT_XOR, OP_BIT_AND, OP_SHIFT_LEFT, OP_SHIFT_RIGHT,
    OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_FLOOR_DIVIDE, OP_MODULO, OP_POWER,
};
/* clang-format on */

struct node {
    enum operation operation;
    int column, height;
    int slot; /* of a name or loop variable */
    const struct function *function;
    struct datum constant;
    struct node *operands[OPERANDS_MAX];
    struct node *next; /* in a list of items, arguments, clauses or comparisons */
};

struct expression {
    char *text; /* a copy; names and strings point into it */
    struct node *nodes, *root;
    uint64_t names_used;

    /* The evaluation in progress. */
    const struct datum *values;
    struct datum loop_variables[LOOP_VARIABLES_MAX];
    struct list_block *lists;
    int64_t list_items, steps;
    struct error *error;
};

struct function {
    const char *name;
    int fewest, most; /* arguments */
    bool (*call)(struct expression *expression, const struct node *node, const struct datum *arguments,
                 int count, struct datum *result);
};

/* Ends with a zeroed element. */
extern const struct function expression_functions[];

/* Sets the error, with the node's column, and returns false. */
static inline bool expression_fail(struct expression *expression, const struct node *node, const char *what)
{
    return FAIL(expression->error, ERROR_INPUT, "column %d: %s", node->column, what);
}

/* Counts work against the limit. */
bool expression_spend(struct expression *expression, const struct node *node, int64_t steps);

/* Makes `result` a list, and returns its items for the caller to fill. */
struct datum *expression_new_list(struct expression *expression, const struct node *node, int64_t count,
                                  struct datum *result);
void expression_free_lists(struct expression *expression);

/* An operation from OP_BIT_OR on. */
bool expression_arithmetic(struct expression *expression, const struct node *node, enum operation operation,
                           struct datum a, struct datum b, struct datum *result);
