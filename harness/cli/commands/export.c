#include "harness/cli/command.h"
#include "harness/store/transfer.h"

static bool export_log(const struct invocation *invocation, struct error *error)
{
    struct store *store = store_open(option_text(invocation, "db"), STORE_READ, error);
    bool ok = store && store_export(store, stdout, error);
    store_close(store);
    return ok;
}

const struct command export_command = {
    .name = "export",
    .summary = "Print the log as JSON lines",
    .options = (const struct option[]){OPTION_DB, OPTION_JSON, {0}},
    .run = export_log,
};
