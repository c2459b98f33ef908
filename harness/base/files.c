#include "harness/base/files.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/output.h"
#include "harness/base/text.h"

static void *inputs; /* a tree of search.h, of real paths */
static pthread_mutex_t inputs_lock = PTHREAD_MUTEX_INITIALIZER;

const char *file_place(const char *path)
{
    return text_equal(path, "-") ? "/dev/stdin" : path;
}

const char *file_ending(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot + 1 : "";
}

bool file_protect(const char *path, struct error *error)
{
    char *real_path = realpath(file_place(path), NULL);
    if (!real_path) /* a pipe, or a fault that the reader will name */
        return true;
    pthread_mutex_lock(&inputs_lock);
    char **node = tsearch(real_path, &inputs, text_compare);
    if (!node || *node != real_path)
        free(real_path);
    pthread_mutex_unlock(&inputs_lock);
    return node || FAIL_MEMORY(error);
}

struct question {
    const char *path;
    bool is_input;
};

static void ask_input(const void *node, VISIT visit, void *context)
{
    struct question *question = context;
    if (visit == postorder || visit == leaf)
        question->is_input |= file_is_same(*(char *const *)node, question->path);
}

bool file_is_protected(const char *path)
{
    struct question question = {path, false};
    pthread_mutex_lock(&inputs_lock);
    twalk_r(inputs, ask_input, &question);
    pthread_mutex_unlock(&inputs_lock);
    return question.is_input;
}

FILE *file_open(const char *path, struct error *error)
{
    if (!file_protect(path, error))
        return NULL;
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

char *file_read_rest(FILE *file, const char *path, size_t limit_bytes, size_t *size_bytes,
                     struct error *error)
{
    char *data = NULL;
    bool ok = true;
    *size_bytes = 0;
    for (size_t capacity = 1 << 16; ok && !(data && feof(file)); capacity *= 2) {
        capacity = capacity > limit_bytes ? limit_bytes + 1 : capacity;
        char *larger = realloc(data, capacity + 1);
        if (larger) {
            data = larger;
            *size_bytes += fread(data + *size_bytes, 1, capacity - *size_bytes, file);
            data[*size_bytes] = '\0';
        }
        ok = (larger || FAIL_MEMORY(error)) &&
             (!ferror(file) || FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", path, strerror(errno))) &&
             (*size_bytes <= limit_bytes ||
              FAIL(error, ERROR_INPUT, "%s is over the limit of %s; check that it is the right file", path,
                   text_bytes((double)limit_bytes).text));
    }
    if (!ok)
        free(data);
    return ok ? data : NULL;
}

char *file_read(const char *path, size_t limit_bytes, size_t *size_bytes, struct error *error)
{
    *size_bytes = 0;
    FILE *file = file_open(path, error);
    char *data = file ? file_read_rest(file, path, limit_bytes, size_bytes, error) : NULL;
    file_close(file);
    return data;
}

bool file_fill(int descriptor, char *bytes, int64_t least, int64_t most, int64_t *got)
{
    for (ssize_t count = 1; count > 0 && *got < least; *got += count)
        if ((count = TEMP_FAILURE_RETRY(read(descriptor, bytes + *got, (size_t)(most - *got)))) < 0)
            return false;
    return true;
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

struct path path_join(const char *directory, const char *name)
{
    struct path path;
    directory = name[0] == '/' ? "" : directory;
    text_format(path.text, sizeof path.text, "%s%s%s", directory,
                directory[0] && !text_ends_with(directory, "/") ? "/" : "", name);
    return path;
}

struct path path_folder(const char *path)
{
    struct path folder;
    const char *slash = strrchr(path, '/');
    text_format(folder.text, sizeof folder.text, "%.*s", slash ? (int)(slash - path) + 1 : 0, path);
    return folder;
}
