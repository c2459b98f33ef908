/* Takes the place of cuda*.c in a build without the CUDA Toolkit. */
#include "harness/device/backend.h"

static bool explain(struct error *error)
{
    return FAIL(error, ERROR_SYSTEM,
                "this build has no CUDA back end: install the CUDA Toolkit and run make");
}

static int list_none(struct device_info devices[DEVICES_MAX], struct error *why_none)
{
    (void)devices;
    explain(why_none);
    return 0;
}

const struct backend_calls cuda_calls = {.list = list_none};

bool device_resources_ahead(const struct device_info *info, const struct build *build,
                            struct resources *resources, struct error *error)
{
    (void)info, (void)build, (void)resources;
    return explain(error);
}

bool device_imagine_cuda(const char *architecture, struct device_info *info, struct error *error)
{
    (void)architecture, (void)info;
    return explain(error);
}

struct memory_place device_locate(const void *address)
{
    (void)address;
    return (struct memory_place){.kind = PLACE_PAGEABLE};
}
