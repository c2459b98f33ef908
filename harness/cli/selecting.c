#include "harness/cli/selecting.h"

#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/flags.h"

static bool read_size(const char *text, struct values *shape, struct error *error)
{
    char name[VALUE_NAME_BYTES];
    const char *equals = strchr(text, '=');
    int64_t size;
    if (!equals || !text_to_integer(equals + 1, &size) || shape->count == VALUES_MAX)
        return FAIL(error, ERROR_INPUT, "--shape is \"%s\"; write it as NAME=SIZE", text);
    text_format(name, sizeof name, "%.*s", (int)(equals - text), text);
    values_set(shape, name, size);
    return true;
}

bool selection_from_options(const struct invocation *invocation, struct selection *selection,
                            struct device_info *device, struct error *error)
{
    *selection = (struct selection){.db_path = option_text(invocation, "db"),
                                    .workload = option_text(invocation, "workload"),
                                    .variant = option_text(invocation, "variant"),
                                    .device = option_text(invocation, "device")};
    if (!flags_shape(invocation, &selection->shape, error))
        return false;
    for (int i = 0; i < invocation->option_count; i++)
        if (text_equal(invocation->options[i].name, "shape") &&
            !read_size(invocation->options[i].value, &selection->shape, error))
            return false;
    if (text_equal(selection->variant, "all"))
        selection->variant = NULL;
    if (text_equal(selection->device, "auto"))
        selection->device = NULL;
    struct error not_an_id;
    if (!selection->device || !device_id_check(selection->device, &not_an_id))
        return true;
    if (!device_find(selection->device, 0, device, error))
        return false;
    selection->device = device->name;
    selection->backend = backend_name(device->backend);
    return true;
}

bool selection_is_partial(const struct selection *selection)
{
    return selection->workload || selection->variant || selection->device || selection->shape.count > 0;
}
