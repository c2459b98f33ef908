#include "harness/apps/correlate/uvh5_output.h"

#include <unistd.h>

#include "harness/base/text.h"

bool uvh5_output_open(struct uvh5_output *output, const char *path, struct observation *observation,
                      bool is_live, struct error *error)
{
    char spare_path[PATH_MAX];
    for (; output->count < 1 + is_live; output->count++) {
        struct output *next = &output->outputs[output->count];
        text_format(spare_path, PATH_MAX, "%s.spare", output->outputs[0].target_path);
        if (!output_open(next, output->count ? spare_path : path, error) ||
            !(output->files[output->count] = uvh5_create(next->handle_path, observation, error)))
            return false;
    }
    return true;
}

/* The output's own name always has a whole file. */
static bool change_names(const struct uvh5_output *output)
{
    const char *path = output->outputs[0].target_path, *spare_path = output->outputs[1].target_path;
    char third_path[PATH_MAX];
    text_format(third_path, PATH_MAX, "%s2", spare_path);
    unlink(third_path);
    return link(path, third_path) == 0 && rename(spare_path, path) == 0 &&
           rename(third_path, spare_path) == 0;
}

bool uvh5_output_add(struct uvh5_output *output, const struct integration *integration, const double *values,
                     struct error *error)
{
    struct output *named = &output->outputs[0];
    if (output->count == 1) {
        output->integrations++;
        return uvh5_add(output->files[0], integration, values) || output_blame(named, error);
    }
    struct uvh5 *spare = output->files[output->integrations % 2],
                *other = output->files[++output->integrations % 2];
    if (!uvh5_add(spare, integration, values) || !uvh5_flush(spare))
        return output_blame(named, error);
    if (output->integrations == 1 ? !output_publish(named, error) || !output_publish(named + 1, error)
                                  : !change_names(output) && !output_blame(named, error))
        return false;
    return uvh5_add(other, integration, values) || output_blame(named, error);
}

static bool close_files(struct uvh5_output *output)
{
    bool ok = uvh5_close(output->files[0]);
    ok = uvh5_close(output->files[1]) && ok;
    output->files[0] = output->files[1] = NULL;
    return ok;
}

bool uvh5_output_commit(struct uvh5_output *output, struct error *error)
{
    return output->integrations == 0 || ((close_files(output) || output_blame(&output->outputs[0], error)) &&
                                         output_commit(&output->outputs[0], error));
}

void uvh5_output_destroy(struct uvh5_output *output)
{
    close_files(output);
    if (output->count == 2 && output->integrations > 0)
        unlink(output->outputs[1].target_path);
    output_discard(&output->outputs[0]);
    output_discard(&output->outputs[1]);
}
