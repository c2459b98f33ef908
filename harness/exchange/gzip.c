/* zlib is opened at run time, so it is needed only for a file that is gzipped. */
#include "harness/exchange/gzip.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/library.h"
#include "harness/base/text.h"

/* Tuning results shrink about tenfold. A file may unpack to FREE_BYTES whatever its ratio. */
enum { PIECE_BYTES = 16 << 20, FREE_BYTES = 64 << 20, RATIO_MAX = 200 };
static const size_t LIMIT_BYTES = (size_t)4 << 30;

static struct {
    void *(*open)(int descriptor, const char *mode);
    int (*read)(void *file, void *buffer, unsigned size_bytes);
    long (*offset)(void *file); /* how much of it has been read */
    int (*close)(void *file);
} zlib;

static bool check_size(size_t size_bytes, long packed_bytes, const char *path, struct error *error)
{
    return (size_bytes < LIMIT_BYTES && size_bytes <= FREE_BYTES + (size_t)packed_bytes * RATIO_MAX) ||
           FAIL(error, ERROR_INPUT,
                "%s unpacks to over %d times its size, or over %s, which is past the limit; if it is the "
                "right file, unpack it yourself",
                path, RATIO_MAX, text_bytes((double)LIMIT_BYTES).text);
}

static char *unpack(void *file, const char *path, struct error *error)
{
    char *text = NULL;
    for (size_t size_bytes = 0; check_size(size_bytes, zlib.offset(file), path, error);) {
        char *larger = realloc(text, size_bytes + PIECE_BYTES + 1);
        text = larger ? larger : text;
        int count = larger ? zlib.read(file, text + size_bytes, PIECE_BYTES) : 0;
        if (!larger)
            FAIL_MEMORY(error);
        if (count < 0)
            FAIL(error, ERROR_INPUT, "%s is damaged; check it with gzip -t", path);
        if (!larger || count < 0)
            break;
        size_bytes += (size_t)count;
        text[size_bytes] = '\0';
        if (count < PIECE_BYTES)
            return text;
    }
    free(text);
    return NULL;
}

char *gzip_read_text(const char *path, struct error *error)
{
    static const char *const names[] = {"libz.so.1", NULL};
    const struct library_symbol symbols[] = {{"gzdopen", &zlib.open},
                                             {"gzread", &zlib.read},
                                             {"gzoffset", &zlib.offset},
                                             {"gzclose", &zlib.close}};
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
