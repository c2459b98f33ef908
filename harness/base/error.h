/* Errors as values. A fallible function returns false or NULL and fills the caller's struct error. */
#pragma once

#include "harness/base/common.h"

/* The values are the command's exit codes. */
enum error_kind { ERROR_NONE = 0, ERROR_WRONG = 1, ERROR_INPUT = 2, ERROR_SYSTEM = 3 };

struct error {
    enum error_kind kind;
    char message[2048];
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);

/* Puts "CONTEXT: " before the message. */
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Sets the error and yields false: `return FAIL(error, ERROR_INPUT, "...")`. */
#define FAIL(...) (error_set(__VA_ARGS__), failed())
#define FAIL_MEMORY(error) FAIL(error, ERROR_SYSTEM, "out of host memory; use a smaller size or free some")

static inline bool failed(void)
{
    return false;
}

/* calloc that reports its failure. */
void *allocate(size_t count, size_t size_bytes, struct error *error);

/* Makes room for element `count` of the array that `array_address` points to, and zeroes it. */
bool grow(void *array_address, size_t count, size_t element_bytes, struct error *error);
