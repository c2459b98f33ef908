#include "harness/cli/command.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/catalog/user_workload.h"

/* Every command takes these, so that a script can pass them to all. */
static const struct option UNIVERSAL[] = {{"help", NULL, NULL, 'h'}, OPTION_DB, {0}};

static const struct command *find_command(const char *name)
{
    for (const struct command *const *command = all_commands; *command; command++)
        if (text_equal((*command)->name, name))
            return *command;
    return NULL;
}

static const struct command *find_alias(const char *program)
{
    const char *slash = strrchr(program, '/');
    for (const struct command *const *command = all_commands; *command; command++)
        if ((*command)->alias && text_equal((*command)->alias, slash ? slash + 1 : program))
            return *command;
    return NULL;
}

static bool is_option(const char *argument)
{
    return argument[0] == '-' && argument[1] && !strchr("0123456789.", argument[1]);
}

static bool names(const char *argument, const char *name, char letter)
{
    if (argument[1] != '-')
        return letter && argument[1] == letter && !argument[2];
    size_t length = strcspn(argument + 2, "=");
    bool is_same = strlen(name) == length;
    for (size_t i = 0; is_same && i < length; i++) /* a dimension's underscores may be typed as hyphens */
        is_same = argument[2 + i] == name[i] || (argument[2 + i] == '-' && name[i] == '_');
    return is_same;
}

static bool find_option(const struct command *command, const char *argument, struct option *found,
                        bool *is_dimension)
{
    const struct option *lists[] = {command->options, UNIVERSAL};
    *is_dimension = false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct option *option = lists[i]; option && option->name; option++)
            if (names(argument, option->name, option->letter)) {
                *found = *option;
                return true;
            }
    *is_dimension = true;
    for (const struct dimension *size = USER_DIMENSIONS; command->takes_shape && size->name; size++)
        if (names(argument, size->name, 0)) {
            *found = (struct option){size->name, "N", NULL, 0};
            return true;
        }
    for (const struct workload *const *workload = all_workloads; command->takes_shape && *workload;
         workload++)
        for (const struct dimension *dimension = (*workload)->dimensions; dimension->name; dimension++)
            if (names(argument, dimension->name, 0)) {
                *found = (struct option){dimension->name, dimension->words ? "NAME" : "N", NULL, 0};
                return true;
            }
    return false;
}

/* The place of the first argument that is neither an option nor an option's value, or argc. */
static int find_first_operand(int argc, char **argv)
{
    int at = 1;
    while (at < argc && is_option(argv[at])) {
        struct option option;
        bool is_dimension;
        at += 1 + (find_option(find_command("run"), argv[at], &option, &is_dimension) && option.value_name &&
                   !strchr(argv[at], '='));
    }
    return at < argc ? at : argc;
}

/* Workloads may share a dimension's name, so a value that starts with a digit is always a number. */
static const struct dimension *find_worded(const char *name, const char *value)
{
    for (const struct workload *const *workload = all_workloads;
         !isdigit((unsigned char)value[0]) && *workload; workload++)
        for (const struct dimension *dimension = (*workload)->dimensions; dimension->name; dimension++)
            if (dimension->words && text_equal(dimension->name, name))
                return dimension;
    return NULL;
}

static bool take_option(struct invocation *invocation, int *at, struct error *error)
{
    const char *argument = invocation->arguments[*at], *equals = strchr(argument, '='),
               *command = invocation->command->name;
    struct option option;
    bool is_dimension;
    if (!find_option(invocation->command, argument, &option, &is_dimension))
        return FAIL(error, ERROR_INPUT, "unknown option %s; see `harness %s --help`", argument, command);
    if (equals && !option.value_name)
        return FAIL(error, ERROR_INPUT, "--%s takes no value; leave it out", option.name);
    if (!equals && option.value_name && *at + 1 == invocation->argument_count)
        return FAIL(error, ERROR_INPUT, "--%s needs a value: --%s %s", option.name, option.name,
                    option.value_name);
    if (invocation->option_count == GIVEN_OPTIONS_MAX)
        return FAIL(error, ERROR_INPUT, "there are over %d options; use an experiment file",
                    GIVEN_OPTIONS_MAX);
    const char *value = equals ? equals + 1 : option.value_name ? invocation->arguments[++*at] : "";
    invocation->options[invocation->option_count++] = (struct given_option){
        option.name, value, is_dimension, is_dimension ? find_worded(option.name, value) : NULL};
    return true;
}

