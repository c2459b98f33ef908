/* Recursive descent, with Python's precedence. A function that fails returns NULL, and the first error stays.
 */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/space/expression_tree.h"

enum { LENGTH_MAX = 1 << 16, NESTING_MAX = 64, HEIGHT_MAX = 256, UNRESOLVED = -1 };

struct parser {
    struct expression *expression;
    char *at;
    size_t node_count, node_room;
    int nesting, loop_variable_count;
    bool has_failed;
    struct error *error;
};

static struct node *parse_choice(struct parser *parser);
static struct node *parse_unary(struct parser *parser);

static int column_of(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
    return (int)(parser->at - parser->expression->text) + 1;
}

static struct node *fail(struct parser *parser, const char *what)
{
    if (!parser->has_failed)
        FAIL(parser->error, ERROR_INPUT, "column %d: %s", column_of(parser), what);
    parser->has_failed = true;
    return NULL;
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static bool accept(struct parser *parser, const char *token)
{
    column_of(parser);
    size_t length = strlen(token);
    if (parser->has_failed || strncmp(parser->at, token, length) != 0 ||
        (isalpha((unsigned char)token[0]) && word_length(parser->at + length) > 0))
        return false;
    parser->at += length;
    return true;
}

static bool expect(struct parser *parser, const char *token)
{
    char what[32];
    text_format(what, sizeof what, "expected \"%s\"", token);
    return accept(parser, token) || fail(parser, what);
}

static struct node *make(struct parser *parser, enum operation operation, int column, struct node *first,
                         struct node *second, struct node *third)
{
    if (parser->has_failed || parser->node_count == parser->node_room)
        return fail(parser, "the expression is too long");
    struct node *node = &parser->expression->nodes[parser->node_count++];
    *node = (struct node){.operation = operation, .column = column, .operands = {first, second, third}};
    for (int i = 0; i < OPERANDS_MAX; i++)
        for (const struct node *operand = node->operands[i]; operand; operand = operand->next)
            node->height = (int)max_i64(node->height, operand->height + 1);
    return node->height > HEIGHT_MAX ? fail(parser, "the expression is nested too deeply") : node;
}

static struct node *make_constant(struct parser *parser, int column, struct datum value)
{
    struct node *node = make(parser, OP_CONSTANT, column, NULL, NULL, NULL);
    if (node)
        node->constant = value;
    return node;
}

static struct node *parse_number(struct parser *parser, int column)
{
    char *start = parser->at, *end;
    bool is_hexadecimal = start[0] == '0' && tolower((unsigned char)start[1]) == 'x';
    char after = start[strspn(start, "0123456789")];
    errno = 0;
    struct datum value = !is_hexadecimal && after && strchr(".eE", after)
                             ? datum_real(strtod(start, &end))
                             : datum_integer(strtoll(start, &end, is_hexadecimal ? 16 : 10));
    if (errno || word_length(end) > 0)
        return fail(parser, errno ? "the number is out of range" : "this is not a number");
    parser->at = end;
    return make_constant(parser, column, value);
}

static struct node *parse_string(struct parser *parser, int column)
{
    char *start = parser->at + 1, *end = start + strcspn(start, *parser->at == '"' ? "\"\\\n" : "'\\\n");
    if (*end != *parser->at || end - start >= DATUM_TEXT_BYTES)
        return fail(parser, "a string must end within 255 bytes, and have no backslash");
    *end = '\0';
    parser->at = end + 1;
    return make_constant(parser, column, (struct datum){.kind = DATUM_TEXT, .text = start});
}

static bool is_spelt(const struct node *name, const char *text, size_t length)
{
    return word_length(name->constant.text) == length && strncmp(name->constant.text, text, length) == 0;
}

/* A comprehension names its variable after using it, so names are bound once they have been read. */
static void bind(struct node *node, const char *name, int slot)
{
    for (; node; node = node->next) {
        if (node->operation == OP_NAME && is_spelt(node, name, word_length(name))) {
            node->operation = OP_LOOP_VARIABLE;
            node->slot = slot;
        }
        for (int i = 0; i < OPERANDS_MAX; i++)
            bind(node->operands[i], name, slot);
    }
}

static struct node *parse_or(struct parser *parser);

/* The clauses of a comprehension, from just after a "for" or an "if". */
static struct node *parse_clause(struct parser *parser, bool is_loop, struct node *element)
{
    int column = column_of(parser), slot = parser->loop_variable_count++;
    const char *name = parser->at;
    if (slot >= LOOP_VARIABLES_MAX)
        return fail(parser, "there are too many for and if clauses");
    if (is_loop && !isalpha((unsigned char)*name) && *name != '_')
        return fail(parser, "expected a name");
    parser->at += is_loop ? word_length(name) : 0;
    struct node *operand = !is_loop || expect(parser, "in") ? parse_or(parser) : NULL;
    struct node *clause = make(parser, is_loop ? OP_FOR : OP_IF, column, operand, NULL, NULL);
    if (!clause)
        return NULL;
    clause->slot = slot;
    bool is_next_loop = accept(parser, "for");
    if (is_next_loop || accept(parser, "if"))
        clause->next = parse_clause(parser, is_next_loop, element);
    if (is_loop) {
        bind(element, name, slot);
        bind(clause->next, name, slot);
    }
    return clause;
}

/* What stands between brackets: items with commas, or one comprehension. */
static struct node *parse_items(struct parser *parser, const char *closer, bool *has_comma)
{
    struct node *first = NULL, **place = &first;
    *has_comma = false;
    while (!accept(parser, closer)) {
        int column = column_of(parser);
        struct node *item = parse_choice(parser);
        if (!item)
            return NULL;
        if (!first && accept(parser, "for")) {
            item = make(parser, OP_COMPREHENSION, column, item, parse_clause(parser, true, item), NULL);
            if (item)
                item->slot = UNRESOLVED;
            return expect(parser, closer) ? item : NULL;
        }
        *place = item;
        place = &item->next;
        if (!accept(parser, ","))
            return expect(parser, closer) ? first : NULL;
        *has_comma = true;
    }
    return first;
}

static struct node *parse_brackets(struct parser *parser, int column, const char *closer)
{
    bool has_comma;
    struct node *first = parse_items(parser, closer, &has_comma);
    if (first && first->operation == OP_COMPREHENSION && first->slot == UNRESOLVED) {
        first->slot = 0; /* these are its own brackets; any more make a list of it */
        return first;
    }
    return first && !has_comma && *closer == ')' ? first : make(parser, OP_LIST, column, first, NULL, NULL);
}

static struct node *parse_call(struct parser *parser, int column, const char *name, size_t length)
{
    const struct function *function = expression_functions;
    while (function->name && (strlen(function->name) != length || strncmp(function->name, name, length) != 0))
        function++;
    bool has_comma;
    struct node *first = function->name ? parse_items(parser, ")", &has_comma) : NULL;
    int count = 0;
    for (const struct node *argument = first; argument; argument = argument->next)
        count++;
    if (function->name && count >= function->fewest && count <= function->most) {
        struct node *node = make(parser, OP_CALL, column, first, NULL, NULL);
        if (node)
            node->function = function;
        return node;
    }
    char what[256];
    text_format(what, sizeof what,
                function->name ? "%.*s has the wrong number of arguments" : "unknown function \"%.*s\"",
                (int)min_i64((int64_t)length, 64), name);
    parser->at = parser->expression->text + column - 1;
    return fail(parser, what);
}

static struct node *parse_atom(struct parser *parser)
{
    int column = column_of(parser);
    if (isdigit((unsigned char)parser->at[parser->at[0] == '.']))
        return parse_number(parser, column);
    if (*parser->at == '"' || *parser->at == '\'')
        return parse_string(parser, column);
    if (accept(parser, "("))
        return parse_brackets(parser, column, ")");
    if (accept(parser, "["))
        return parse_brackets(parser, column, "]");
    if (accept(parser, "True") || accept(parser, "true"))
        return make_constant(parser, column, datum_boolean(true));
    if (accept(parser, "False") || accept(parser, "false"))
        return make_constant(parser, column, datum_boolean(false));
    parser->at += text_starts_with(parser->at, "math.") ? strlen("math.") : 0;
    const char *name = parser->at;
    size_t length = word_length(name);
    if (length == 0)
        return fail(parser, "expected a number, a name or a bracket");
    parser->at += length;
    if (accept(parser, "("))
        return parse_call(parser, column, name, length);
    struct node *node = make(parser, OP_NAME, column, NULL, NULL, NULL);
    if (node)
        node->constant = (struct datum){.kind = DATUM_TEXT, .text = name};
    return node;
}

static struct node *parse_power(struct parser *parser)
{
    struct node *node = parse_atom(parser);
    for (int column = column_of(parser); accept(parser, "["); column = column_of(parser)) {
        struct node *index = parse_choice(parser);
        node = expect(parser, "]") ? make(parser, OP_INDEX, column, node, index, NULL) : NULL;
    }
    int column = column_of(parser);
    return accept(parser, "**") ? make(parser, OP_POWER, column, node, parse_unary(parser), NULL) : node;
}

/* Every recursion of the grammar passes through here. */
static struct node *nest(struct parser *parser, struct node *(*parse)(struct parser *))
{
    if (parser->has_failed || parser->nesting == NESTING_MAX)
        return fail(parser, "the expression is nested too deeply");
    parser->nesting++;
    struct node *node = parse(parser);
    parser->nesting--;
    return node;
}

static struct node *parse_unary(struct parser *parser)
{
    int column = column_of(parser);
    if (accept(parser, "-"))
        return make(parser, OP_NEGATE, column, nest(parser, parse_unary), NULL, NULL);
    if (accept(parser, "~"))
        return make(parser, OP_INVERT, column, nest(parser, parse_unary), NULL, NULL);
    return nest(parser, accept(parser, "+") ? parse_unary : parse_power);
}

/* A token comes before any that it starts with. */
static const struct {
    const char *token;
    enum operation operation;
    int level;
} BINARY[] =
    {
        {"|", OP_BIT_OR, 1},        {"^", OP_BIT_XOR, 2}, {"&", OP_BIT_AND, 3},  {"<<", OP_SHIFT_LEFT, 4},
        {">>", OP_SHIFT_RIGHT, 4},  {"+", OP_ADD, 5},     {"-", OP_SUBTRACT, 5}, {"*", OP_MULTIPLY, 6},
        {"//", OP_FLOOR_DIVIDE, 6}, {"/", OP_DIVIDE, 6},  {"%", OP_MODULO, 6},
},
  COMPARISONS[] = {
      {"<=", OP_LESS_EQUAL, 0}, {"<", OP_LESS, 0},     {">=", OP_GREATER_EQUAL, 0},
      {">", OP_GREATER, 0},     {"==", OP_EQUAL, 0},   {"!=", OP_UNEQUAL, 0},
      {"in", OP_IN, 0},         {"not", OP_NOT_IN, 0},
};

static struct node *parse_binary(struct parser *parser, int lowest_level)
{
    struct node *node = parse_unary(parser);
    for (;;) {
        int column = column_of(parser);
        if (text_starts_with(parser->at, "&&") || text_starts_with(parser->at, "||"))
            return fail(parser, "write \"and\" and \"or\", as in Python");
        size_t i = 0;
        while (i < COUNT_OF(BINARY) && (BINARY[i].level < lowest_level || !accept(parser, BINARY[i].token)))
            i++;
        if (i == COUNT_OF(BINARY))
            return node;
        node =
            make(parser, BINARY[i].operation, column, node, parse_binary(parser, BINARY[i].level + 1), NULL);
    }
}

static struct node *parse_comparison(struct parser *parser)
{
    struct node *left = parse_binary(parser, 1), *first = NULL, **place = &first;
    for (;;) {
        int column = column_of(parser);
        size_t i = 0;
        while (i < COUNT_OF(COMPARISONS) && !accept(parser, COMPARISONS[i].token))
            i++;
        if (i == COUNT_OF(COMPARISONS))
            return first ? make(parser, OP_CHAIN, first->column, left, first, NULL) : left;
        if (COMPARISONS[i].operation == OP_NOT_IN && !expect(parser, "in"))
            return NULL;
        *place = make(parser, COMPARISONS[i].operation, column, parse_binary(parser, 1), NULL, NULL);
        if (!*place)
            return NULL;
        place = &(*place)->next;
    }
}

static struct node *parse_not(struct parser *parser)
{
    int column = column_of(parser);
    return accept(parser, "not") ? make(parser, OP_NOT, column, nest(parser, parse_not), NULL, NULL)
                                 : parse_comparison(parser);
}

static struct node *parse_and(struct parser *parser)
{
    struct node *node = parse_not(parser);
    while (accept(parser, "and"))
        node = make(parser, OP_AND, 0, node, parse_not(parser), NULL);
    return node;
}

static struct node *parse_or(struct parser *parser)
{
    struct node *node = parse_and(parser);
    while (accept(parser, "or"))
        node = make(parser, OP_OR, 0, node, parse_and(parser), NULL);
    return node;
}

static struct node *parse_choice(struct parser *parser)
{
    struct node *node = parse_or(parser);
    if (!accept(parser, "if"))
        return parser->has_failed ? NULL : node;
    struct node *condition = parse_or(parser);
    struct node *other = expect(parser, "else") ? nest(parser, parse_choice) : NULL;
    return make(parser, OP_CHOICE, 0, node, condition, other);
}

static bool resolve(struct parser *parser, struct node *node, const char *const *names, int name_count)
{
    node->slot = 0;
    while (node->slot < name_count && !is_spelt(node, names[node->slot], strlen(names[node->slot])))
        node->slot++;
    if (node->slot < name_count) {
        parser->expression->names_used |= 1ull << node->slot;
        return true;
    }
    char known[512] = "";
    for (int i = 0; i < name_count; i++)
        if (names[i][0])
            text_list(known, sizeof known, names[i]);
    return FAIL(parser->error, ERROR_INPUT, "column %d: unknown name \"%.*s\"%s%s", node->column,
                (int)min_i64((int64_t)word_length(node->constant.text), 64), node->constant.text,
                known[0] ? "; use one of " : "", known);
}

static bool parse_whole(struct parser *parser, const char *const *names, int name_count)
{
    struct expression *expression = parser->expression;
    expression->root = parse_choice(parser);
    column_of(parser);
    if (*parser->at)
        fail(parser, "expected an operator, or the end");
    bool ok = !parser->has_failed;
    for (size_t i = 0; ok && i < parser->node_count; i++)
        ok = expression->nodes[i].operation != OP_NAME ||
             resolve(parser, &expression->nodes[i], names, name_count);
    return ok;
}

struct expression *expression_parse(const char *text, const char *const *names, int name_count,
                                    struct error *error)
{
    size_t length = strlen(text);
    if (length > LENGTH_MAX) {
        FAIL(error, ERROR_INPUT, "column %d: the expression is too long", LENGTH_MAX + 1);
        return NULL;
    }
    struct expression *expression = allocate(1, sizeof *expression, error);
    if (!expression)
        return NULL;
    struct parser parser = {.expression = expression, .node_room = 2 * length + 1, .error = error};
    expression->nodes = allocate(parser.node_room, sizeof *expression->nodes, error);
    parser.at = expression->text = allocate(length + 1, 1, error);
    if (expression->nodes && expression->text) {
        memcpy(expression->text, text, length + 1);
        if (parse_whole(&parser, names, name_count))
            return expression;
    }
    expression_destroy(expression);
    return NULL;
}

void expression_destroy(struct expression *expression)
{
    if (!expression)
        return;
    expression_free_lists(expression);
    free(expression->nodes);
    free(expression->text);
    free(expression);
}

uint64_t expression_names_used(const struct expression *expression)
{
    return expression->names_used;
}
