/* Building a chain: devices, fusion and buffers. chain_push.c runs it. */
#include "variants/dsp/chain.h"

#include <stdlib.h>

#include "harness/base/text.h"

enum { GPU_STREAMS_MIN = 256 }; /* of Costas loops; with fewer, "auto" is the host */

static struct site *open_site(struct chain *chain, const struct device_info *info, struct error *error)
{
    for (int i = 0; i < chain->site_count; i++)
        if (text_equal(device_describe(chain->sites[i].device)->id, info->id))
            return &chain->sites[i];
    struct site *site = &chain->sites[chain->site_count];
    site->device = device_create(info, error);
    chain->site_count += site->device != NULL;
    return site->device ? site : NULL;
}

struct chain *chain_create(struct device *borrowed, struct error *error)
{
    struct device_info host;
    struct chain *chain = allocate(1, sizeof *chain, error);
    if (!chain || !device_find("cpu", 0, &host, error) || !open_site(chain, &host, error)) {
        chain_destroy(chain);
        return NULL;
    }
    if (borrowed)
        chain->sites[chain->site_count++] = (struct site){.device = borrowed, .is_borrowed = true};
    return chain;
}

void chain_free_link(struct link *link)
{
    for (int port = 0; port < link->stage.input_count; port++)
        for (int slot = 0; slot < CHAIN_SLOTS; slot++)
            device_free(link->site->device, &link->inlets[port].held[slot]);
    stage_release(&link->stage);
    free(link);
}

void chain_destroy(struct chain *chain)
{
    if (!chain)
        return;
    for (int i = 0; i < chain->link_count; i++)
        chain_free_link(chain->links[i]);
    for (int i = 0; i < chain->wire_count; i++) {
        for (int slot = 0; slot < CHAIN_SLOTS; slot++)
            device_free(chain->wires[i].site->device, &chain->wires[i].slots[slot]);
        device_free_host(chain->wires[i].site->device, &chain->wires[i].staging);
    }
    for (int i = 0; i < chain->site_count; i++) {
        device_free_kernel(chain->sites[i].device, chain->sites[i].mover);
        if (!chain->sites[i].is_borrowed)
            device_destroy(chain->sites[i].device);
    }
    for (int i = 0; i < chain->block_count; i++)
        block_destroy(chain->blocks[i]);
    free(chain);
}

int chain_add_input(struct chain *chain)
{
    chain->wires[chain->wire_count].site = &chain->sites[0];
    return chain->inputs[chain->input_count++] = chain->wire_count++;
}

static struct site *choose_site(struct chain *chain, const struct block *block, const char *id,
                                struct error *error)
{
    bool is_auto = text_equal(id, "auto"), is_kernel = block->family == FAMILY_KERNEL;
    if (!device_id_check(id, error))
        return NULL;
    if (block->family == FAMILY_TAPS ||
        (is_auto && block->family == FAMILY_COSTAS && block->frame < GPU_STREAMS_MIN))
        return &chain->sites[0];
    struct device_info info;
    if (!device_find(id, is_kernel ? BACKEND_OPENCL : BACKEND_CUDA | BACKEND_OPENCL, &info, error))
        return NULL;
    return is_auto && !is_kernel && !info.is_gpu ? &chain->sites[0] : open_site(chain, &info, error);
}

static bool makes(const struct stage *stage, int wire)
{
    const struct node *last = &stage->nodes[stage->node_count - 1];
    return wire >= stage->nodes[0].outputs[0] && wire < last->outputs[0] + last->block->output_count;
}

static bool reads(const struct stage *stage, int wire)
{
    for (int i = 0; i < stage->input_count; i++)
        if (stage->inputs[i].wire == wire)
            return true;
    return false;
}

/* A block joins the stage before it if they share a wire, which gives them one rate. */
static bool can_join(const struct link *link, const struct block *block, const struct site *site,
                     const int inputs[2])
{
    const struct stage *stage = &link->stage;
    if (link->site != site || stage->node_count == STAGE_NODES_MAX || block->family != FAMILY_ELEMENTWISE ||
        stage->nodes[0].block->family != FAMILY_ELEMENTWISE || block->operation == OPERATION_demodulate ||
        block->length != ENDLESS)
        return false;
    int other = inputs[block->input_count == 2];
    return makes(stage, inputs[0]) || reads(stage, inputs[0]) || makes(stage, other) || reads(stage, other);
}

static bool check_wires(struct chain *chain, const struct block *block, const int inputs[2],
                        struct error *error)
{
    if (block->input_count == 0 && block->length == ENDLESS && inputs[0] == NO_WIRE && !chain->allows_endless)
        return FAIL(error, ERROR_INPUT, "%s: n is missing; give n=SAMPLES", block->name);
    for (int i = 0; i < 2 && i < block->input_count; i++) {
        struct wire *wire = &chain->wires[inputs[i]];
        if (wire->type == TYPE_NONE)
            wire->type = block->input_type;
        if (wire->type != block->input_type)
            return FAIL(error, ERROR_INPUT,
                        "%s takes %s samples and is given %s ones; check its type and inputs", block->name,
                        sample_type_name(block->input_type), sample_type_name(wire->type));
    }
    return true;
}

