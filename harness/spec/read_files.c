/* The files that a spec names. A kernel's own headers are written into its text, so that the compile caches
 * see every edit, and each file is registered as a source, so that the log does. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/plan/source.h"
#include "harness/spec/reading.h"

enum { SOURCE_LIMIT_BYTES = 16 << 20, FILES_MAX = 50, INCLUSIONS_MAX = 1000 };

struct inclusion {
    const char *path;
    const struct inclusion *parent;
};

struct expander {
    struct reader *reader;
    FILE *stream;
    int file_count, inclusion_count;
};

/* The name in a line `#include "name"`, or NULL. The caller frees it. */
static char *included_name(const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (!text_starts_with(line, "include"))
        return NULL;
    line += strlen("include") + strspn(line + strlen("include"), " \t");
    return *line == '"' ? strndup(line + 1, strcspn(line + 1, "\"\n")) : NULL;
}

/* Beside the file that includes it, or in a directory given with -I. */
static bool find_header(const struct spec *spec, const char *includer, const char *name, char path[PATH_MAX])
{
    const char *slash = strrchr(includer, '/');
    text_format(path, PATH_MAX, "%.*s%s", slash && name[0] != '/' ? (int)(slash - includer) + 1 : 0, includer,
                name);
    for (char *const *option = spec->options; *option && access(path, F_OK) != 0; option++)
        if (text_starts_with(*option, "-I"))
            text_format(path, PATH_MAX, "%s/%s", *option + 2, name);
    return access(path, F_OK) == 0;
}

/* The log keeps the text, and its exports are JSON. */
static bool is_utf8(const char *text, size_t size_bytes)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    bool is_valid = !utf8 || mbstowcs(NULL, text, 0) != (size_t)-1;
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return is_valid && strlen(text) == size_bytes;
}

static bool expand(struct expander *expander, const char *name, const struct inclusion *file);

static bool expand_lines(struct expander *expander, const char *name, const char *text,
                         const struct inclusion *file)
{
    bool ok = true;
    fprintf(expander->stream, "#line 1 \"%s\"\n", name);
    for (int number = 1; ok && *text; number++) {
        size_t length = strcspn(text, "\n");
        char *header = included_name(text), path[PATH_MAX];
        if (header && find_header(expander->reader->spec, file->path, header, path)) {
            ok = expand(expander, header, &(struct inclusion){path, file});
            fprintf(expander->stream, "#line %d \"%s\"", number + 1, name);
        } else if (!text_starts_with(text, "#pragma once")) {
            fwrite(text, 1, length, expander->stream);
        }
        fputc('\n', expander->stream);
        free(header);
        text += length + (text[length] == '\n');
    }
    return ok;
}

static bool expand(struct expander *expander, const char *name, const struct inclusion *file)
{
    struct error *error = expander->reader->error;
    for (const struct inclusion *outer = file->parent; outer; outer = outer->parent)
        if (file_is_same(outer->path, file->path))
            return true;
    size_t size_bytes;
    char *whole = file_read(file->path, SOURCE_LIMIT_BYTES, &size_bytes, error);
    if (!whole)
        return false;
    const char *text = text_skip_mark(whole);
    bool is_new = !text_equal(embedded_text(name), text), is_once = strstr(text, "#pragma once") != NULL;
    expander->file_count += is_new;
    bool ok = (expander->file_count <= FILES_MAX && ++expander->inclusion_count <= INCLUSIONS_MAX) ||
              FAIL(error, ERROR_INPUT,
                   "a kernel may have %d headers of its own; include others with <> and -I", FILES_MAX);
    ok = ok && (is_utf8(whole, size_bytes) ||
                FAIL(error, ERROR_INPUT, "%s is not UTF-8 text; save it as that", file->path));
    struct digest guard = digest_of(text, strlen(text));
    if (is_once)
        fprintf(expander->stream, "#ifndef ONCE_%s\n#define ONCE_%s\n", guard.text, guard.text);
    ok = ok && (!is_new || embedded_add(name, text, error)) && expand_lines(expander, name, text, file);
    if (is_once)
        fputs("#endif\n", expander->stream);
    free(whole);
    return ok;
}

