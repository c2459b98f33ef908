/* How a point ended. */
#pragma once

#include "harness/base/json.h"

enum status {
    STATUS_OK,
    STATUS_UNSUPPORTED,
    STATUS_BUILD_FAILED,
    STATUS_LAUNCH_FAILED,
    STATUS_WRONG,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_COUNT,
};

const char *status_name(enum status status);

/* The "status" of a record, or STATUS_COUNT if it is none of these. */
enum status status_of(const cJSON *record);

/* A record with a status and, unless it is NULL, a message. */
cJSON *status_record(enum status status, const char *message);
