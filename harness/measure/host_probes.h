/* The host's own probes of its ceilings, which use its widest vectors. */
#pragma once

#include "harness/base/error.h"

/* Reads whole cache lines on all threads, and returns their sum. */
uint64_t host_read(const void *data, int64_t size_bytes);

/* Multiplies and adds in registers for a few milliseconds on each of so many threads, and returns the count
 * of operations. */
double host_multiply(int threads, bool is_double);

/* The best rate, in bytes read and written, that passes over so much memory reach in about `limit_ms`. */
bool host_memory_rate(int64_t size_bytes, double limit_ms, double *gbs, struct error *error);
