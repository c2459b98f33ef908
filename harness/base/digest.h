/* Names for content. */
#pragma once

#include "harness/base/common.h"

/* 128 bits as 32 hexadecimal digits. */
struct digest {
    char text[33];
};

/* The first half of the data's SHA-256. */
struct digest digest_of(const void *data, size_t size_bytes);

/* A random identifier, unique across machines. */
struct digest digest_unique(void);

/* A fast, threaded checksum for large buffers. It detects accidents and is never stored. */
uint64_t digest_checksum(const void *data, size_t size_bytes);
