/* What a compiler is given for a launch at one point: the text and the options. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

/* Kernel Tuner's convention: loop_unroll_factor... is for `#pragma unroll`, and 0 leaves that to the
 * compiler. */
static bool is_unroll_factor(const char *name)
{
    return strstr(name, "loop_unroll_factor") != NULL;
}

static void drop_pragmas(char *text, const char *name)
{
    char pragma[VALUE_NAME_BYTES + 16];
    text_format(pragma, sizeof pragma, "#pragma unroll %s", name);
    size_t length = strlen(pragma);
    for (char *at = strstr(text, pragma); at; at = strstr(at + length, pragma))
        if (strchr(" \t\r\n", at[length]))
            memset(at, ' ', length);
}

/* The call is compiled with the function, so the compiler counts its arguments and converts the scalars. */
static void write_caller(FILE *stream, const struct spec *spec, const struct spec_launch *launch,
                         bool is_checker)
{
    int count = 0;
    fprintf(stream, "\n#line 1 \"the spec's Arguments\"\nvoid " HOST_ENTRY "(void **harness_arguments) { %s(",
            launch->entry);
    for (int i = 0; i < launch->argument_count; i++) {
        const struct spec_argument *argument = &spec->arguments[launch->arguments[i]];
        if (argument->memory == MEMORY_LOCAL)
            continue;
        fputs(count ? ", " : "", stream);
        if (argument->memory == MEMORY_SCALAR)
            fprintf(stream, "*(%s *)", element_c_name(argument->type).text);
        fprintf(stream, "harness_arguments[%d]", count++);
    }
    if (is_checker)
        fprintf(stream, "%sharness_arguments[%d]", count ? ", " : "", count);
    fputs("); }\n", stream);
}

char *assemble_source(const struct scope *scope, const struct spec_program *program,
                      const struct spec_launch *launch, struct error *error)
{
    const struct spec *spec = scope->spec;
    const struct space *space = &spec->space;
    bool is_checker = program == &spec->checker;
    char *text = NULL;
    size_t size_bytes;
    FILE *stream = open_memstream(&text, &size_bytes);
    if (stream) {
        fputs("#define kernel_tuner 1\n", stream);
        if (spec->headers_hash.text[0]) /* so that compile caches see edits to them */
            fprintf(stream, "/* headers %s */\n", spec->headers_hash.text);
        for (int p = 0; p < space->parameter_count; p++) {
            const char *name = space->parameters[p].name;
            bool is_constant = is_unroll_factor(name) && program->backend == BACKEND_CUDA;
            if (!is_checker || strstr(launch->text, name)) /* one build of a checker serves many points */
                fprintf(stream, is_constant ? "constexpr int %s = %s;\n" : "#define %s %s\n", name,
                        datum_spell(scope->values[p]).text);
        }
        fputs(launch->text, stream);
        if (program->backend == BACKEND_CPU)
            write_caller(stream, spec, launch, is_checker);
    }
    if (!stream || fclose(stream) != 0) {
        free(text);
        FAIL_MEMORY(error);
        return NULL;
    }
    for (int p = 0; p < space->parameter_count; p++)
        if (is_unroll_factor(space->parameters[p].name) && !datum_is_true(scope->values[p]))
            drop_pragmas(text, space->parameters[p].name);
    return text;
}

/* Writes each {NAME} of a parameter as its value. True if there was one. */
static bool substitute(const struct scope *scope, const char *option, char *text, size_t size)
{
    bool has_any = false;
    for (text[0] = '\0'; *option; option++) {
        char name[VALUE_NAME_BYTES];
        size_t length = strcspn(option, "}");
        text_format(name, sizeof name, "%.*s", (int)length, option);
        int p = *option == '{' && option[length] ? space_parameter_named(&scope->spec->space, name + 1) : -1;
        if (p < 0) {
            text_append(text, size, "%c", *option);
            continue;
        }
        text_append(text, size, "%s", datum_spell(scope->values[p]).text);
        option += length;
        has_any = true;
    }
    return has_any;
}

/* A parameter's value may be several options, or none. */
bool assemble_options(const struct scope *scope, const struct spec_program *program, struct option_list *list,
                      struct error *error)
{
    size_t count = 0;
    char *next = list->text, *end = next + sizeof list->text;
    for (char *const *option = program->options; *option; option++) {
        bool is_split =
            substitute(scope, *option, next, (size_t)(end - next)) && !text_starts_with(*option, "-D");
        char *rest = next;
        next += strlen(next) + 1;
        for (char *word; count < SPEC_OPTIONS_MAX && (word = strsep(&rest, is_split ? " " : ""));)
            if (*word)
                list->items[count++] = word;
        if (next == end || rest)
            return FAIL(error, ERROR_INPUT, "there may be %d compiler options, of %zu bytes in all",
                        SPEC_OPTIONS_MAX, sizeof list->text);
    }
    return true;
}
