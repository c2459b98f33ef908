#include "harness/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
{
    char message[sizeof error->message]; /* an argument may point into the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->kind = kind;
    text_copy(error->message, sizeof error->message, message);
}

void error_prefix(struct error *error, const char *format, ...)
{
    char context[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    error_set(error, error->kind, "%s: %s", context, error->message);
}

void *allocate(size_t count, size_t size_bytes, struct error *error)
{
    void *memory = calloc(count ? count : 1, size_bytes ? size_bytes : 1);
    if (!memory)
        FAIL_MEMORY(error);
    return memory;
}

bool grow(void *array_address, size_t count, size_t element_bytes, struct error *error)
{
    char *array;
    memcpy(&array, array_address, sizeof array);
    bool is_full = (count & (count - 1)) == 0; /* the capacity is the next power of two */
    if (is_full) {
        array = reallocarray(array, count ? 2 * count : 1, element_bytes);
        if (!array)
            return FAIL_MEMORY(error);
        memcpy(array_address, &array, sizeof array);
    }
    memset(array + count * element_bytes, 0, element_bytes);
    return true;
}
