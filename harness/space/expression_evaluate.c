/* Walks a parsed expression. */
#include <stdlib.h>
#include <string.h>

#include "harness/space/expression_tree.h"

enum { ITEMS_MAX = 4 * EXPRESSION_LIST_MAX }; /* of all the lists of one evaluation */

struct list_block {
    struct list_block *next;
    struct datum items[];
};

static bool evaluate(struct expression *expression, const struct node *node, struct datum *result);

bool expression_spend(struct expression *expression, const struct node *node, int64_t steps)
{
    expression->steps += steps;
    return expression->steps <= EXPRESSION_STEPS_MAX ||
           expression_fail(expression, node, "this takes over 20,000,000 steps");
}

struct datum *expression_new_list(struct expression *expression, const struct node *node, int64_t count,
                                  struct datum *result)
{
    if (count > EXPRESSION_LIST_MAX || expression->list_items + count >= ITEMS_MAX) {
        expression_fail(expression, node, "the lists are too long: one may have 1,048,576 items");
        return NULL;
    }
    struct list_block *block =
        expression_spend(expression, node, count + 1)
            ? allocate(1, sizeof *block + (size_t)count * sizeof block->items[0], expression->error)
            : NULL;
    if (!block)
        return NULL;
    block->next = expression->lists;
    expression->lists = block;
    expression->list_items += count + 1;
    *result = (struct datum){.kind = DATUM_LIST, .count = (uint32_t)count, .items = block->items};
    return block->items;
}

void expression_free_lists(struct expression *expression)
{
    while (expression->lists) {
        struct list_block *block = expression->lists;
        expression->lists = block->next;
        free(block);
    }
    expression->list_items = 0;
}

static bool evaluate_items(struct expression *expression, const struct node *node, struct datum *result)
{
    int64_t count = 0;
    for (const struct node *item = node->operands[0]; item; item = item->next)
        count++;
    struct datum *items = expression_new_list(expression, node, count, result);
    for (const struct node *item = node->operands[0]; items && item; item = item->next)
        if (!evaluate(expression, item, items++))
            return false;
    return items != NULL;
}

static bool evaluate_call(struct expression *expression, const struct node *node, struct datum *result)
{
    enum { FEW = 4 }; /* as many arguments as need no allocation */
    struct datum few[FEW], list = {.items = few};
    const struct node *argument = node->operands[0];
    for (; argument && list.count < FEW; argument = argument->next)
        if (!evaluate(expression, argument, &few[list.count++]))
            return false;
    return (!argument || evaluate_items(expression, node, &list)) &&
           node->function->call(expression, node, list.items, (int)list.count, result);
}

struct collection {
    const struct node *element;
    struct datum *items;
    size_t count;
};

static bool run_clause(struct expression *expression, const struct node *clause,
                       struct collection *collection)
{
    struct datum value;
    if (!evaluate(expression, clause ? clause->operands[0] : collection->element, &value))
        return false;
    if (!clause) {
        if (collection->count == EXPRESSION_LIST_MAX)
            return expression_fail(expression, collection->element, "a list may have 1,048,576 items");
        if (!grow(&collection->items, collection->count, sizeof value, expression->error))
            return false;
        collection->items[collection->count++] = value;
        return true;
    }
    if (clause->operation == OP_IF)
        return !datum_is_true(value) || run_clause(expression, clause->next, collection);
    if (value.kind != DATUM_LIST)
        return expression_fail(expression, clause, "\"for\" needs a list or a range");
    for (uint32_t i = 0; i < value.count; i++) {
        expression->loop_variables[clause->slot] = value.items[i];
        if (!run_clause(expression, clause->next, collection))
            return false;
    }
    return true;
}

static bool evaluate_comprehension(struct expression *expression, const struct node *node,
                                   struct datum *result)
{
    struct collection collection = {.element = node->operands[0]};
    struct datum *items = run_clause(expression, node->operands[1], &collection)
                              ? expression_new_list(expression, node, (int64_t)collection.count, result)
                              : NULL;
    if (items && collection.count > 0)
        memcpy(items, collection.items, collection.count * sizeof *items);
    free(collection.items);
    return items != NULL;
}

/* Lists may share their items, so comparing them can cost far more than making them did. */
static bool spend_on(struct expression *expression, const struct node *node, struct datum value)
{
    for (uint32_t i = 0; value.kind == DATUM_LIST && i < value.count; i++)
        if (!expression_spend(expression, node, 1) || !spend_on(expression, node, value.items[i]))
            return false;
    return true;
}