static bool check_operands(const struct invocation *invocation, struct error *error)
{
    const struct command *command = invocation->command;
    if (invocation->operand_count < command->min_operands)
        return FAIL(error, ERROR_INPUT, "an argument is missing; use `harness %s %s`", command->name,
                    command->operands);
    if (invocation->operand_count > command->max_operands)
        return FAIL(error, ERROR_INPUT, "unexpected argument \"%s\"; see `harness %s --help`",
                    invocation->operands[command->max_operands], command->name);
    return true;
}

bool invocation_parse(struct invocation *invocation, int argc, char **argv, struct error *error)
{
    const struct command *named = argc > 0 ? find_alias(argv[0]) : NULL;
    int name_at = named ? 0 : find_first_operand(argc, argv);
    if (!named && name_at < argc)
        named = find_command(argv[name_at]);
    bool is_named = named != NULL;
    *invocation = (struct invocation){.command = is_named ? named : find_command("run"),
                                      .argument_count = argc,
                                      .arguments = argv,
                                      .operands = allocate((size_t)argc, sizeof(char *), error)};
    if (!invocation->operands)
        return false;
    if (!is_named && name_at == 1 && argc > 1 && !text_ends_with(argv[1], ".json"))
        return FAIL(error, ERROR_INPUT, "unknown command \"%s\"; see `harness --help`", argv[1]);
    bool takes_options = true;
    for (int at = 1; at < argc; at++) {
        if (is_named && at == name_at)
            continue;
        if (takes_options && text_equal(argv[at], "--"))
            takes_options = false;
        else if (!takes_options || !is_option(argv[at]))
            invocation->operands[invocation->operand_count++] = argv[at];
        else if (!take_option(invocation, &at, error))
            return false;
    }
    if (!is_named && (argc == 1 || option_is_given(invocation, "help"))) {
        invocation->command = find_command("help");
        invocation->option_count = invocation->operand_count = 0;
    }
    return option_is_given(invocation, "help") || check_operands(invocation, error);
}

bool command_has_option(const struct command *command, const char *name)
{
    for (const struct option *option = command->options; option && option->name; option++)
        if (text_equal(option->name, name))
            return true;
    return false;
}

const char *option_text(const struct invocation *invocation, const char *name)
{
    for (int i = invocation->option_count - 1; i >= 0; i--)
        if (text_equal(invocation->options[i].name, name))
            return invocation->options[i].value;
    return NULL;
}

bool option_is_given(const struct invocation *invocation, const char *name)
{
    return option_text(invocation, name) != NULL;
}

bool option_integer(const struct invocation *invocation, const char *name, int64_t minimum, int64_t maximum,
                    int64_t *value, struct error *error)
{
    const char *text = option_text(invocation, name);
    if (text && (!text_to_integer(text, value) || *value < minimum || *value > maximum))
        return FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give a whole number from %s to %s", name, text,
                    text_count(minimum).text, text_count(maximum).text);
    return true;
}

bool option_number(const struct invocation *invocation, const char *name, double *value, struct error *error)
{
    const char *text = option_text(invocation, name);
    return !text || (text_to_number(text, value) && isfinite(*value)) ||
           FAIL(error, ERROR_INPUT, "--%s is \"%s\"; give a number", name, text);
}

bool option_seconds(const struct invocation *invocation, const char *name, double *value, struct error *error)
{
    return option_number(invocation, name, value, error) &&
           ((*value > 0 && *value <= 1e6) ||
            FAIL(error, ERROR_INPUT, "--%s must be above 0 and at most 1000000", name));
}

cJSON *invocation_to_json(const struct invocation *invocation)
{
    return cJSON_CreateStringArray((const char *const *)invocation->arguments + 1,
                                   invocation->argument_count - 1);
}
