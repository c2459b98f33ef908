/* Elementwise blocks, fused. A device gets one kernel for them all; the host passes a tile through each. */
#include <stdlib.h>

#include "harness/base/text.h"
#include "variants/dsp/stage.h"
#include "variants/dsp/volk.h"

enum { CONSTANTS, TILE = 512, LONE_TILE = 8192, TEXT_BYTES = 4096 };

static int find_port(const struct port *ports, int count, int wire)
{
    for (int i = 0; i < count; i++)
        if (ports[i].wire == wire)
            return i;
    return -1;
}

INLINE cf load(enum sample_type type, const float *from, int64_t at)
{
    if (type == TYPE_NONE)
        return pair(0, 0);
    return type == TYPE_FLOAT ? pair(from[at], 0) : pair(from[2 * at], from[2 * at + 1]);
}

INLINE void store(enum sample_type type, float *to, float *second, int64_t at, cf value)
{
    if (type == TYPE_BYTE)
        ((uint8_t *)to)[at] = (uint8_t)value.x;
    else
        to[type == TYPE_COMPLEX ? 2 * at : at] = value.x;
    if (type == TYPE_COMPLEX)
        to[2 * at + 1] = value.y;
    if (type == TYPE_SPLIT)
        second[at] = value.y;
}

/* clang-format off */
#define DEFINE_LOOP(name, a_type, b_type, result_type, ...) \
    VECTORISED static void loop_##name(const float *a, const float *b, float *restrict out, \
                                       float *restrict second, struct constants c, int64_t first, int64_t count) \
    { \
        for (int64_t n = 0; n < count; n++) \
            store(TYPE_##result_type, out, second, n, \
                  apply_##name(load(TYPE_##a_type, a, n), load(TYPE_##b_type, b, n), c, first + n)); \
    }
OPERATIONS(DEFINE_LOOP)

#define LIST_LOOP(name, ...) {#name, loop_##name},
static const struct {
    const char *name;
    void (*loop)(const float *a, const float *b, float *out, float *second, struct constants c, int64_t first,
                 int64_t count);
} LOOPS[] = {OPERATIONS(LIST_LOOP)};
/* clang-format on */

struct tile {
    int64_t first, count;
    _Alignas(64) cf between[STAGE_NODES_MAX][2][TILE];
};

static float *locate(const struct stage *stage, const struct work *work, struct tile *tile, int wire)
{
    int in = find_port(stage->inputs, stage->input_count, wire);
    int out = find_port(stage->outputs, stage->output_count, wire);
    if (in >= 0)
        return (void *)((char *)work->inputs[in]->inner +
                        (work->lead + tile->first) * sample_bytes(stage->inputs[in].type));
    if (out >= 0)
        return (void *)((char *)work->outputs[out]->inner +
                        tile->first * sample_bytes(stage->outputs[out].type));
    int i = 0;
    while (wire - stage->nodes[i].outputs[0] >= stage->nodes[i].block->output_count)
        i++;
    return (float *)tile->between[i][wire - stage->nodes[i].outputs[0]];
}

static void run_node(const struct stage *stage, const struct work *work, struct tile *tile,
                     const struct node *node)
{
    const struct block *block = node->block;
    float *in[2] = {0}, *out[2] = {0};
    for (int i = 0; i < block->input_count; i++)
        in[i] = locate(stage, work, tile, node->inputs[i]);
    for (int i = 0; i < block->output_count; i++)
        out[i] = locate(stage, work, tile, node->outputs[i]);
    int64_t count = tile->count;
    if (block->operation == OPERATION_demodulate && in[0] && out[0]) {
        if (work->lead + tile->first == 0) { /* nothing comes before the stream */
            *out[0]++ = 0;
            in[0] += 2;
            count--;
        }
        in[1] = in[0] - 2;
    }
    if (!stage->settings.is_baseline || !volk_apply(block, in[0], in[1], out[0], (unsigned)count))
        LOOPS[block->operation].loop(in[0], in[1], out[0], out[1], block->constants,
                                     work->position + tile->first, count);
}

static bool run_on_host(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    bool is_lone = stage->node_count == 1 && stage->output_count == stage->block->output_count;
    int64_t step = is_lone ? LONE_TILE : TILE; /* a lone block keeps nothing in the tile */
#pragma omp parallel for num_threads(stage_threads(stage, work->count))
    for (int64_t first = 0; first < work->count; first += step) {
        struct tile tile;
        tile.first = first;
        tile.count = min_i64(step, work->count - first);
        for (int i = 0; i < stage->node_count; i++)
            run_node(stage, work, &tile, &stage->nodes[i]);
    }
    return true;
}

static bool run_on_device(struct stage *stage, const struct work *work, struct error *error)
{
    (void)error;
    struct argument arguments[2 * STAGE_PORTS_MAX + 4];
    int count = 0;
    for (int i = 0; i < stage->input_count; i++)
        arguments[count++] = AS_BUFFER(work->inputs[i]);
    for (int i = 0; i < stage->output_count; i++)
        arguments[count++] = AS_BUFFER(work->outputs[i]);
    arguments[count++] = AS_TABLE(stage, CONSTANTS);
    arguments[count++] = AS_INT(work->lead);
    arguments[count++] = AS_INT(work->count);
    arguments[count++] = AS_VALUE(int64_t, work->position);
    stage_launch(stage, work, 0, divide_up(work->count, values_get(&stage->constants, "items")), arguments,
                 count);
    return true;
}

static const char *c_type(enum sample_type type)
{
    return type == TYPE_COMPLEX ? "cf" : type == TYPE_BYTE ? "uint8_t" : "float";
}

/* In the kernel, wire N is the variable wN. */
static void write_node(char *text, const struct stage *stage, int index)
{
    const struct node *node = &stage->nodes[index];
    const struct block *block = node->block;
    text_append(text, TEXT_BYTES, " cf w%d = apply_%s(", node->outputs[0], LOOPS[block->operation].name);
    for (int i = 0; i < 2; i++)
        if (i < block->input_count)
            text_append(text, TEXT_BYTES, "w%d, ", node->inputs[i]);
        else
            text_append(text, TEXT_BYTES, "%s, ",
                        block->operation == OPERATION_demodulate ? "row[LOADS - 1]" : "pair(0, 0)");
    text_append(text, TEXT_BYTES, "constants[%d], position + at);", index);
    if (block->output_count == 2)
        text_append(text, TEXT_BYTES, " cf w%d = pair(w%d.y, 0);", node->outputs[1], node->outputs[0]);
}

static void write_macros(char *text, const struct stage *stage)
{
    text_format(text, TEXT_BYTES, "#define LOADS %d\n#define PORTS", stage->input_count + 1);
    for (int i = 0; i < stage->input_count; i++)
        text_append(text, TEXT_BYTES, " GLOBAL const %s *RESTRICT in%d,", c_type(stage->inputs[i].type), i);
    for (int i = 0; i < stage->output_count; i++)
        text_append(text, TEXT_BYTES, " GLOBAL %s *RESTRICT out%d,", c_type(stage->outputs[i].type), i);
    text_append(text, TEXT_BYTES, "\n#define LOAD(row, at) (void)at;");
    for (int i = 0; i < stage->input_count; i++)
        text_append(text, TEXT_BYTES,
                    stage->inputs[i].type == TYPE_COMPLEX ? " row[%d] = in%d[at];"
                                                          : " row[%d] = pair(in%d[at], 0);",
                    i, i);
    if (stage->history)
        text_append(text, TEXT_BYTES, " row[LOADS - 1] = at > 0 ? in0[at - 1] : pair(0, 0);");
    text_append(text, TEXT_BYTES, "\n#define APPLY(row, at, is_kept)");
    for (int i = 0; i < stage->input_count; i++)
        text_append(text, TEXT_BYTES, " cf w%d = row[%d];", stage->inputs[i].wire, i);
    for (int i = 0; i < stage->node_count; i++)
        write_node(text, stage, i);
    for (int i = 0; i < stage->output_count; i++)
        text_append(text, TEXT_BYTES, " if (is_kept) out%d[at] = w%d%s;", i, stage->outputs[i].wire,
                    stage->outputs[i].type == TYPE_COMPLEX ? "" : ".x");
    text_append(text, TEXT_BYTES, "\n");
}

static void copy_constants(struct stage *stage)
{
    struct constants *constants = stage->tables[CONSTANTS].data;
    for (int i = 0; constants && i < stage->node_count; i++)
        constants[i] = stage->nodes[i].block->constants;
}

bool elementwise_update(struct stage *stage, struct error *error)
{
    const struct stage_table *table = &stage->tables[CONSTANTS];
    copy_constants(stage);
    if (!stage_is_host(stage))
        device_upload(stage->device, 0, &table->buffer, 0, table->data, table->size_bytes);
    return device_finish(stage->device, error);
}

void elementwise_describe(struct stage *stage)
{
    stage->history = stage->block->operation == OPERATION_demodulate; /* which only ever leads a stage */
    stage->run = stage_is_host(stage) ? run_on_host : run_on_device;
    if (stage_is_host(stage))
        return;
    stage_table(stage, CONSTANTS, stage->node_count * (int64_t)sizeof(struct constants));
    copy_constants(stage);
    char macros[TEXT_BYTES];
    write_macros(macros, stage);
    stage_define(stage, "block_size", stage->settings.block_size, 256);
    stage_define(stage, "items", stage->settings.items, stage->info.is_gpu ? 4 : 1);
    stage_kernel(stage, macros, "kernels/dsp/elementwise.cu", "elementwise");
}
