#include "harness/measure/worker.h"

#include "harness/cli/command.h"

static bool serve(const struct invocation *invocation, struct error *error)
{
    (void)invocation;
    return worker_serve(error);
}

const struct command worker_command = {
    .name = "worker",
    .run = serve,
};
