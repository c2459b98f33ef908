#include "harness/apps/dsp/files.h"

#include "harness/base/files.h"

_Static_assert((int)SIGNAL_REAL == TYPE_FLOAT && (int)SIGNAL_COMPLEX == TYPE_COMPLEX &&
                   (int)SIGNAL_INTEGER == TYPE_INT,
               "a reader's types are the chain's");

bool files_open(struct files *files, int input_count, int output_count, struct error *error)
{
    if (files->input_count != input_count || files->output_count != output_count)
        return FAIL(
            error, ERROR_INPUT,
            "it has %d in and %d out, and is given %d and %d; list the files with --in A,B and --out C,D",
            input_count, output_count, files->input_count, files->output_count);
    for (int i = 0, standard_count = 0; i < input_count; i++)
        if ((standard_count += text_equal(files->inputs[i].path, "-")) > 1)
            return FAIL(error, ERROR_INPUT, "standard input is given twice; use a named pipe for one");
    bool ok = true;
    for (int i = 0; ok && i < input_count; i++)
        ok = signal_open(&files->inputs[i], error);
    for (int i = 0; ok && i < output_count; i++)
        ok = output_open(&files->outputs[i], files->output_paths[i], error);
    for (int i = 0; ok && i < input_count; i++)
        ok = signal_identify(&files->inputs[i], error);
    return ok;
}

bool files_are_real(const struct files *files)
{
    for (const struct signal_reader *input = files->inputs; input < files->inputs + files->input_count;
         input++)
        if (signal_is_complex(input) || signal_is_bare(input))
            return false;
    return files->input_count > 0;
}

/* An output is raw. Under the name of another format it would be misread later. */
static bool check_name(const char *path, enum sample_type type, struct error *error)
{
    struct declared declared = declared_by(path, "", 0);
    struct signal_format format;
    bool is_wrong =
        declared.kind == DECLARED_SOUND || text_is_among(file_ending(path), "npy sigmf sigmf-meta");
    if (declared.kind == DECLARED_RAW && signal_format_parse(declared.type, &format))
        is_wrong = format.bytes != min_i64(4, sample_bytes(type)) ||
                   (format.kind == 'f') != (type == TYPE_FLOAT || type == TYPE_COMPLEX);
    return !is_wrong ||
           FAIL(error, ERROR_INPUT,
                "%s would hold raw %s samples, which its ending denies; name it .%s, and convert that", path,
                sample_type_name(type),
                type == TYPE_COMPLEX ? "cf32"
                : type == TYPE_FLOAT ? "f32"
                : type == TYPE_INT   ? "i32"
                                     : "u8");
}

bool files_fit(struct files *files, const struct chain *chain, struct error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < files->input_count; i++)
        ok = signal_give(&files->inputs[i], (enum signal_type)chain->wires[chain->inputs[i]].type, error);
    for (int i = 0; ok && i < files->output_count; i++)
        ok = check_name(files->output_paths[i], chain->wires[chain->outputs[i]].type, error);
    return ok;
}

bool files_commit(struct files *files, struct error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < files->output_count; i++)
        ok = output_sync(&files->outputs[i], error);
    for (int i = 0; ok && i < files->output_count; i++)
        ok = output_commit(&files->outputs[i], error);
    return ok;
}

void files_close(struct files *files)
{
    for (int i = 0; i < CHAIN_PORTS_MAX; i++) {
        signal_close(&files->inputs[i]);
        output_discard(&files->outputs[i]);
    }
}