static bool compare(struct expression *expression, const struct node *node, struct datum a, struct datum b,
                    bool *holds)
{
    enum operation operation = node->operation;
    if (b.kind == DATUM_LIST && !spend_on(expression, node, b))
        return false;
    if (operation == OP_IN || operation == OP_NOT_IN) {
        if (b.kind != DATUM_LIST)
            return expression_fail(expression, node, "\"in\" needs a list on its right");
        bool is_in = false;
        for (uint32_t i = 0; i < b.count && !is_in; i++)
            is_in = datum_compare(a, b.items[i]) == 0;
        *holds = is_in == (operation == OP_IN);
        return true;
    }
    if (operation < OP_EQUAL && a.kind != b.kind && !(datum_is_number(a) && datum_is_number(b)))
        return expression_fail(expression, node, "values of different types have no order");
    int order = datum_compare(a, b);
    *holds = order < 0 ? operation == OP_LESS || operation == OP_LESS_EQUAL || operation == OP_UNEQUAL
             : order > 0
                 ? operation == OP_GREATER || operation == OP_GREATER_EQUAL || operation == OP_UNEQUAL
                 : operation == OP_LESS_EQUAL || operation == OP_GREATER_EQUAL || operation == OP_EQUAL;
    return true;
}

static bool evaluate_chain(struct expression *expression, const struct node *link, struct datum left,
                           struct datum *result)
{
    bool holds = true;
    for (struct datum right; link && holds; link = link->next, left = right)
        if (!evaluate(expression, link->operands[0], &right) ||
            !compare(expression, link, left, right, &holds))
            return false;
    *result = datum_boolean(holds);
    return true;
}

static bool pick(struct expression *expression, const struct node *node, struct datum list,
                 struct datum index, struct datum *result)
{
    if (list.kind != DATUM_LIST || !datum_is_whole(index))
        return expression_fail(expression, node, "indexing needs a list and a whole number");
    int64_t place = index.integer < 0 ? index.integer + list.count : index.integer;
    if (place < 0 || place >= list.count)
        return expression_fail(expression, node, "the index is outside the list");
    *result = list.items[place];
    return true;
}

/* The operations that start by evaluating their first operand. */
static bool apply(struct expression *expression, const struct node *node, struct datum a,
                  struct datum *result)
{
    struct datum b;
    switch (node->operation) {
    case OP_OR:
    case OP_AND:
        *result = a;
        return datum_is_true(a) == (node->operation == OP_OR) ||
               evaluate(expression, node->operands[1], result);
    case OP_NOT:
        *result = datum_boolean(!datum_is_true(a));
        return true;
    case OP_NEGATE:
        return expression_arithmetic(expression, node, OP_SUBTRACT, datum_integer(0), a, result);
    case OP_INVERT:
        return expression_arithmetic(expression, node, OP_BIT_XOR, datum_integer(-1), a, result);
    case OP_CHAIN:
        return evaluate_chain(expression, node->operands[1], a, result);
    case OP_INDEX:
        return evaluate(expression, node->operands[1], &b) && pick(expression, node, a, b, result);
    default:
        return evaluate(expression, node->operands[1], &b) &&
               expression_arithmetic(expression, node, node->operation, a, b, result);
    }
}

static bool evaluate(struct expression *expression, const struct node *node, struct datum *result)
{
    struct datum first;
    if (!expression_spend(expression, node, 1))
        return false;
    switch (node->operation) {
    case OP_CONSTANT:
        *result = node->constant;
        return true;
    case OP_NAME:
        *result = expression->values[node->slot];
        return true;
    case OP_LOOP_VARIABLE:
        *result = expression->loop_variables[node->slot];
        return true;
    case OP_LIST:
        return evaluate_items(expression, node, result);
    case OP_CALL:
        return evaluate_call(expression, node, result);
    case OP_COMPREHENSION:
        return evaluate_comprehension(expression, node, result);
    case OP_CHOICE:
        return evaluate(expression, node->operands[1], &first) &&
               evaluate(expression, node->operands[datum_is_true(first) ? 0 : 2], result);
    default:
        return evaluate(expression, node->operands[0], &first) && apply(expression, node, first, result);
    }
}

bool expression_evaluate(struct expression *expression, const struct datum *values, struct datum *result,
                         struct error *error)
{
    expression_free_lists(expression);
    expression->values = values;
    expression->steps = 0;
    expression->error = error;
    return evaluate(expression, expression->root, result);
}

int64_t expression_steps(const struct expression *expression)
{
    return expression->steps;
}