int chain_add_block(struct chain *chain, struct block *block, const char *device_id, const int inputs[2],
                    struct error *error)
{
    chain->blocks[chain->block_count++] = block;
    struct site *site = choose_site(chain, block, device_id, error);
    if (!site)
        return NO_WIRE;
    struct link *link = chain->link_count ? chain->links[chain->link_count - 1] : NULL;
    if (!link || !can_join(link, block, site, inputs)) {
        if (!(link = allocate(1, sizeof *link, error)))
            return NO_WIRE;
        chain->links[chain->link_count++] = link;
        link->site = site;
        link->pace = inputs[0];
        link->length = block->length;
    }
    struct stage *stage = &link->stage;
    if ((block->family == FAMILY_KERNEL && !user_kernel_open(stage, block, site->device, error)) ||
        !check_wires(chain, block, inputs, error))
        return NO_WIRE;
    if (block->warning[0])
        text_copy(chain->warning, sizeof chain->warning, block->warning);
    int first = chain->wire_count;
    stage->nodes[stage->node_count++] = (struct node){block, {inputs[0], inputs[1]}, {first, first + 1}};
    for (int i = 0; i < 2; i++)
        if (i < block->input_count && !makes(stage, inputs[i]) && !reads(stage, inputs[i]))
            stage->inputs[stage->input_count++] = (struct port){inputs[i], block->input_type};
    for (int i = 0; i < block->output_count; i++)
        chain->wires[chain->wire_count++] = (struct wire){.type = block->output_type, .site = site};
    return first;
}

static bool is_wanted(const struct chain *chain, int wire)
{
    for (int i = 0; i < chain->output_count; i++)
        if (chain->outputs[i] == wire)
            return true;
    for (int i = 0; i < chain->link_count; i++)
        if (reads(&chain->links[i]->stage, wire))
            return true;
    return false;
}

static bool describe_link(struct chain *chain, struct link *link, struct error *error)
{
    struct stage *stage = &link->stage;
    stage->info = *device_describe(link->site->device);
    stage->settings = chain->settings;
    if (chain->settings.threads > 0 && stage_is_host(stage))
        stage->info.compute_units = chain->settings.threads;
    for (int wire = 0; wire < chain->wire_count; wire++)
        if (makes(stage, wire) &&
            (is_wanted(chain, wire) || stage->nodes[0].block->family != FAMILY_ELEMENTWISE))
            stage->outputs[stage->output_count++] = (struct port){wire, chain->wires[wire].type};
    for (int i = 0; i < stage->node_count; i++)
        if (stage->nodes[i].block->uses_trigonometry && !stage->info.has_double)
            text_format(chain->warning, sizeof chain->warning,
                        "%s has no double precision, so %s computes angles in float; use another device for "
                        "full accuracy",
                        stage->info.id, stage->nodes[i].block->name);
    return stage_describe(stage, error);
}

bool chain_start(struct chain *chain, int64_t piece_samples, struct error *error)
{
    chain->piece_samples = piece_samples;
    for (int i = 0; i < chain->link_count; i++) {
        if (!describe_link(chain, chain->links[i], error))
            return false;
        const struct stage *stage = &chain->links[i]->stage;
        chain->slack += stage->granule - 1 + (stage->block->decimation > 1 && chain->link_count > 1);
    }
    for (int i = 0; i < chain->link_count; i++) {
        chain->links[i]->stage.capacity = piece_samples + chain->slack;
        if (!stage_open(&chain->links[i]->stage, chain->links[i]->site->device, error))
            return false;
    }
    return true;
}

bool chain_add_series(struct chain *chain, struct block *const blocks[], int count, const char *device_id,
                      struct error *error)
{
    int inputs[2] = {NO_WIRE, NO_WIRE}, added = 0;
    for (int i = 0; i < blocks[0]->input_count; i++)
        inputs[i] = chain_add_input(chain);
    do
        inputs[0] = chain_add_block(chain, blocks[added++], device_id, inputs, error);
    while (inputs[0] != NO_WIRE && added < count);
    for (int i = 0; i < blocks[count - 1]->output_count; i++)
        chain->outputs[chain->output_count++] = inputs[0] + i;
    while (added < count)
        block_destroy(blocks[added++]);
    return inputs[0] != NO_WIRE;
}

struct device *chain_main_device(const struct chain *chain)
{
    return chain->sites[chain->site_count > 1].device;
}

void chain_describe(const struct chain *chain, char *text, size_t size)
{
    text[0] = '\0';
    for (int i = 0; i < chain->link_count; i++) {
        const struct stage *stage = &chain->links[i]->stage;
        for (int n = 0; n < stage->node_count; n++)
            text_append(text, size, "%s%s", n ? " + " : i ? ", " : "", stage->nodes[n].block->name);
        text_append(text, size, " on %s", stage->info.id);
    }
}
