/* Writes the man page, the bash completion and the aliases from the table of commands, for `make install`. */
#include "harness/base/text.h"
#include "harness/catalog/user_workload.h"
#include "harness/cli/command.h"

static void print_roff(const char *text)
{
    fputs("\\&", stdout);
    for (; text && *text; text++)
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*text == '`' ? '\'' : *text);
    putchar('\n');
}

static void print_entry(const struct option *option)
{
    char form[128] = "";
    if (option->letter)
        text_format(form, sizeof form, "-%c, ", option->letter);
    text_append(form, sizeof form, "--%s %s", option->name, option->value_name ? option->value_name : "");
    fputs(".TP\n.B\n", stdout);
    print_roff(form);
    print_roff(option->help);
}

static void print_man_page(void)
{
    puts(".TH HARNESS 1\n.nh\n.ad l\n"
         ".SH NAME\nharness \\- sweep, verify, log and plot GPU kernels, and correlate radio recordings\n"
         ".SH SYNOPSIS\n.B harness\n.RI [ COMMAND \"] [\" OPTION ]...\n"
         ".SH DESCRIPTION\nA workload is a problem with a plain C answer, and a variant is one way to "
         "compute it. "
         "The harness runs variants on CUDA, OpenCL or the host, checks and times them, and keeps the "
         "results in a "
         "log. Commands that work on your own data take the fastest variant that the log has verified.\n"
         ".PP\nThe default command is run. Every command takes \\-\\-help.\n.SH COMMANDS");
    for (const struct command *const *command = all_commands; *command; command++) {
        if (!(*command)->summary)
            continue;
        printf(".SS\n%s ", (*command)->name);
        print_roff((*command)->operands);
        print_roff((*command)->summary);
        if ((*command)->alias)
            printf(".br\nThe program %s is this command.\n", (*command)->alias);
        if ((*command)->takes_shape)
            puts(".br\nIt also takes the options under SHAPES.");
        for (const struct option *option = (*command)->options; option && option->name; option++)
            print_entry(option);
    }
    puts(".SH SHAPES");
    for (const struct workload *const *workload = all_workloads; *workload; workload++) {
        printf(".SS %s\n", (*workload)->name);
        print_roff((*workload)->summary);
        for (const struct dimension *dimension = (*workload)->dimensions; dimension->name; dimension++)
            print_entry(
                &(struct option){dimension->name, dimension->words ? "NAME" : "N", dimension->help, 0});
    }
    puts(".SS your own kernels");
    for (const struct dimension *size = USER_DIMENSIONS; size->name; size++)
        print_entry(&(struct option){size->name, "N", size->help, 0});
    puts(".SH ENVIRONMENT\n"
         ".TP\n.B HARNESS_DB\nThe log. Outside a checkout the default is $XDG_DATA_HOME/harness/results.db.\n"
         ".TP\n.B HARNESS_MPI\nWith 0, processes that mpirun or srun started each work alone.\n"
         ".TP\n.B OMP_NUM_THREADS\nThe host's threads.\n"
         ".TP\n.B XDG_CACHE_HOME\nCompiled kernels are kept in its harness directory.\n"
         ".SH EXIT STATUS\n0 done; 1 a wrong result or a regression; 2 bad usage or input; 3 the device or "
         "system "
         "failed.\n"
         ".SH SEE ALSO\nThe manual, in share/doc/harness under the installation's prefix.");
}

static void print_options(const struct command *command)
{
    printf("    %s) words='--help", command->name);
    for (const struct option *option = command->options; option && option->name; option++)
        printf(" --%s", option->name);
    for (const struct workload *const *workload = all_workloads; command->takes_shape && *workload;
         workload++)
        for (const struct dimension *dimension = (*workload)->dimensions; dimension->name; dimension++)
            printf(" --%s", dimension->name);
    for (const struct dimension *size = USER_DIMENSIONS; command->takes_shape && size->name; size++)
        printf(" --%s", size->name);
    puts("' ;;");
}

static void print_completion(void)
{
    fputs("# Bash completion for harness.\n_harness() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} command='' words='' given commands='",
          stdout);
    for (const struct command *const *command = all_commands; *command; command++)
        if ((*command)->summary)
            printf(" %s", (*command)->name);
    puts(" '\n    for given in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
         "        [[ -z $command && $commands == *\" $given \"* ]] && command=$given\n    done\n"
         "    case ${command:-run} in");
    for (const struct command *const *command = all_commands; *command; command++)
        if ((*command)->summary)
            print_options(*command);
    fputs("    esac\n    [[ $word == -* ]] || words=''\n"
          "    [[ $word != -* && (-z $command || $command == help) ]] && words=$commands\n"
          "    case ${COMP_WORDS[COMP_CWORD - 1]} in\n"
          "    --db) words='' ;;\n    --device) words='auto cpu cuda opencl' ;;\n    --workload) words='",
          stdout);
    for (const struct workload *const *workload = all_workloads; *workload; workload++)
        printf(" %s", (*workload)->name);
    fputs("' ;;\n    --variant) words='", stdout);
    for (const struct variant *const *variant = all_variants; *variant; variant++)
        printf(" %s", (*variant)->name);
    puts("' ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
         "complete -o default -F _harness harness");
}

static void print_aliases(void)
{
    for (const struct command *const *command = all_commands; *command; command++)
        if ((*command)->alias)
            puts((*command)->alias);
}

static bool manual(const struct invocation *invocation, struct error *error)
{
    if (text_equal(invocation->operands[0], "man"))
        print_man_page();
    else if (text_equal(invocation->operands[0], "bash"))
        print_completion();
    else if (text_equal(invocation->operands[0], "aliases"))
        print_aliases();
    else
        return FAIL(error, ERROR_INPUT, "unknown page \"%s\"; use man, bash or aliases",
                    invocation->operands[0]);
    return true;
}

const struct command manual_command = {
    .name = "manual",
    .operands = "man|bash|aliases",
    .min_operands = 1,
    .max_operands = 1,
    .run = manual,
};
