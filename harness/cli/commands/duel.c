#include "harness/measure/duel.h"
#include "harness/cli/command.h"

static bool serve_duels(const struct invocation *invocation, struct error *error)
{
    (void)invocation;
    return duel_serve(error);
}

const struct command duel_command = {
    .name = "duel",
    .run = serve_duels,
};
