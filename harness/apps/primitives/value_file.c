#include "harness/apps/primitives/value_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/declared.h"
#include "harness/base/npy.h"
#include "harness/base/text.h"
#include "harness/plan/job.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the files are read as they lie");

enum { VALUE_BYTES = 4, PIECE_VALUES = 1 << 15 };
static const struct value_type TYPES[] = {
    {"int32", "<i4", 'i'}, {"uint32", "<u4", 'u'}, {"float32", "<f4", 'f'}};

static bool set_type(struct value_file *source, const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (text_equal(name, TYPES[i].name) && (source->is_for_sorting || TYPES[i].kind != 'f'))
            source->type = &TYPES[i];
    if (source->wanted_type && !text_equal(name, source->wanted_type))
        return FAIL(error, ERROR_INPUT, "its %s says %s, and --type says %s; leave that out%s",
                    source->is_npy ? "header" : "ending", name, source->wanted_type,
                    source->is_npy ? "" : ", or rename the file");
    return source->type ||
           FAIL(error, ERROR_INPUT, "its values are %s; convert them to %s, as NumPy's astype does", name,
                source->is_for_sorting ? "int32, uint32 or float32" : "int32 or uint32");
}

/* NumPy works on the last axis of several, so only an array that is a row or a column has one meaning. */
static bool read_header(struct value_file *source, const char *head, size_t head_bytes, int64_t size_bytes,
                        size_t *header_bytes, struct error *error)
{
    struct npy npy;
    source->is_npy = true;
    if (!npy_parse(&npy, head, head_bytes, size_bytes, error) ||
        !set_type(source, npy_type_name(&npy).text, error))
        return false;
    int long_axes = 0;
    for (int axis = 0; axis < npy.rank; axis++)
        long_axes += npy.shape[axis] != 1;
    source->is_big_endian = npy.is_big_endian;
    *header_bytes = npy.header_bytes;
    return long_axes <= 1 ||
           FAIL(error, ERROR_INPUT, "it has %d axes; save one row, or the array's ravel()", npy.rank);
}

static bool identify(struct value_file *source, const char *head, size_t head_bytes, int64_t size_bytes,
                     size_t *header_bytes, struct error *error)
{
    struct declared declared = declared_by(source->path, head, head_bytes);
    if (declared.kind == DECLARED_NPY)
        return read_header(source, head, head_bytes, size_bytes, header_bytes, error);
    if (declared.kind != DECLARED_NOTHING && declared.kind != DECLARED_RAW)
        return declared_refuse(declared, "save its values with numpy.save, or raw", error);
    if (head_bytes > 0 && strspn(head, "0123456789+-.,; \t\r\n") >= head_bytes && strpbrk(head, ", \n"))
        fprintf(stderr, "warning: %s looks like numbers in text, but is read as raw values\n",
                text_shown(source->path).text);
    return set_type(source,
                    declared.type         ? declared.type
                    : source->wanted_type ? source->wanted_type
                                          : TYPES[0].name,
                    error);
}

/* A pipe becomes a stream on memory, so that both are read alike. */
static bool measure(struct value_file *source, int64_t limit_bytes, int64_t *size_bytes, struct error *error)
{
    struct stat status;
    size_t held_bytes;
    if (fstat(fileno(source->file), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
        *size_bytes = max_i64(status.st_size - ftello(source->file), 0);
        return *size_bytes <= limit_bytes ||
               FAIL(error, ERROR_INPUT, "%s is too large: host memory has room to work on %s; split it",
                    source->path, text_bytes((double)limit_bytes).text);
    }
    source->held = file_read_rest(source->file, source->path, (size_t)limit_bytes, &held_bytes, error);
    *size_bytes = (int64_t)held_bytes;
    file_close(source->file);
    source->file = source->held ? fmemopen(source->held, held_bytes + 1, "rb") : NULL;
    return source->held && (source->file || FAIL_MEMORY(error));
}

static bool fail_reading(const struct value_file *source, struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", source->path,
                ferror(source->file) ? strerror(errno) : "it became shorter; run again when it is complete");
}

