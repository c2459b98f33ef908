#include "harness/plan/source.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

/* True if the file is new to the list. */
static bool add_file(struct source_list *list, const struct embedded_file *file)
{
    for (int i = 0; i < list->count; i++)
        if (list->files[i] == file)
            return false;
    assert(list->count < SOURCES_MAX);
    list->files[list->count++] = file;
    return true;
}

static const struct embedded_file *quoted_file(const char *after_quote)
{
    return embedded_find(after_quote, strcspn(after_quote, "\"\n"));
}

static void expand(FILE *stream, const struct embedded_file *file, struct source_list *seen)
{
    static const char include[] = "#include \"";
    if (!add_file(seen, file))
        return;
    fprintf(stream, "#line 1 \"%s\"\n", file->path);
    int line_number = 1;
    for (const char *line = file->text; *line; line_number++) {
        size_t length = strcspn(line, "\n");
        const struct embedded_file *included =
            text_starts_with(line, include) ? quoted_file(line + strlen(include)) : NULL;
        if (included) {
            expand(stream, included, seen);
            fprintf(stream, "#line %d \"%s\"", line_number + 1, file->path);
        } else if (!text_starts_with(line, "#pragma once")) {
            fwrite(line, 1, length, stream);
        }
        fputc('\n', stream);
        line += length + (line[length] == '\n');
    }
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static bool mentions(const struct source_list *list, const char *word)
{
    for (int i = 0; i < list->count; i++) {
        const char *text = list->files[i]->text;
        for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
            if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
                return true;
    }
    return false;
}

static void define_constants(FILE *stream, const struct source_list *files, const struct values *constants)
{
    for (int i = 0; i < constants->count; i++) {
        char macro[VALUE_NAME_BYTES];
        text_copy(macro, sizeof macro, constants->items[i].name);
        for (char *at = macro; *at; at++)
            *at = (char)toupper((unsigned char)*at);
        if (mentions(files, macro))
            fprintf(stream, "#define %s %" PRId64 "\n", macro, constants->items[i].number);
    }
}

char *source_assemble(const char *path, const struct values *constants, struct error *error)
{
    struct source_list files = source_closure(path), seen = {0};
    if (files.count == 0) {
        FAIL(error, ERROR_INPUT, "there is no kernel file %s in this build", path);
        return NULL;
    }
    char *text = NULL;
    size_t size_bytes;
    FILE *stream = open_memstream(&text, &size_bytes);
    if (stream) {
        define_constants(stream, &files, constants);
        expand(stream, files.files[0], &seen);
        if (fclose(stream) == 0)
            return text;
    }
    free(text);
    FAIL_MEMORY(error);
    return NULL;
}

static void gather(struct source_list *list, const struct embedded_file *file)
{
    if (!file || !add_file(list, file))
        return;
    for (const char *quote = strchr(file->text, '"'); quote; quote = strchr(quote + 1, '"'))
        gather(list, quoted_file(quote + 1));
    if (text_ends_with(file->path, ".h")) {
        char twin[256];
        text_format(twin, sizeof twin, "%.*sc", (int)strlen(file->path) - 1, file->path);
        gather(list, embedded_find(twin, strlen(twin)));
    }
}

struct source_list source_closure(const char *path)
{
    struct source_list list = {0};
    gather(&list, embedded_find(path, strlen(path)));
    return list;
}

struct digest source_hash(const char *path)
{
    struct source_list list = source_closure(path);
    struct digest each[SOURCES_MAX] = {0};
    for (int i = 0; i < list.count; i++)
        each[i] = digest_of(list.files[i]->text, strlen(list.files[i]->text));
    return digest_of(each, (size_t)list.count * sizeof each[0]);
}

struct digest variant_hash(const struct variant *variant)
{
    struct digest hash = variant->source_hash ? (struct digest){{0}} : source_hash(variant->file);
    if (variant->source_hash)
        text_copy(hash.text, sizeof hash.text, variant->source_hash);
    return hash;
}
