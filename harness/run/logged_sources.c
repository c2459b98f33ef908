#include "harness/run/logged_sources.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/catalog/user_workload.h"
#include "harness/store/runs.h"
#include "harness/store/sources.h"

/* Stands for the directory of a run that did not log it. */
static const char ELSEWHERE[] = "/1/2/3/4/5/6/7/8";

cJSON *logged_sources_load(struct store *store, const cJSON *row, struct error *error)
{
    cJSON *files = sources_load(store, json_text(row, "source_hash"), error);
    if (!files || files->child)
        return files;
    cJSON_Delete(files);
    FAIL(error, ERROR_INPUT,
         "the log does not have the sources of %s; look in its commit, which `harness show` gives",
         json_text(row, "variant"));
    return NULL;
}

static const char *directory_of(const cJSON *run)
{
    return json_text(run, "directory")[0] == '/' ? json_text(run, "directory") : ELSEWHERE;
}

/* The log keeps equal sources once, so the spec's own name comes from the run. */
static bool add_sources(struct store *store, const cJSON *run, const cJSON *row, cJSON *tree,
                        struct path *first, struct error *error)
{
    cJSON *files = logged_sources_load(store, row, error);
    if (!files)
        return false;
    const cJSON *spec = run_spec(run, json_text(row, "variant")), *file;
    bool is_built_in = workload_is_built_in(json_text(row, "workload")), ok = true;
    *first = tree_key(is_built_in ? "/" : directory_of(run),
                      spec ? json_text(spec, "path") : files->child->string);
    struct path folder = path_folder(is_built_in ? "/" : first->text);
    cJSON_ArrayForEach (file, files)
        ok = ok &&
             tree_add(tree, file == files->child ? first->text : tree_key(folder.text, file->string).text,
                      file->valuestring, error);
    cJSON_ArrayForEach (file, json_member(spec, "data"))
        ok = ok && (!file->string || tree_add(tree, tree_key(folder.text, file->string).text, NULL, error));
    cJSON_Delete(files);
    return ok;
}

/* With the options that it ran with, and only the steps that ran. */
static bool add_ladder(const cJSON *run, cJSON *tree, struct error *error)
{
    const cJSON *experiment = json_member(run, "experiment"), *step;
    if (!json_member(experiment, "steps"))
        return true;
    cJSON *ladder = cJSON_Duplicate(experiment, true), *steps = cJSON_CreateArray();
    cJSON_ArrayForEach (step, json_member(experiment, "steps")) {
        cJSON *copy = run_spec(run, json_text(step, "name")) ? cJSON_Duplicate(step, true) : NULL;
        if (!run_spec(run, json_text(step, "parent")))
            cJSON_DeleteItemFromObject(copy, "parent");
        cJSON_AddItemToArray(steps, copy);
    }
    json_set(ladder, "steps", steps);
    cJSON_DeleteItemFromObject(ladder, "file");
    cJSON_DeleteItemFromObject(ladder, "search");
    char *text = cJSON_Print(ladder);
    bool ok =
        text ? tree_add(tree, tree_key(directory_of(run), json_text(experiment, "file")).text, text, error)
             : FAIL_MEMORY(error);
    free(text);
    cJSON_Delete(ladder);
    return ok;
}

bool logged_sources_write(struct store *store, const cJSON *run, const cJSON *rows, const char *folder,
                          FILE *listing, struct path *first, struct error *error)
{
    cJSON *tree = cJSON_CreateObject();
    struct path later;
    bool ok = (tree || FAIL_MEMORY(error)) &&
              (rows->child || FAIL(error, ERROR_INPUT, "that run measured nothing, so it has no sources"));
    for (const cJSON *row = rows->child; ok && row; row = row->next)
        ok = add_sources(store, run, row, tree, row == rows->child ? first : &later, error);
    ok = ok && add_ladder(run, tree, error) && tree_write(tree, folder, listing, error);
    if (ok)
        *first = tree_place(tree, folder, first->text);
    cJSON_Delete(tree);
    return ok;
}