bool value_file_open(struct value_file *source, int64_t limit_bytes, struct error *error)
{
    char head[NPY_HEADER_MAX_BYTES] = "";
    int64_t size_bytes;
    source->file = file_open(source->path, error);
    if (!source->file || !measure(source, limit_bytes, &size_bytes, error))
        return false;
    size_t head_bytes = (size_t)min_i64(size_bytes, sizeof head - 1), header_bytes = 0;
    if (fread(head, 1, head_bytes, source->file) != head_bytes)
        return fail_reading(source, error);
    if (!identify(source, head, head_bytes, size_bytes, &header_bytes, error)) {
        error_prefix(error, "%s", source->path);
        return false;
    }
    source->length = (size_bytes - (int64_t)header_bytes) / VALUE_BYTES;
    if ((size_bytes - (int64_t)header_bytes) % VALUE_BYTES != 0)
        return FAIL(error, ERROR_INPUT,
                    "%s has %s bytes, which is not a multiple of 4; give .npy, or raw little-endian %s",
                    source->path, text_count(size_bytes).text, source->type->name);
    return fseeko(source->file, (off_t)header_bytes - (off_t)head_bytes, SEEK_CUR) == 0 ||
           fail_reading(source, error);
}

/* The sort's kernels order int32, so other types become keys in that order as they are read, and turn back as
 * they are written. A negative float has its magnitude reversed, and the NaNs with a sign then wrap round to
 * the top: NumPy too puts every NaN last. */
static const uint32_t SIGN = 1u << 31, SIGNED_NANS = (1u << 23) - 1;

static uint32_t reverse_if_negative(uint32_t bits)
{
    return bits ^ (0 - (bits >> 31)) >> 1;
}

static void convert(const struct value_file *source, uint32_t *values, size_t count, bool is_to_keys)
{
    if (is_to_keys && source->is_big_endian)
        for (size_t i = 0; i < count; i++)
            values[i] = __builtin_bswap32(values[i]);
    if (!source->is_for_sorting || source->type->kind == 'i')
        return;
    bool is_float = source->type->kind == 'f';
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = !is_float    ? values[i] ^ SIGN
                    : is_to_keys ? reverse_if_negative(values[i]) - SIGNED_NANS
                                 : reverse_if_negative(values[i] + SIGNED_NANS);
}

/* In pieces that stay in the cache between the copy and the conversion. */
static bool read_values(struct value_file *source, uint32_t *values, struct error *error)
{
    for (int64_t at = 0; at < source->length; at += PIECE_VALUES) {
        size_t count = (size_t)min_i64(PIECE_VALUES, source->length - at);
        if (fread(values + at, VALUE_BYTES, count, source->file) != count)
            return fail_reading(source, error);
        convert(source, values + at, count, true);
    }
    value_file_close(source);
    return true;
}

static bool write_values(const struct value_file *source, uint32_t *values, int64_t length,
                         struct output *output, struct error *error)
{
    const char *ending = file_ending(output->path);
    bool is_raw =
        text_is_among(ending, "bin raw dat") || declared_by(output->path, "", 0).kind == DECLARED_RAW;
    if (text_is_among(ending, "npy") || (source->is_npy && !is_raw))
        npy_write_header(output->file, source->type->npy_name, &length, 1);
    for (int64_t at = 0; at < length; at += PIECE_VALUES) {
        size_t count = (size_t)min_i64(PIECE_VALUES, length - at);
        convert(source, values + at, count, false);
        if (fwrite(values + at, VALUE_BYTES, count, output->file) != count)
            return output_blame(output, error);
    }
    return true;
}

/* Without a GPU, the device's buffers come out of the same memory as the input and the output. */
static bool check_host_memory(const struct choice *choice, const char *path, struct error *error)
{
    struct plan *plan = plan_for_point(&choice->point, &choice->device, error);
    if (!plan)
        return false;
    int64_t needed_bytes = footprint_input_bytes(&plan->footprint) + footprint_output_bytes(&plan->footprint);
    for (int i = 0; !choice->device.is_gpu && i < plan->buffer_count; i++)
        needed_bytes += plan->buffers[i].size_bytes;
    plan_destroy(plan);
    return needed_bytes <= host_memory_bytes() ||
           FAIL(error, ERROR_INPUT, "%s is too large: it needs %s of host memory and there is %s; split it",
                path, text_bytes((double)needed_bytes).text, text_bytes((double)host_memory_bytes()).text);
}

bool value_file_apply(struct value_file *source, const struct choice *choice, struct output *output,
                      int64_t *count, struct error *error)
{
    struct job *job = check_host_memory(choice, source->path, error)
                          ? job_create(&choice->point, &choice->device, error)
                          : NULL;
    bool ok = job && read_values(source, (void *)job->inputs[0].data, error) && job_run(job, error);
    if (ok) {
        const int64_t *kept = job->runner->outputs[1];
        *count = kept ? *kept : source->length;
        ok = write_values(source, (void *)job->outputs[0].data, *count, output, error);
    }
    job_destroy(job);
    return ok;
}

void value_file_close(struct value_file *source)
{
    file_close(source->file);
    free(source->held);
    source->file = NULL;
    source->held = NULL;
}
