/* SigMF: samples in NAME.sigmf-data, which NAME.sigmf-meta describes. */
#pragma once

#include "harness/base/files.h"
#include "harness/signal/format.h"

/* The metadata's path, from that of either file. */
struct path sigmf_meta_path(const char *path);

/* Reads the metadata, from the path of either file, and says where the samples are. */
bool sigmf_read(const char *path, struct path *data_path, struct signal_layout *layout, struct error *error);
