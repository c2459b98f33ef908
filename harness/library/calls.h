/* What the library's public functions share. */
#pragma once

#include <pthread.h>

#include "harness/base/error.h"

/* Why this thread's latest failed call failed. */
extern _Thread_local struct error latest;

/* Held while a handle is made, because cJSON's parser and some OpenCL compilers keep global state. */
extern pthread_mutex_t creation;

int status_of_call(bool ok);
