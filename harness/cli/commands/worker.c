#include "harness/measure/worker.h"

#include "harness/cli/command.h"

static bool serve(const struct invocation *invocation, struct error *error)
{
    return invocation->operand_count ? worker_serve_file(invocation->operands[0], error)
                                     : worker_serve(error);
}

const struct command worker_command = {
    .name = "worker",
    .max_operands = 1,
    .run = serve,
};
