#include "harness/store/status.h"

#include "harness/base/text.h"

const char *status_name(enum status status)
{
    static const char *const names[] = {"ok",    "unsupported", "build_failed", "launch_failed",
                                        "wrong", "crashed",     "timeout",      "unknown"};
    return names[status];
}

enum status status_of(const cJSON *record)
{
    enum status status = STATUS_OK;
    while (status < STATUS_COUNT && !text_equal(json_text(record, "status"), status_name(status)))
        status++;
    return status;
}

cJSON *status_record(enum status status, const char *message)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "status", status_name(status));
    if (message)
        cJSON_AddStringToObject(record, "message", message);
    return record;
}
