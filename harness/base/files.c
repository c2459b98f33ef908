#include "harness/base/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/digest.h"
#include "harness/base/text.h"

FILE *file_open(const char *path, struct error *error)
{
    if (text_equal(path, "-"))
        return stdin;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        FAIL(error, ERROR_INPUT, "%s is a directory; name a file", path);
        return NULL;
    }
    FILE *file = fopen(path, "rbe");
    if (!file)
        FAIL(error, ERROR_INPUT, "cannot read %s: %s; check the path", path, strerror(errno));
    return file;
}

void file_close(FILE *file)
{
    if (file && file != stdin)
        fclose(file);
}

static bool read_rest(FILE *file, const char *path, size_t limit_bytes, char **data, size_t *size_bytes,
                      struct error *error)
{
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        char *larger = realloc(*data, capacity + 1);
        if (!larger)
            return FAIL_MEMORY(error);
        *data = larger;
        *size_bytes += fread(larger + *size_bytes, 1, capacity - *size_bytes, file);
        larger[*size_bytes] = '\0';
        if (ferror(file))
            return FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", path, strerror(errno));
        if (*size_bytes > limit_bytes)
            return FAIL(error, ERROR_INPUT, "%s is over the limit of %s; check that it is the right file",
                        path, text_bytes((double)limit_bytes).text);
        if (feof(file))
            return true;
    }
}

char *file_read(const char *path, size_t limit_bytes, size_t *size_bytes, struct error *error)
{
    char *data = NULL;
    *size_bytes = 0;
    FILE *file = file_open(path, error);
    if (file && !read_rest(file, path, limit_bytes, &data, size_bytes, error)) {
        free(data);
        data = NULL;
    }
    file_close(file);
    return data;
}

bool file_write(const char *path, const void *data, size_t size_bytes, struct error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    fwrite(data, 1, size_bytes, output.file);
    return output_commit(&output, error);
}

bool file_is_same(const char *path_a, const char *path_b)
{
    struct stat a, b;
    return stat(path_a, &a) == 0 && stat(path_b, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool directory_make(const char *path, struct error *error)
{
    char partial[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof partial)
        return FAIL(error, ERROR_INPUT, "a directory's name is over %d bytes; use a shorter one", PATH_MAX);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        text_copy(partial, end + 1, path);
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            return FAIL(error, ERROR_INPUT, "cannot create the directory %s: %s; choose another", partial,
                        strerror(errno));
    }
    return true;
}

bool directory_make_for(const char *file_path, struct error *error)
{
    char directory[PATH_MAX];
    text_copy(directory, sizeof directory, file_path);
    char *slash = strrchr(directory, '/');
    if (!slash)
        return true;
    *slash = '\0';
    return directory_make(directory, error);
}

bool directory_of_user(char path[PATH_MAX], const char *variable, const char *fallback)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && base[0])
        text_format(path, PATH_MAX, "%s/harness", base);
    else if (home && home[0])
        text_format(path, PATH_MAX, "%s/%s/harness", home, fallback);
    else
        return false;
    return true;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    struct stat status;
    output->temporary_path[0] = '\0';
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        text_copy(output->path, sizeof output->path, path);
        output->file = fopen(path, "wbe");
    } else {
        if (!realpath(path, output->path)) /* write through a symbolic link, not over it */
            text_copy(output->path, sizeof output->path, path);
        text_format(output->temporary_path, sizeof output->temporary_path, "%s.%.8s.part", output->path,
                    digest_unique().text);
        output->file = fopen(output->temporary_path, "w+bxe");
    }
    if (output->file)
        return true;
    output->temporary_path[0] = '\0';
    return FAIL(error, errno == ENOSPC ? ERROR_SYSTEM : ERROR_INPUT,
                "cannot write %s: %s; choose another path", path, strerror(errno));
}

bool output_commit(struct output *output, struct error *error)
{
    bool is_temporary = output->temporary_path[0];
    bool ok = fflush(output->file) == 0 && !ferror(output->file) &&
              (!is_temporary || fsync(fileno(output->file)) == 0);
    ok = fclose(output->file) == 0 && ok;
    output->file = NULL;
    if (ok && (!is_temporary || rename(output->temporary_path, output->path) == 0)) {
        output->temporary_path[0] = '\0';
        return true;
    }
    FAIL(error, ERROR_SYSTEM, "cannot write %s: %s; free some space or choose another path", output->path,
         strerror(errno));
    output_discard(output);
    return false;
}

void output_discard(struct output *output)
{
    if (output->file)
        fclose(output->file);
    if (output->temporary_path[0])
        unlink(output->temporary_path);
    output->file = NULL;
    output->temporary_path[0] = '\0';
}
