#include "harness/print/gnuplot.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/embedded.h"
#include "harness/base/files.h"
#include "harness/base/output.h"
#include "harness/base/process.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"

bool figure_open(struct figure *figure, struct error *error)
{
    *figure = (struct figure){0};
    figure->stream = open_memstream(&figure->text, &figure->size_bytes);
    return figure->stream || FAIL_MEMORY(error);
}

void figure_close(struct figure *figure)
{
    if (figure->stream)
        fclose(figure->stream);
    free(figure->text);
    *figure = (struct figure){0};
}

/* Every byte but the plainest is an octal escape, so no quote, backquote or macro sign is in the script. */
void figure_set_text(struct figure *figure, const char *variable, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_flatten(text);
    fprintf(figure->stream, "%s = \"", variable);
    for (const char *at = text; *at; at++)
        fprintf(figure->stream, (*at >= 'a' && *at <= 'z') || *at == ' ' ? "%c" : "\\%03o",
                (unsigned char)*at);
    fputs("\"\n", figure->stream);
}

void figure_set_number(struct figure *figure, const char *variable, double value)
{
    fprintf(figure->stream, "%s =", variable);
    figure_number(figure, value);
    figure_end_row(figure);
}

void figure_begin_data(struct figure *figure, const char *name)
{
    fprintf(figure->stream, "$%s << END_OF_DATA\n", name);
}

/* Data is never evaluated. It has no escape for its own quote, so that becomes an apostrophe. */
void figure_label(struct figure *figure, const char *text)
{
    fputs(" \"", figure->stream);
    for (; *text; text++)
        fputc(*text == '"'                 ? '\''
              : *text == '\\'              ? '/'
              : (unsigned char)*text < ' ' ? ' '
                                           : *text,
              figure->stream);
    fputc('"', figure->stream);
}

void figure_number(struct figure *figure, double value)
{
    if (isfinite(value))
        fprintf(figure->stream, " %.9e", value);
    else
        fputs(" NaN", figure->stream);
}

void figure_end_row(struct figure *figure)
{
    fputc('\n', figure->stream);
}

void figure_end_data(struct figure *figure)
{
    fputs("END_OF_DATA\n", figure->stream);
}

/* Ours, in a UTF-8 locale: the scripts are UTF-8, and in the C locale gnuplot warns about that. */
static char **make_environment(struct error *error)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **environment = allocate(count + 2, sizeof *environment, error), **next = environment;
    if (!environment)
        return NULL;
    *next++ = "LC_ALL=C.UTF-8";
    for (size_t i = 0; i < count; i++)
        if (!text_starts_with(environ[i], "LC_ALL="))
            *next++ = environ[i];
    *next = NULL;
    return environment;
}

static bool run_gnuplot(FILE *commands, FILE *picture, struct error *error)
{
    if (fflush(commands) != 0 || ferror(commands))
        return FAIL(error, ERROR_SYSTEM, "cannot write a temporary file: %s", strerror(errno));
    char **environment = make_environment(error);
    if (!environment)
        return false;
    pid_t pid = process_start(
        &(struct child){.arguments = (char *[]){"gnuplot", "-d", "/dev/stdin", NULL},
                        .descriptors = {fileno(commands), fileno(picture), INHERITED, INHERITED},
                        .environment = environment},
        error);
    free(environment);
    if (!pid)
        return FAIL(error, ERROR_SYSTEM, "%s; install it (Debian: gnuplot-nox)", error->message);
    return process_wait(pid) == 0 ||
           FAIL(error, ERROR_SYSTEM, "gnuplot failed; version 5.4 or later is needed");
}

bool figure_check_path(const char *path, struct error *error)
{
    if (path && !text_ends_with(path, ".svg") && !text_ends_with(path, ".png"))
        return FAIL(error, ERROR_INPUT, "--plot is \"%s\"; give a name that ends in .svg or .png", path);
    return !path || ranks_self().rank > 0 || output_check(path, error);
}

static FILE *open_temporary(struct error *error)
{
    FILE *file = tmpfile();
    if (!file)
        FAIL(error, ERROR_SYSTEM, "cannot make a temporary file: %s", strerror(errno));
    return file;
}

static bool write_commands(struct figure *figure, const char *script, bool is_svg, FILE *commands,
                           struct error *error)
{
    char script_path[128];
    text_format(script_path, sizeof script_path, "plots/%s.gp", script);
    if (fflush(figure->stream) != 0)
        return FAIL_MEMORY(error);
    fprintf(commands, "is_svg = %d\n%s%s%s", is_svg, figure->text, embedded_text("plots/style.gp"),
            embedded_text(script_path));
    return true;
}

bool figure_draw(struct figure *figure, const char *script, const char *path, struct error *error)
{
    FILE *commands = open_temporary(error);
    struct output output = {0};
    bool ok = commands && write_commands(figure, script, text_ends_with(path, ".svg"), commands, error) &&
              output_open(&output, path, error) && run_gnuplot(commands, output.file, error) &&
              output_commit(&output, error);
    output_discard(&output);
    file_close(commands);
    return ok;
}

bool figure_queue(struct figure *figure, const char *script, FILE **queue, struct error *error)
{
    *queue = *queue ? *queue : open_temporary(error);
    if (!*queue || !write_commands(figure, script, true, *queue, error))
        return false;
    fputs("unset output\nset print '-'\nprint \"\\014\"\nreset session\n", *queue);
    return true;
}

char *figures_draw(FILE *queue, struct error *error)
{
    FILE *pictures = open_temporary(error);
    size_t size_bytes;
    char *text = pictures && run_gnuplot(queue, pictures, error) && fseek(pictures, 0, SEEK_SET) == 0
                     ? file_read_rest(pictures, "gnuplot's output", INT_MAX, &size_bytes, error)
                     : NULL;
    file_close(pictures);
    return text;
}
