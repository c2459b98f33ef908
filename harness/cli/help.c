#include "harness/cli/help.h"

#include <string.h>

#include "harness/base/text.h"
#include "harness/catalog/user_workload.h"
#include "harness/catalog/workload.h"

/* Neighbours with the same dimensions share a list. It returns the first workload after them. */
static const struct workload *const *print_dimensions(const struct workload *const *first)
{
    const struct workload *const *end = first + 1;
    while (*end && (*end)->dimensions == (*first)->dimensions)
        end++;
    printf("\nThe shape of %s%s%s:\n", (*first)->name,
           end - first > 2   ? " to "
           : end - first > 1 ? " and "
                             : "",
           end - first > 1 ? end[-1]->name : "");
    for (const struct dimension *dimension = (*first)->dimensions; dimension->name; dimension++) {
        char form[64];
        text_format(form, sizeof form, "--%s %s", dimension->name, dimension->words ? "NAME" : "N");
        printf("  %-26s %s (default %s)\n", form, dimension->help,
               dimension->words ? dimension->words[dimension->default_value]
                                : text_count(dimension->default_value).text);
    }
    return end;
}

void help_print_command(const struct command *command)
{
    printf("Usage: harness %s [OPTION]... %s\n%s.\n\n", command->name,
           command->operands ? command->operands : "",
           command->summary ? command->summary : "For the harness's own use");
    for (const struct option *option = command->options; option && option->name; option++) {
        char form[64] = "";
        if (option->letter)
            text_format(form, sizeof form, "-%c, ", option->letter);
        text_append(form, sizeof form, "--%s %s", option->name, option->value_name ? option->value_name : "");
        printf("  %-26s %s\n", form, option->help);
    }
    printf("  %-26s %s\n", "-h, --help", "print this help");
    for (const struct workload *const *workload = all_workloads; command->takes_shape && *workload;)
        workload = print_dimensions(workload);
    if (command->takes_shape)
        puts("Shape of your own kernels:");
    for (const struct dimension *size = USER_DIMENSIONS; command->takes_shape && size->name; size++)
        printf("  --%s %-*s %s\n", size->name, 23 - (int)strlen(size->name), "N", size->help);
}

void help_print_overview(void)
{
    puts("Usage: harness [COMMAND] [OPTION]...\n"
         "Sweeps, verifies, logs and plots the optimisation steps of GPU kernels.\n\n"
         "Commands (`harness COMMAND --help` gives the options; the default is run):");
    for (const struct command *const *command = all_commands; *command; command++)
        if ((*command)->summary)
            printf("  %-10s %s\n", (*command)->name, (*command)->summary);
    puts("\nExamples:\n"
         "  harness --variant all --sweep --device auto\n"
         "  harness run experiments/ladder.json --db my.db --json\n\n"
         "Exit status: 0 done; 1 a wrong result or a regression; 2 bad usage or input; 3 the device or "
         "system failed.");
}
