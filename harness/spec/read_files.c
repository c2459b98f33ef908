/* The files that a spec names. Headers included with quotes are written into the kernel's text. Those
 * included with <> are left to the compiler, but the ones in a directory given with -I are hashed too. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/plan/source.h"
#include "harness/spec/reading.h"

enum { SOURCE_LIMIT_BYTES = 16 << 20, FILES_MAX = 100, INCLUSIONS_MAX = 1000, LOGGED_HEADERS_MAX = 100 };

struct inclusion {
    const char *path;
    const struct inclusion *parent;
};

struct expander {
    struct spec *spec;
    struct error *error;
    cJSON *headers; /* as spec->sources, of those that are left to the compiler */

    /* For the launch in hand. */
    const struct spec_program *program;
    FILE *stream;
    int inclusion_count;
};

static const char *relative_path(const struct spec *spec, const char *path)
{
    size_t length = (size_t)(spec->variant.file - spec->path);
    return strncmp(path, spec->path, length) == 0 ? path + length : path;
}

/* The name in a line `#include "name"` or `#include <name>`, with its opening mark; or NULL. */
static const char *included_name(const char *line, char name[PATH_MAX])
{
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (!text_starts_with(line, "include"))
        return NULL;
    line += strlen("include") + strspn(line + strlen("include"), " \t");
    if (*line != '"' && *line != '<')
        return NULL;
    text_format(name, PATH_MAX, "%.*s", 1 + (int)strcspn(line + 1, "\">\n"), line);
    return name;
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* If it is quoted, beside the file that includes it; or else in a directory given with -I. */
static bool find_header(const struct spec_program *program, const char *includer, const char *name,
                        char path[PATH_MAX])
{
    const char *slash = strrchr(includer, '/');
    path[0] = '\0';
    if (name[0] == '"')
        text_format(path, PATH_MAX, "%.*s%s", slash && name[1] != '/' ? (int)(slash - includer) + 1 : 0,
                    includer, name + 1);
    for (char *const *option = program->options; *option && !is_file(path); option++)
        if (text_starts_with(*option, "-I"))
            text_format(path, PATH_MAX, "%s%s%s", *option + 2,
                        text_ends_with(*option, "/") ? ""
                        : (*option)[2]               ? "/"
                                                     : "./",
                        name + 1);
    return is_file(path);
}

/* The log keeps the text, and its exports are JSON. */
static bool is_utf8(const char *text)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    bool is_valid = !utf8 || mbstowcs(NULL, text, 0) != (size_t)-1;
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return is_valid;
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

/* Adds a header, and those that it includes. Each counts once, by whatever path it is reached. */
static bool gather_header(struct expander *expander, const char *path)
{
    const char *key = relative_path(expander->spec, path);
    if (json_member(expander->headers, key))
        return true;
    size_t size_bytes;
    char *text = file_read(path, SOURCE_LIMIT_BYTES, &size_bytes, expander->error), name[PATH_MAX],
         found[PATH_MAX];
    bool ok = text != NULL, is_new = true;
    for (const cJSON *known = expander->headers->child; ok && known; known = known->next)
        is_new &= !text_equal(known->valuestring, text) ||
                  !file_is_same(path, spec_resolve(expander->spec, known->string, found));
    if (ok && is_new)
        cJSON_AddStringToObject(expander->headers, key, text);
    for (const char *line = ok && is_new ? text_skip_mark(text) : ""; ok && *line; line = next_line(line))
        ok = !included_name(line, name) || !find_header(expander->program, path, name, found) ||
             gather_header(expander, found);
    free(text);
    return ok;
}

/* CLBlast's .opencl files are raw strings of C++, each between a line R"( and a line )". */
static bool is_raw_string_mark(const char *name, const char *line)
{
    size_t length = strcspn(line, "\r\n");
    return text_ends_with(name, ".opencl") && ((length == 3 && text_starts_with(line, "R\"(")) ||
                                               (length == 2 && text_starts_with(line, ")\"")));
}

static bool expand(struct expander *expander, const char *name, const struct inclusion *file);

static bool expand_lines(struct expander *expander, const char *name, const char *text,
                         const struct inclusion *file)
{
    bool ok = true;
    fprintf(expander->stream, "#line 1 \"%s\"\n", name);
    for (int number = 1; ok && *text; number++, text = next_line(text)) {
        char header[PATH_MAX], path[PATH_MAX];
        bool is_found =
            included_name(text, header) && find_header(expander->program, file->path, header, path);
        if (is_found && header[0] == '"') {
            ok = expand(expander, header + 1, &(struct inclusion){path, file});
            fprintf(expander->stream, "#line %d \"%s\"", number + 1, name);
        } else if (!text_starts_with(text, "#pragma once") && !is_raw_string_mark(name, text)) {
            ok = !is_found || gather_header(expander, path);
            fwrite(text, 1, strcspn(text, "\n"), expander->stream);
        }
        fputc('\n', expander->stream);
    }
    return ok;
}

static bool expand(struct expander *expander, const char *name, const struct inclusion *file)
{
    struct error *error = expander->error;
    cJSON *sources = expander->spec->sources;
    for (const struct inclusion *outer = file->parent; outer; outer = outer->parent)
        if (file_is_same(outer->path, file->path))
            return true;
    size_t size_bytes;
    char *whole = file_read(file->path, SOURCE_LIMIT_BYTES, &size_bytes, error);
    if (!whole)
        return false;
    const char *text = text_skip_mark(whole), *known = embedded_text(name);
    bool is_once = strstr(text, "#pragma once") != NULL;
    json_set(sources, relative_path(expander->spec, file->path), cJSON_CreateString(text));
    bool ok = (cJSON_GetArraySize(sources) <= FILES_MAX && ++expander->inclusion_count <= INCLUSIONS_MAX) ||
              FAIL(error, ERROR_INPUT, "a spec may have %d files of its own; include others with <> and -I",
                   FILES_MAX);
    ok = ok && ((is_utf8(whole) && strlen(whole) == size_bytes) ||
                FAIL(error, ERROR_INPUT, "%s is not UTF-8 text; save it as that", file->path));
    struct digest guard = digest_of(text, strlen(text));
    if (is_once)
        fprintf(expander->stream, "#ifndef ONCE_%s\n#define ONCE_%s\n", guard.text, guard.text);
    ok = ok && ((known && text_equal(known, text)) || embedded_add(name, text, error)) &&
         expand_lines(expander, name, text, file);
    if (is_once)
        fputs("#endif\n", expander->stream);
    free(whole);
    return ok;
}

static const cJSON *first_file(const struct spec_launch *launch)
{
    return launch->files->child ? launch->files->child : launch->files;
}

static const cJSON *next_file(const struct spec_launch *launch, const cJSON *file)
{
    return file == launch->files ? NULL : file->next;
}

static bool read_text(struct expander *expander, struct spec_launch *launch)
{
    size_t size_bytes;
    char path[PATH_MAX];
    expander->inclusion_count = 0;
    expander->stream = open_memstream(&launch->text, &size_bytes);
    if (!expander->stream)
        return FAIL_MEMORY(expander->error);
    bool ok = true;
    for (const cJSON *file = first_file(launch); ok && file; file = next_file(launch, file))
        ok = expand(expander, file->valuestring,
                    &(struct inclusion){.path = spec_resolve(expander->spec, file->valuestring, path)}) ||
             json_file_blame(&expander->spec->file, file, expander->error);
    return (fclose(expander->stream) == 0 || FAIL_MEMORY(expander->error)) && ok;
}

/* Sources are found by their names between quotes, and JSON may have spelt those with escapes. */
static bool register_spec(const struct spec *spec, struct error *error)
{
    char names[2 * PATH_MAX] = "", quoted[PATH_MAX], *text;
    const cJSON *items[] = {spec->tuned.launches->files, spec->reference.launches->files};
    for (size_t i = 0; i < COUNT_OF(items) && cJSON_IsString(items[i]); i++) {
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

static void absorb(struct digest *hash, const char *text)
{
    struct digest both[] = {*hash, digest_of(text, strlen(text))};
    *hash = digest_of(both, sizeof both);
}

/* The hash is a built-in variant's, of the files that name one another; any others are added to it. */
static void hash_sources(struct spec *spec, const cJSON *headers)
{
    struct source_list named = source_closure(spec->variant.file);
    spec->sources_hash = source_hash(spec->variant.file);
    for (const cJSON *file = spec->sources->child->next; file; file = file->next) {
        int i = 0;
        while (i < named.count && !text_equal(named.files[i]->text, file->valuestring))
            i++;
        if (i == named.count)
            absorb(&spec->sources_hash, file->valuestring);
    }
    bool are_logged = cJSON_GetArraySize(headers) <= LOGGED_HEADERS_MAX;
    for (const cJSON *header = headers->child; header; header = header->next) {
        absorb(&spec->headers_hash, header->valuestring);
        absorb(&spec->sources_hash, header->valuestring);
        if (are_logged && is_utf8(header->valuestring))
            json_set(spec->sources, header->string, cJSON_CreateString(header->valuestring));
    }
}

/* Its files are embedded only while they are hashed, so that no spec sees another's. */
static bool read_sources(struct spec *spec, struct error *error)
{
    struct spec_program *programs[] = {&spec->tuned, &spec->reference, &spec->checker};
    struct expander expander = {.spec = spec, .error = error, .headers = cJSON_CreateObject()};
    const struct embedded_file *before = embedded_latest();
    bool ok =
        ((expander.headers && cJSON_AddStringToObject(spec->sources, spec->variant.file, spec->file.text)) ||
         FAIL_MEMORY(error)) &&
        register_spec(spec, error);
    for (size_t p = 0; p < COUNT_OF(programs); p++) {
        expander.program = programs[p];
        for (int l = 0; ok && l < programs[p]->launch_count; l++)
            ok = read_text(&expander, &programs[p]->launches[l]);
    }
    if (ok)
        hash_sources(spec, expander.headers);
    embedded_forget_since(before);
    cJSON_Delete(expander.headers);
    return ok;
}

static bool measure_data_file(struct spec *spec, const struct spec_argument *argument, struct fill *fill,
                              struct error *error)
{
    struct stat status = {0};
    char identity[64], chained[128];
    if (fill->kind != FILL_FILE)
        return true;
    if (!fill_count_file(fill, argument->type, error))
        return json_file_blame(&spec->file, argument->item, error);
    stat(fill->path, &status);
    text_format(identity, sizeof identity, "%lld %lld.%ld", (long long)status.st_size,
                (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    json_set(spec->data_files, relative_path(spec, fill->path), cJSON_CreateString(identity));
    text_format(chained, sizeof chained, "%s %s", spec->data_hash.text, identity);
    spec->data_hash = digest_of(chained, strlen(chained));
    return true;
}

/* A spec with no problem size of its own goes by its longest array. */
static bool complete_shape(struct spec *spec, struct error *error)
{
    struct scope scope;
    int64_t counts[LAUNCH_ARGUMENTS_MAX], largest = 0;
    if (!scope_open(&scope, spec, &spec->shape, error) || !scope_counts(&scope, counts, error))
        return false;
    for (int i = 0; i < spec->argument_count; i++)
        largest = max_i64(largest, counts[i] / spec->arguments[i].type.lanes);
    if (spec->shape.count == 0)
        values_set(&spec->shape, "elements", largest);
    return true;
}

bool spec_read_files(struct spec *spec, struct error *error)
{
    if (!is_file(spec->path))
        return FAIL(error, ERROR_INPUT, "the workers must read %s too; save the spec as a file", spec->path);
    spec->variant.sources = spec->sources = cJSON_CreateObject();
    spec->variant.source_hash = spec->sources_hash.text;
    spec->data_files = cJSON_CreateObject();
    bool ok = read_sources(spec, error);
    for (struct spec_argument *argument = spec->arguments;
         ok && argument < spec->arguments + spec->argument_count; argument++)
        ok = measure_data_file(spec, argument, &argument->fill, error) &&
             measure_data_file(spec, argument, &argument->expected, error);
    return ok && complete_shape(spec, error);
}
