/* zlib is opened at run time, so it is needed only for a file that is gzipped. */
#include "harness/exchange/gzip.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/library.h"

enum { PIECE_BYTES = 16 << 20 };
static const size_t LIMIT_BYTES = (size_t)4 << 30;

static struct {
    void *(*open)(int descriptor, const char *mode);
    int (*read)(void *file, void *buffer, unsigned size_bytes);
    int (*close)(void *file);
} zlib;

static char *unpack(void *file, const char *path, struct error *error)
{
    char *text = NULL;
    for (size_t size_bytes = 0; size_bytes < LIMIT_BYTES;) {
        char *larger = realloc(text, size_bytes + PIECE_BYTES + 1);
        if (!larger)
            break;
        text = larger;
        int count = zlib.read(file, text + size_bytes, PIECE_BYTES);
        if (count < 0)
            break;
        size_bytes += (size_t)count;
        text[size_bytes] = '\0';
        if (count < PIECE_BYTES)
            return text;
    }
    free(text);
    FAIL(error, ERROR_INPUT, "%s is damaged, or too large to unpack; check it with gzip -t", path);
    return NULL;
}

char *gzip_read_text(const char *path, struct error *error)
{
    static const char *const names[] = {"libz.so.1", NULL};
    const struct library_symbol symbols[] = {
        {"gzdopen", &zlib.open}, {"gzread", &zlib.read}, {"gzclose", &zlib.close}};
    size_t size_bytes;
    char *data = file_read(path, LIMIT_BYTES, &size_bytes, error), *text = NULL;
    if (!data || !gzip_has_magic(data))
        return data;
    if (library_load(names, symbols, COUNT_OF(symbols), error)) {
        int copy = memfd_create("gzip", MFD_CLOEXEC); /* the file may be a pipe, which cannot be read again */
        void *file = copy >= 0 && pwrite(copy, data, size_bytes, 0) == (ssize_t)size_bytes
                         ? zlib.open(copy, "rb")
                         : NULL;
        if (file) {
            text = unpack(file, path, error);
            zlib.close(file);
        } else {
            FAIL_MEMORY(error);
            close(copy);
        }
    }
    free(data);
    return text;
}
