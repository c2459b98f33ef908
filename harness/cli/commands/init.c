#include <string.h>

#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "harness/base/tree.h"
#include "harness/cli/command.h"

static bool init(const struct invocation *invocation, struct error *error)
{
    const char *folder = invocation->operands[0];
    cJSON *tree = cJSON_CreateObject();
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (text_starts_with(file->path, "examples/transpose/"))
            cJSON_AddStringToObject(tree, strrchr(file->path, '/'), file->text);
    bool ok = tree_write(tree, folder, NULL, error);
    cJSON_Delete(tree);
    if (ok)
        printf("Wrote a ladder of four transposes. Try:\n  harness run %s\n  harness table --workload "
               "transpose\n",
               path_join(folder, "ladder.json").text);
    return ok;
}

const struct command init_command = {
    .name = "init",
    .summary = "Write a small working ladder, to start your own from",
    .operands = "DIRECTORY",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const struct option[]){{0}},
    .run = init,
};
