/* The operators and functions. They give Python's answers, or an error where those outgrow 64 bits. */
#include <math.h>

#include "harness/base/text.h"
#include "harness/space/expression_tree.h"

static const char TOO_LARGE[] = "the result is too large", BY_ZERO[] = "division by zero";

static bool raise_whole(int64_t base, int64_t exponent, int64_t *power)
{
    for (*power = 1; exponent > 0; exponent /= 2)
        if ((exponent % 2 && __builtin_mul_overflow(*power, base, power)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return false;
    return true;
}

/* These return NULL, or what is wrong. */
static const char *operate_on_wholes(enum operation operation, int64_t a, int64_t b, int64_t *result)
{
    switch (operation) {
    case OP_ADD:
        return __builtin_add_overflow(a, b, result) ? TOO_LARGE : NULL;
    case OP_SUBTRACT:
        return __builtin_sub_overflow(a, b, result) ? TOO_LARGE : NULL;
    case OP_MULTIPLY:
        return __builtin_mul_overflow(a, b, result) ? TOO_LARGE : NULL;
    case OP_POWER:
        return raise_whole(a, b, result) ? NULL : TOO_LARGE;
    case OP_FLOOR_DIVIDE:
    case OP_MODULO: {
        if (b == 0 || (a == INT64_MIN && b == -1))
            return b == 0 ? BY_ZERO : TOO_LARGE;
        bool is_rounded_up = a % b != 0 && (a < 0) != (b < 0);
        *result = operation == OP_MODULO ? a % b + (is_rounded_up ? b : 0) : a / b - is_rounded_up;
        return NULL;
    }
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        if (b < 0 || b > 62)
            return "a shift must be by 0 to 62 bits";
        return operate_on_wholes(operation == OP_SHIFT_LEFT ? OP_MULTIPLY : OP_FLOOR_DIVIDE, a, 1ll << b,
                                 result);
    default:
        *result = operation == OP_BIT_OR ? a | b : operation == OP_BIT_XOR ? a ^ b : a & b;
        return NULL;
    }
}

static const char *operate_on_reals(enum operation operation, double a, double b, double *result)
{
    if (operation < OP_ADD)
        return "this operator needs whole numbers";
    if (operation == OP_POWER ? a == 0 && b < 0 : operation >= OP_DIVIDE && b == 0)
        return BY_ZERO;
    if (operation == OP_FLOOR_DIVIDE || operation == OP_MODULO) {
        double rest = fmod(a, b);
        rest += rest != 0 && (rest < 0) != (b < 0) ? b : 0;
        *result = operation == OP_MODULO ? rest : round((a - rest) / b);
    } else {
        *result = operation == OP_ADD        ? a + b
                  : operation == OP_SUBTRACT ? a - b
                  : operation == OP_MULTIPLY ? a * b
                  : operation == OP_DIVIDE   ? a / b
                                             : pow(a, b);
    }
    return isfinite(*result) ? NULL : "the result is not a finite number";
}

static bool operate_on_list(struct expression *expression, const struct node *node, enum operation operation,
                            struct datum list, struct datum other, struct datum *result)
{
    bool is_joined = operation == OP_ADD && other.kind == DATUM_LIST;
    if (list.kind != DATUM_LIST || (!is_joined && (operation != OP_MULTIPLY || !datum_is_whole(other))))
        return expression_fail(expression, node, "this operator needs numbers");
    int64_t count = is_joined ? list.count + other.count
                              : list.count * min_i64(max_i64(other.integer, 0), EXPRESSION_LIST_MAX + 1);
    struct datum *items = expression_new_list(expression, node, count, result);
    for (int64_t i = 0; items && i < count; i++)
        items[i] = is_joined && i >= list.count ? other.items[i - list.count] : list.items[i % list.count];
    return items != NULL;
}

bool expression_arithmetic(struct expression *expression, const struct node *node, enum operation operation,
                           struct datum a, struct datum b, struct datum *result)
{
    if (!datum_is_number(a) || !datum_is_number(b))
        return a.kind == DATUM_LIST ? operate_on_list(expression, node, operation, a, b, result)
                                    : operate_on_list(expression, node, operation, b, a, result);
    bool is_whole = datum_is_whole(a) && datum_is_whole(b) && operation != OP_DIVIDE &&
                    (operation != OP_POWER || b.integer >= 0);
    result->kind = is_whole ? DATUM_INTEGER : DATUM_REAL;
    const char *fault = is_whole
                            ? operate_on_wholes(operation, a.integer, b.integer, &result->integer)
                            : operate_on_reals(operation, datum_number(a), datum_number(b), &result->real);
    return !fault || expression_fail(expression, node, fault);
}

static bool call_range(struct expression *expression, const struct node *node, const struct datum *arguments,
                       int count, struct datum *result)
{
    int64_t bounds[3] = {0, 0, 1};
    for (int i = 0; i < count; i++) {
        if (!datum_is_whole(arguments[i]) || fabs(datum_number(arguments[i])) > JSON_MAX_INTEGER)
            return expression_fail(expression, node, "range needs whole numbers below 10^15");
        bounds[count == 1 ? 1 : i] = arguments[i].integer;
    }
    int64_t start = bounds[0], step = bounds[2], span = step > 0 ? bounds[1] - start : start - bounds[1];
    if (step == 0)
        return expression_fail(expression, node, "the step of a range cannot be 0");
    int64_t length = span > 0 ? divide_up(span, step > 0 ? step : -step) : 0;
    struct datum *items = expression_new_list(expression, node, length, result);
    for (int64_t i = 0; items && i < length; i++)
        items[i] = datum_integer(start + i * step);
    return items != NULL;
}

/* min, max and sum. One number is its own extreme, so max(NAME) also works where NAME is one value. */
static bool call_fold(struct expression *expression, const struct node *node, const struct datum *arguments,
                      int count, struct datum *result)
{
    bool is_list = count == 1 && arguments[0].kind == DATUM_LIST;
    const struct datum *items = is_list ? arguments[0].items : arguments;
    int64_t length = is_list ? (int64_t)arguments[0].count : count;
    bool is_sum = text_equal(node->function->name, "sum"), is_max = text_equal(node->function->name, "max");
    if (length == 0 && !is_sum)
        return expression_fail(expression, node, "the list is empty");
    *result = is_sum ? datum_integer(0) : items[0];
    for (int64_t i = 0; i < length; i++) {
        if (!datum_is_number(items[i]))
            return expression_fail(expression, node, "this function needs numbers");
        if (is_sum && !expression_arithmetic(expression, node, OP_ADD, *result, items[i], result))
            return false;
        if (!is_sum && datum_compare(items[i], *result) == (is_max ? 1 : -1))
            *result = items[i];
    }
    return expression_spend(expression, node, length);
}

/* list, len, any and all. */
static bool call_on_list(struct expression *expression, const struct node *node,
                         const struct datum *arguments, int count, struct datum *result)
{
    (void)count;
    const char *name = node->function->name;
    struct datum list = arguments[0];
    if (list.kind != DATUM_LIST)
        return expression_fail(expression, node, "this function needs a list or a range");
    uint32_t true_count = 0;
    for (uint32_t i = 0; i < list.count; i++)
        true_count += datum_is_true(list.items[i]);
    *result = text_equal(name, "list")  ? list
              : text_equal(name, "len") ? datum_integer(list.count)
              : text_equal(name, "any") ? datum_boolean(true_count > 0)
                                        : datum_boolean(true_count == list.count);
    return expression_spend(expression, node, list.count);
}

static bool call_pow(struct expression *expression, const struct node *node, const struct datum *arguments,
                     int count, struct datum *result)
{
    (void)count;
    return expression_arithmetic(expression, node, OP_POWER, arguments[0], arguments[1], result);
}

static bool call_on_number(struct expression *expression, const struct node *node,
                           const struct datum *arguments, int count, struct datum *result)
{
    static const struct {
        const char *name;
        double (*apply)(double);
        bool is_whole;
    } table[] = {{"int", trunc, true},  {"floor", floor, true}, {"ceil", ceil, true},  {"round", rint, true},
                 {"sqrt", sqrt, false}, {"log2", log2, false},  {"float", NULL, false}};
    (void)count;
    if (!datum_is_number(arguments[0]))
        return expression_fail(expression, node, "this function needs a number");
    double value = datum_number(arguments[0]);
    if (text_equal(node->function->name, "abs"))
        return expression_arithmetic(expression, node, OP_MULTIPLY, arguments[0],
                                     datum_integer(value < 0 ? -1 : 1), result);
    size_t i = 0;
    while (i + 1 < COUNT_OF(table) && !text_equal(table[i].name, node->function->name))
        i++;
    value = table[i].apply ? table[i].apply(value) : value;
    if (!isfinite(value) || (table[i].is_whole && fabs(value) > JSON_MAX_INTEGER))
        return expression_fail(expression, node, "the result is out of range");
    *result = table[i].is_whole ? datum_integer((int64_t)value) : datum_real(value);
    return true;
}

const struct function expression_functions[] = {
    {"range", 1, 3, call_range},     {"min", 1, 64, call_fold},      {"max", 1, 64, call_fold},
    {"sum", 1, 1, call_fold},        {"list", 1, 1, call_on_list},   {"len", 1, 1, call_on_list},
    {"any", 1, 1, call_on_list},     {"all", 1, 1, call_on_list},    {"pow", 2, 2, call_pow},
    {"abs", 1, 1, call_on_number},   {"int", 1, 1, call_on_number},  {"float", 1, 1, call_on_number},
    {"floor", 1, 1, call_on_number}, {"ceil", 1, 1, call_on_number}, {"round", 1, 1, call_on_number},
    {"sqrt", 1, 1, call_on_number},  {"log2", 1, 1, call_on_number}, {0},
};
