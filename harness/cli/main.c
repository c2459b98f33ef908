#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/leftovers.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/help.h"
#include "harness/plan/edits.h"

/* A closed stream's number would go to the next file that is opened, and messages into that file. The
 * stand-in is open the wrong way round, so that using it still fails. */
static void hold_closed_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* A worker, which is a hidden command, gets its edits with each request: the files may change meanwhile. */
static bool dispatch(const struct invocation *invocation, struct error *error)
{
    if (option_is_given(invocation, "help"))
        help_print_command(invocation->command);
    else if ((invocation->command->summary && !edits_adopt_checkout(error)) ||
             !invocation->command->run(invocation, error))
        return false;
    bool is_closed = (fcntl(fileno(stdout), F_GETFL) & O_ACCMODE) == O_RDONLY;
    bool is_only_status = option_is_given(invocation, "output") || stdout == stderr;
    return (fflush(stdout) == 0 && !ferror(stdout)) || (is_closed && is_only_status) ||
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
    hold_closed_streams();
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
