/* The order in time of the files of one recording. */
#pragma once

#include "harness/recording/reader.h"

/* False of standard input, pipes and devices. */
bool file_order_can_reread(const char *path);

/* Reads the start of each file, refuses one that differs from the others, and sorts the paths. Equal stamps
 * keep their order, and so does everything if there is a pipe, which can be read only once. */
bool file_order_sort(const char **paths, int path_count, const struct read_options *options,
                     struct error *error);
