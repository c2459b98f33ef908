/* A command is one file in commands/; the build finds it there. It parses and prints, and nothing else. */
#pragma once

#include "harness/base/json.h"

struct option {
    const char *name;       /* without the dashes */
    const char *value_name; /* NULL for a switch */
    const char *help;
    char letter; /* its short form, or 0 */
};

/* clang-format off */
#define OPTION_DB       {"db", "FILE", "the log (default: $HARNESS_DB, or results/results.db in a checkout)", 0}
#define OPTION_JSON     {"json", NULL, "print one JSON object a line", 0}
#define OPTION_WORKLOAD {"workload", "NAME", "the workload (see `harness list`)", 0}
#define OPTION_DEVICE   {"device", "ID", "auto, cuda:N, opencl:N or cpu (see `harness devices`)", 0}
#define OPTION_SEED     {"seed", "N", "the seed of everything random (default 1)", 0}
#define OPTION_SET      {"set", "NAME=VALUE", "a parameter: a value, several with commas, or all", 0}
#define OPTION_TIMEOUT  {"timeout", "SECONDS", "the limit for each phase of a point (default 120)", 0}
/* clang-format on */

enum { GIVEN_OPTIONS_MAX = 256, ANY_NUMBER = 1 << 30 };

struct invocation {
    const struct command *command;
    int argument_count; /* the whole command line */
    char **arguments;
    int operand_count;
    const char **operands;
    int option_count;
    struct given_option {
        const char *name, *value; /* the value of a switch is "" */
        bool is_dimension;
        const struct dimension *worded; /* the dimension, if the value is one of its words */
    } options[GIVEN_OPTIONS_MAX];
};

struct command {
    const char *name;
    const char *alias;   /* a program of this name, which `make install` links, runs the command; or NULL */
    const char *summary; /* NULL hides it from the help */
    const char *operands;
    int min_operands, max_operands;
    const struct option *options; /* ends with a zeroed element */
    bool takes_shape;             /* every workload's dimensions are options too */
    bool (*run)(const struct invocation *invocation, struct error *error);
};

/* Ends with NULL. The build generates it. */
extern const struct command *const all_commands[];

/* Finds the command (run, if none is named) and sorts the arguments. The caller frees invocation->operands.
 */
bool invocation_parse(struct invocation *invocation, int argc, char **argv, struct error *error);

bool command_has_option(const struct command *command, const char *name);

/* The last value given for an option, or NULL. */
const char *option_text(const struct invocation *invocation, const char *name);
bool option_is_given(const struct invocation *invocation, const char *name);

/* These leave *value alone if the option is not given. */
bool option_integer(const struct invocation *invocation, const char *name, int64_t minimum, int64_t maximum,
                    int64_t *value, struct error *error);
bool option_number(const struct invocation *invocation, const char *name, double *value, struct error *error);
bool option_seconds(const struct invocation *invocation, const char *name, double *value,
                    struct error *error);

/* The command line as a JSON array. */
cJSON *invocation_to_json(const struct invocation *invocation);