static bool read_kernel_text(struct reader *reader, struct spec_kernel *kernel)
{
    size_t size_bytes;
    const char *name = kernel->file_item->valuestring;
    struct expander expander = {.reader = reader, .stream = open_memstream(&kernel->text, &size_bytes)};
    if (!expander.stream)
        return FAIL_MEMORY(reader->error);
    char *path = spec_resolve(reader->spec, name, reader->error);
    bool ok = path && expand(&expander, name, &(struct inclusion){.path = path});
    free(path);
    return ((fclose(expander.stream) == 0 || FAIL_MEMORY(reader->error)) && ok) ||
           blame(reader, kernel->file_item);
}

static bool check_data_file(struct reader *reader, struct spec_argument *argument, const struct fill *fill)
{
    struct spec *spec = reader->spec;
    struct stat status = {0};
    int64_t count = 0;
    if (fill->kind != FILL_FILE)
        return true;
    if (!fill_count_file(fill, argument->type, &count, reader->error))
        return blame(reader, argument->item);
    if (count == 0 || (argument->count && count != argument->count))
        return REJECT(reader, argument->item, "%s holds %s numbers, and %s needs %s; make them agree",
                      fill->path, text_count(count).text, argument->name,
                      argument->count ? text_count(argument->count).text : "some");
    argument->count = count;
    char identity[128];
    stat(fill->path, &status);
    text_format(identity, sizeof identity, "%s %lld %lld.%ld", spec->data_hash.text,
                (long long)status.st_size, (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    spec->data_hash = digest_of(identity, strlen(identity));
    return true;
}

/* Sources are found by their names between quotes, and JSON may have spelt those with escapes. */
static bool register_spec(const struct spec *spec, struct error *error)
{
    char names[2 * PATH_MAX] = "", quoted[PATH_MAX], *text;
    const cJSON *items[] = {spec->kernel.file_item, spec->reference.file_item};
    for (size_t i = 0; i < COUNT_OF(items) && items[i]; i++) {
        text_format(quoted, sizeof quoted, "\"%s\"", items[i]->valuestring);
        if (!strstr(spec->file.text, quoted))
            text_append(names, sizeof names, "%s\n", quoted);
    }
    if (asprintf(&text, "%s%s", spec->file.text, names) < 0)
        return FAIL_MEMORY(error);
    bool ok = embedded_add(spec->variant.file, text, error);
    free(text);
    return ok;
}

bool spec_read_files(struct spec *spec, struct error *error)
{
    struct reader reader = {spec, error};
    struct stat status;
    if (stat(spec->path, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INPUT, "the workers must read %s too; save the spec as a file", spec->path);
    if (!register_spec(spec, error) || !read_kernel_text(&reader, &spec->kernel) ||
        (spec->reference.entry && !read_kernel_text(&reader, &spec->reference)))
        return false;
    spec->sources_hash = source_hash(spec->variant.file);
    int64_t largest = 0;
    double total_bytes = 0;
    for (int i = 0; i < spec->argument_count; i++) {
        struct spec_argument *argument = &spec->arguments[i];
        if (!check_data_file(&reader, argument, &argument->fill) ||
            !check_data_file(&reader, argument, &argument->expected))
            return false;
        largest = max_i64(largest, argument->count / argument->type.lanes);
        total_bytes += (double)argument->count * argument->type.size_bytes * (argument->is_checked ? 3 : 1);
        if (total_bytes > (double)host_memory_bytes())
            return REJECT(&reader, argument->item,
                          "the arguments need over %s of host memory; use smaller sizes",
                          text_bytes((double)host_memory_bytes()).text);
    }
    if (spec->problem_rank == 0)
        values_set(&spec->shape, "elements", largest);
    return true;
}
