#include "harness/cli/help.h"

#include "harness/base/text.h"

static bool help(const struct invocation *invocation, struct error *error)
{
    if (invocation->operand_count == 0) {
        help_print_overview();
        return true;
    }
    for (const struct command *const *command = all_commands; *command; command++)
        if (text_equal((*command)->name, invocation->operands[0])) {
            help_print_command(*command);
            return true;
        }
    return FAIL(error, ERROR_INPUT, "unknown command \"%s\"; see `harness --help`", invocation->operands[0]);
}

const struct command help_command = {
    .name = "help",
    .summary = "Describe the commands, or one of them",
    .operands = "[COMMAND]",
    .max_operands = 1,
    .run = help,
};
