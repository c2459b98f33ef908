#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/leftovers.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/help.h"

static bool dispatch(const struct invocation *invocation, struct error *error)
{
    if (option_is_given(invocation, "help"))
        help_print_command(invocation->command);
    else if (!invocation->command->run(invocation, error))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
}

/* Returns the exit status. */
static int report(struct error *error)
{
    if (ranks_self().count > 1)
        error_prefix(error, "rank %d", ranks_self().rank);
    text_flatten(error->message);
    fflush(stdout);
    fprintf(stderr, "harness: %s\n", error->message);
    return error->kind == ERROR_NONE ? ERROR_SYSTEM : (int)error->kind;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
    leftovers_watch_signals();
    struct invocation invocation;
    struct error error = {0};
    bool ok = invocation_parse(&invocation, argc, argv, &error) && dispatch(&invocation, &error);
    free(invocation.operands);
    int status = ok ? 0 : report(&error);
    ranks_stop(status);
    return status;
}
