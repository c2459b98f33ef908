#include <inttypes.h>

#include "harness/cli/sweep_display.h"

static bool run(const struct invocation *invocation, struct error *error)
{
    struct experiment *experiment =
        flags_experiment(invocation, invocation->operand_count ? invocation->operands[0] : NULL, error);
    bool ok = experiment != NULL;
    if (ok && option_is_given(invocation, "dry-run"))
        printf(option_is_given(invocation, "json") ? "{\"kind\":\"space\",\"points\":%" PRId64 "}\n"
                                                   : "%" PRId64 " points\n",
               experiment_point_count(experiment));
    else if (ok)
        ok = sweep_display(invocation, experiment, flags_labels(invocation), error);
    experiment_destroy(experiment);
    return ok;
}

static const struct option options[] = {
    OPTION_WORKLOAD,
    {"variant", "NAME", "a variant, several with commas, or all (the default)", 0},
    {"sweep", NULL, "try several block sizes and lengths", 0},
    OPTION_SET,
    OPTIONS_OF_RUNS,
    {"quiet", NULL, "show only progress, and points that fail", 0},
    {"dry-run", NULL, "check the experiment and count its points, and run nothing", 0},
    OPTION_DB,
    OPTION_JSON,
    {0},
};

const struct command run_command = {
    .name = "run",
    .summary = "Verify, time and log variants; options overrule the experiment file",
    .operands = "[EXPERIMENT.json | LADDER.json | SPEC.json]",
    .max_operands = 1,
    .options = options,
    .takes_shape = true,
    .run = run,
};
