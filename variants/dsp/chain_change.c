/* What a flowgraph does to a chain between two pushes: new parameters, and tags. */
#include <stdlib.h>

#include "harness/base/text.h"
#include "variants/dsp/chain.h"

static bool check_alike(const struct block *old, const struct block *block, struct error *error)
{
    const char *fixed = old->family == FAMILY_KERNEL || old->family == FAMILY_TAPS ? "parameters"
                        : old->input_type != block->input_type || old->output_type != block->output_type
                            ? "type"
                        : old->decimation != block->decimation ? "decimation"
                        : old->length != block->length         ? "n"
                        : old->frame == block->frame           ? NULL
                        : old->family == FAMILY_FFT            ? "size"
                                                               : "streams";
    return !fixed ||
           FAIL(error, ERROR_INPUT, "the %s of %s cannot change; make a new block", fixed, old->name);
}

/* A source goes on from the phase that it has reached. */
static void keep_phase(const struct block *old, struct block *block, int64_t position)
{
    const struct constants *was = &old->constants;
    block->constants.first_phase = was->first_phase - old->waveform_phase + block->waveform_phase +
                                   (was->phase_step - block->constants.phase_step) * (uint64_t)position;
}

/* The new stage gets the kernels that it would compile again. */
static void pass_kernels(struct stage *old, struct stage *stage)
{
    for (int i = 0; i < stage->kernel_count && i < old->kernel_count; i++)
        if (text_equal(old->kernels[i].source, stage->kernels[i].source)) {
            stage->kernels[i].compiled = old->kernels[i].compiled;
            old->kernels[i].compiled = NULL;
        }
}

/* The new link gets the samples that wait, and as many of those before them as it needs and there are. */
static bool pass_samples(const struct link *old, struct link *link, struct error *error)
{
    const struct stage *stage = &link->stage;
    link->lead = min_i64(old->lead, stage->history);
    for (int i = 0; i < stage->input_count; i++) {
        const struct inlet *from = &old->inlets[i];
        struct inlet *to = &link->inlets[i];
        int64_t each = sample_bytes(stage->inputs[i].type), kept = link->lead + from->waiting;
        to->waiting = from->waiting;
        if (kept == 0)
            continue;
        if (!device_allocate(stage->device, (stage->history + stage->capacity) * each, &to->held[0], error))
            return false;
        device_copy(stage->device, 0, &to->held[0], 0, &from->held[from->current],
                    (from->spent + old->lead - link->lead) * each, kept * each);
    }
    return device_finish(stage->device, error);
}

/* Filters and FFTs have tables whose sizes may change, so they get a new stage. */
static bool replace_link(struct chain *chain, const struct block *block, struct error *error)
{
    struct link *old = chain->links[0], *link = allocate(1, sizeof *link, error);
    if (!link)
        return false;
    *link = (struct link){.site = old->site, .length = ENDLESS, .position = old->position};
    struct stage *stage = &link->stage;
    *stage = (struct stage){.info = old->stage.info,
                            .settings = old->stage.settings,
                            .node_count = 1,
                            .input_count = 1,
                            .output_count = 1,
                            .nodes = {old->stage.nodes[0]},
                            .inputs = {old->stage.inputs[0]},
                            .outputs = {old->stage.outputs[0]},
                            .device = old->site->device};
    stage->nodes[0].block = block;
    if (!stage_describe(stage, error)) {
        chain_free_link(link);
        return false;
    }
    chain->slack = max_i64(chain->slack, stage->granule - 1);
    stage->capacity = chain->piece_samples + chain->slack;
    for (int slot = 0; stage->capacity > old->stage.capacity && slot < CHAIN_SLOTS; slot++)
        device_free(stage->device, &chain->wires[stage->outputs[0].wire].slots[slot]);
    pass_kernels(&old->stage, stage);
    bool ok = stage_open(stage, stage->device, error) && pass_samples(old, link, error);
    if (ok)
        chain->links[0] = link;
    else
        error->kind = ERROR_SYSTEM;
    chain_free_link(ok ? old : link);
    return ok;
}

bool chain_change(struct chain *chain, struct block *block, struct error *error)
{
    struct block *old = chain->blocks[0];
    struct stage *stage = &chain->links[0]->stage;
    bool is_in_place = old->family == FAMILY_ELEMENTWISE || old->family == FAMILY_COSTAS;
    if (!check_alike(old, block, error) || (!is_in_place && !replace_link(chain, block, error))) {
        block_destroy(block);
        return false;
    }
    if (is_in_place) {
        if (chain->links[0]->position > 0)
            keep_phase(old, block, chain->links[0]->position);
        stage->block = stage->nodes[0].block = block;
    }
    chain->blocks[0] = block;
    block_destroy(old);
    return block->family != FAMILY_ELEMENTWISE || elementwise_update(stage, error);
}

bool chain_set_phase(struct chain *chain, double radians, struct error *error)
{
    for (int i = 0; i < chain->link_count; i++) {
        struct link *link = chain->links[i];
        if (link->stage.block->family == FAMILY_COSTAS &&
            !costas_set_phase(&link->stage, link->position, link->inlets[0].waiting, radians, error))
            return false;
    }
    return true;
}

int64_t chain_locate(const struct chain *chain, int input, int output, int64_t index)
{
    int64_t places[CHAIN_WIRES_MAX];
    for (int wire = 0; wire < chain->wire_count; wire++)
        places[wire] = wire == chain->inputs[input] ? index : -1;
    for (int i = 0; i < chain->link_count; i++) {
        const struct stage *stage = &chain->links[i]->stage;
        for (const struct node *node = stage->nodes; node < stage->nodes + stage->node_count; node++) {
            const struct block *block = node->block;
            int64_t place = -1;
            for (int port = 0; port < block->input_count; port++)
                place = max_i64(place, places[node->inputs[port]]);
            for (int port = 0; place >= 0 && port < block->output_count; port++)
                places[node->outputs[port]] = (place + block->decimation / 2) / block->decimation;
        }
    }
    return places[chain->outputs[output]];
}
