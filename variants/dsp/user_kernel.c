/* A user's OpenCL kernel, which has a work item for each sample and is not told how many there are. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/opencl_arguments.h"
#include "variants/dsp/stage.h"

enum { BLOCK_SIZE_MAX = 256, TRIAL_BYTES = 1 << 21, TRIAL_WORDS = 2 * BLOCK_SIZE_MAX };

/* Bytes that fill a trial's buffers, as floats of about 0.75, -48 and NaN. */
enum { USUAL = 0x3F, UNUSUAL = 0xC2, UNWRITTEN = 0xFF };

static void launch(struct stage *stage, const struct work *work)
{
    int inputs = stage->block->input_count;
    int64_t most = min_i64(BLOCK_SIZE_MAX, stage->info.max_block_threads), threads = 1;
    while (2 * threads <= most && work->count % (2 * threads) == 0)
        threads *= 2;
    struct argument arguments[3] = {AS_BUFFER(work->inputs[0]), AS_BUFFER(work->inputs[1])};
    if (stage->input_count == 1) /* both may be one wire */
        arguments[1] = arguments[0];
    arguments[inputs] = AS_BUFFER(work->outputs[0]);
    values_set(&stage->constants, "block_size", threads);
    stage_launch(stage, work, 0, work->count, arguments, inputs + 1);
}

static bool finish(struct stage *stage, struct error *error)
{
    if (device_finish(stage->device, error))
        return true;
    error->kind = ERROR_INPUT;
    error_prefix(error, "%s does not run", stage->block->entry);
    return false;
}

static bool run(struct stage *stage, const struct work *work, struct error *error)
{
    launch(stage, work);
    return work->position > 0 || finish(stage, error);
}

void user_kernel_describe(struct stage *stage)
{
    stage->run = run;
}

static bool compile(struct stage *stage, struct error *error)
{
    const struct block *block = stage->block;
    if (stage->info.backend != BACKEND_OPENCL)
        return FAIL(error, ERROR_INPUT, "%s cannot run an OpenCL kernel; use opencl:N or auto",
                    stage->info.id);
    struct build build = {block->source, block->entry, (const char *const[]){OPENCL_KEEP_ARGUMENTS, NULL}};
    if ((stage->kernels[stage->kernel_count++].compiled = device_build(stage->device, &build, error)))
        return true;
    error_prefix(error,
                 error->kind == ERROR_INPUT ? "the file with %s does not compile"
                                            : "the file has no kernel named %s",
                 block->entry);
    error->kind = ERROR_INPUT;
    return false;
}

/* Runs a stage's kernel on buffers of its own, and gives the first words of its output. `far_byte` fills the
 * input from well past one float for each work item. */
static bool try_out(struct stage *stage, int far_byte, uint32_t words[TRIAL_WORDS], struct error *error)
{
    int64_t near_bytes = sizeof(float[3 * BLOCK_SIZE_MAX / 2]);
    struct device *device = stage->device;
    struct buffer in = {0}, out = {0};
    bool ok =
        device_allocate(device, TRIAL_BYTES, &in, error) && device_allocate(device, TRIAL_BYTES, &out, error);
    if (ok) {
        device_fill(device, 0, &in, 0, near_bytes, USUAL);
        device_fill(device, 0, &in, near_bytes, TRIAL_BYTES - near_bytes, far_byte);
        device_fill(device, 0, &out, 0, TRIAL_BYTES, UNWRITTEN);
        launch(stage, &(struct work){.inputs = {&in, &in}, .outputs = {&out}, .count = BLOCK_SIZE_MAX});
        device_download(device, 0, words, &out, 0, sizeof(uint32_t[TRIAL_WORDS]));
        ok = finish(stage, error);
    }
    device_free(device, &in);
    device_free(device, &out);
    return ok;
}

/* The size of a type that the file defines, which only its compiler knows. */
static bool measure_type(const struct stage *stage, const char *type, uint32_t *size_bytes,
                         struct error *error)
{
    char *source;
    if (asprintf(&source,
                 "%s\n__kernel void measure_the_type(__global uint *unused, __global uint *size) "
                 "{ size[get_global_id(0)] = sizeof(%s); }\n",
                 stage->block->source, type) < 0)
        return FAIL_MEMORY(error);
    struct block block = {.input_count = 1, .entry = stage->block->entry};
    struct stage trial = {.info = stage->info, .block = &block, .device = stage->device, .kernel_count = 1};
    uint32_t words[TRIAL_WORDS] = {0};
    trial.kernels[0].compiled = device_compile(stage->device, source, "measure_the_type", error);
    bool ok = trial.kernels[0].compiled && try_out(&trial, USUAL, words, error);
    *size_bytes = words[0];
    stage_release(&trial);
    free(source);
    return ok;
}

