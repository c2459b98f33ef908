#include "harness/apps/primitives/raw_integers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the files are read as they lie");

static bool fail_reading(const struct raw_integers *source, struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", source->path,
                ferror(source->file) ? strerror(errno) : "it became shorter; run again when it is complete");
}

/* Reads to the end, or to the first byte past the limit. */
static bool hold(struct raw_integers *source, int64_t limit_bytes, int64_t *size_bytes, struct error *error)
{
    for (int64_t room = 1 << 16; *size_bytes <= limit_bytes && !feof(source->file); room *= 2) {
        room = min_i64(room, limit_bytes + 1);
        char *larger = realloc(source->held, (size_t)room);
        if (!larger)
            return FAIL_MEMORY(error);
        source->held = larger;
        *size_bytes += (int64_t)fread(larger + *size_bytes, 1, (size_t)(room - *size_bytes), source->file);
        if (ferror(source->file))
            return fail_reading(source, error);
    }
    return true;
}

bool raw_integers_open(struct raw_integers *source, const char *path, int64_t limit_bytes,
                       struct error *error)
{
    *source = (struct raw_integers){.path = path, .file = file_open(path, error)};
    if (!source->file)
        return false;
    struct stat status;
    int64_t size_bytes = 0;
    if (fstat(fileno(source->file), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        size_bytes = max_i64(status.st_size - ftello(source->file), 0);
    else if (!hold(source, limit_bytes, &size_bytes, error))
        return false;
    if (size_bytes > limit_bytes)
        return FAIL(error, ERROR_INPUT, "%s is too large: host memory has room to work on %s; split it", path,
                    text_bytes((double)limit_bytes).text);
    source->length = size_bytes / (int64_t)sizeof(int32_t);
    if (size_bytes % (int64_t)sizeof(int32_t) != 0)
        return FAIL(error, ERROR_INPUT,
                    "%s has %s bytes, which is not a multiple of 4; give raw little-endian int32", path,
                    text_count(size_bytes).text);
    return true;
}

bool raw_integers_read(struct raw_integers *source, void *values, struct error *error)
{
    size_t length = (size_t)source->length;
    if (!source->held)
        return fread(values, sizeof(int32_t), length, source->file) == length || fail_reading(source, error);
    memcpy(values, source->held, length * sizeof(int32_t));
    free(source->held);
    source->held = NULL;
    return true;
}

void raw_integers_close(struct raw_integers *source)
{
    file_close(source->file);
    free(source->held);
    *source = (struct raw_integers){0};
}
