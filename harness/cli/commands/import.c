#include <inttypes.h>

#include "harness/cli/command.h"
#include "harness/exchange/import.h"

static bool import(const struct invocation *invocation, struct error *error)
{
    struct import_counts counts;
    struct store *store = store_open(option_text(invocation, "db"), STORE_WRITE, error);
    bool ok = store && import_files(store, invocation->operands, invocation->operand_count, &counts, error);
    store_close(store);
    if (ok && option_is_given(invocation, "json"))
        printf("{\"kind\":\"import\",\"added\":%" PRId64 ",\"present\":%" PRId64 "}\n", counts.added,
               counts.present);
    else if (ok)
        printf("measurements added: %" PRId64 "; there already: %" PRId64 "\n", counts.added, counts.present);
    return ok;
}

const struct command import_command = {
    .name = "import",
    .summary =
        "Add what the log lacks from exports, logs, T4 files or Kernel Tuner caches; - is standard input",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = (const struct option[]){OPTION_DB, OPTION_JSON, {0}},
    .run = import,
};