/* `single` is what a type of four bytes holds, if it is the file's own. */
static bool read_type(const struct stage *stage, const char *pointer, enum sample_type single,
                      enum sample_type *type, struct error *error)
{
    char name[sizeof(struct opencl_argument)];
    text_format(name, sizeof name, "%.*s", (int)strcspn(pointer, "*"), pointer);
    *type = text_equal(name, "float")                             ? TYPE_FLOAT
            : text_equal(name, "float2")                          ? TYPE_COMPLEX
            : text_equal(name, "int") || text_equal(name, "uint") ? TYPE_INT
                                                                  : TYPE_NONE;
    uint32_t size_bytes = 0;
    bool is_built_in =
        text_is_among(name, "void double long ulong int2 uint2 short2 ushort2 short4 char4 uchar4");
    if (*type == TYPE_NONE && !is_built_in && !measure_type(stage, name, &size_bytes, error))
        return false;
    if (size_bytes == 4 || size_bytes == 8)
        *type = size_bytes == 4 ? single : TYPE_COMPLEX;
    return *type != TYPE_NONE ||
           FAIL(error, ERROR_INPUT, "%s takes %s; give it float, int, float2 or a struct of two floats",
                stage->block->entry, pointer);
}

/* A kernel may take complex samples as floats, two for each work item. Only running it shows that. */
static bool find_pairs(struct stage *stage, enum sample_type types[], int last, struct error *error)
{
    uint32_t words[TRIAL_WORDS] = {0}, others[TRIAL_WORDS] = {0};
    if (types[0] != TYPE_FLOAT && types[last] != TYPE_FLOAT)
        return true;
    if (!try_out(stage, USUAL, words, error) || !try_out(stage, UNUSUAL, others, error))
        return false;
    bool writes_pairs =
        types[last] == TYPE_FLOAT && (words[TRIAL_WORDS - 2] & words[TRIAL_WORDS - 1]) != UINT32_MAX;
    bool reads_pairs = writes_pairs || memcmp(words, others, sizeof words) != 0;
    for (int i = 0; i <= last; i++)
        if (types[i] == TYPE_FLOAT && (i < last ? reads_pairs : writes_pairs))
            types[i] = TYPE_COMPLEX;
    return true;
}

static bool check_buffers(const struct block *block, const struct opencl_argument arguments[], int count,
                          struct error *error)
{
    if (count != block->input_count + 1)
        return FAIL(error, ERROR_INPUT,
                    "%s has %d arguments, and is given %d in and 1 out; check inputs=", block->entry, count,
                    block->input_count);
    for (int i = 0; i < count && arguments[i].type[0]; i++)
        if (!arguments[i].is_buffer)
            return FAIL(error, ERROR_INPUT,
                        "argument %d of %s (%s) is no global buffer; give it (in, out) or (a, b, out)", i + 1,
                        block->entry, arguments[i].type);
    return !arguments[count - 1].is_read_only ||
           FAIL(error, ERROR_INPUT, "the last argument of %s is constant; put the output last", block->entry);
}

bool user_kernel_open(struct stage *stage, struct block *block, struct device *device, struct error *error)
{
    stage->block = block;
    stage->device = device;
    stage->info = *device_describe(device);
    struct opencl_argument arguments[3] = {0};
    enum sample_type types[3] = {0}, single = block->input_type == TYPE_INT ? TYPE_INT : TYPE_FLOAT;
    int last = block->input_count;
    if (!compile(stage, error) ||
        !check_buffers(block, arguments, opencl_arguments(stage->kernels[0].compiled, arguments, 3), error))
        return false;
    if (!arguments[0].type[0])
        return true;
    for (int i = 0; i <= last; i++)
        if (i > 0 && text_equal(arguments[i].type, arguments[0].type))
            types[i] = types[0];
        else if (!read_type(stage, arguments[i].type, single, &types[i], error))
            return false;
    if (!find_pairs(stage, types, last, error))
        return false;
    for (int i = 0; i <= last && !block->is_type_open; i++)
        if (types[i] != block->input_type)
            return FAIL(error, ERROR_INPUT,
                        "argument %d of %s (%s) holds %s samples, not %s ones; leave type out", i + 1,
                        block->entry, arguments[i].type, sample_type_name(types[i]),
                        sample_type_name(block->input_type));
    block->input_type = types[0];
    block->output_type = types[last];
    return types[last - 1] == types[0] ||
           FAIL(error, ERROR_INPUT, "the inputs of %s differ in type; give them one", block->entry);
}
