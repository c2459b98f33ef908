#include "harness/library/calls.h"

#include "harness/include/xengine.h"

_Thread_local struct error latest;
pthread_mutex_t creation = PTHREAD_MUTEX_INITIALIZER;

int status_of_call(bool ok)
{
    return ok ? XENGINE_OK : latest.kind == ERROR_INPUT ? XENGINE_BAD_ARGUMENT : XENGINE_SYSTEM;
}

const char *xengine_error(void)
{
    return latest.message;
}
