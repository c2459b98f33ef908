#include "harness/device/c_compiler.h"

#include <fenv.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/device/built_library.h"
#include "harness/device/compile_cache.h"

enum { WORDS_MAX = 28 };

struct command_line {
    char text[1024];
    char *words[WORDS_MAX + 1];
};

static void start_command(struct command_line *line, const char *options)
{
    const char *compiler = getenv("CC");
    *line = (struct command_line){0};
    text_format(line->text, sizeof line->text, "%s %s", compiler && *compiler ? compiler : "cc", options);
    char *rest = NULL;
    for (int i = 0; i < WORDS_MAX; i++)
        line->words[i] = strtok_r(i ? NULL : line->text, " ", &rest);
}

const char *c_compiler_name(void)
{
    static char name[160];
    if (name[0])
        return name;
    struct command_line line;
    struct error ignored;
    int status;
    start_command(&line, "--version");
    char *output = process_output(line.words, &status, &ignored);
    if (output && status == 0)
        text_format(name, sizeof name, "%.*s", (int)strcspn(output, "\n"), output);
    free(output);
    return name;
}

host_function *c_compile(const struct device_info *host, const struct build *build, struct error *error)
{
    struct command_line line;
    start_command(&line, C_COMPILER_FLAGS " -fPIC -shared -Wl,-Bsymbolic -Wl,--no-undefined "
                                          "-Werror=implicit-function-declaration -Werror=int-conversion");
    if (!c_compiler_name()[0]) {
        FAIL(error, ERROR_SYSTEM, "the C compiler %s does not run; install one, or name it in $CC",
             line.words[0]);
        return NULL;
    }
    const char *options[COMMAND_WORDS_MAX] = {0};
    int count = 0;
    for (const char *const *option = build->options; option && *option; option++)
        options[count++] = *option;
    options[count] = "-lm";
    /* -march=native makes the processor count too. */
    struct device_info identity = *host;
    text_copy(identity.compiler, sizeof identity.compiler, c_compiler_name());
    text_format(identity.flags, sizeof identity.flags, "%s %s", host->name, getenv("CC") ? getenv("CC") : "");
    struct library_recipe recipe = {compile_cache_build_key(&identity, build), "function.c", build->source,
                                    (const char *const *)line.words, options};
    /* With -ffast-math, merely loading a library can make this process flush small numbers to zero. */
    fenv_t environment;
    host_function *function = NULL;
    fegetenv(&environment);
    built_library_load(&recipe, (struct library_symbol){build->entry, &function}, error);
    fesetenv(&environment);
    return function;
}

void c_call(host_function *function, const struct argument *arguments, int argument_count)
{
    void *pointers[LAUNCH_ARGUMENTS_MAX];
    for (int i = 0; i < argument_count; i++)
        pointers[i] = arguments[i].buffer ? arguments[i].buffer->inner : (void *)arguments[i].value;
    int threads = omp_get_max_threads();
    function(pointers);
    omp_set_num_threads(threads);
}
