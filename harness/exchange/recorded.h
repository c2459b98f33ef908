/* Other tuners' results: Kernel Tuner caches and T4 files, gzipped or not, whole or cut off. */
#pragma once

#include "harness/base/json.h"

/* With the file's name after it, the device of a file that names none. */
#define UNNAMED_DEVICE "unnamed device of "

/* Told of each point, as a measurement record that it may take members from. */
typedef bool recorded_listener(cJSON *record, void *context, struct error *error);

/* A file that was cut off gives its whole entries, and a warning on standard error. The name is what the
 * user calls the file. */
bool recorded_read(const char *path, const char *name, recorded_listener *listener, void *context,
                   struct error *error);

/* True if a file starts like one of these, and not like a log or its export. */
bool recorded_recognise(const char *path);
