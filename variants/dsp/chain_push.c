/* Running a chain. A stage reads a wire in place when it can. Otherwise the samples join those that its inlet
 * holds: its history, and what did not fill a granule. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/plan/source.h"
#include "variants/dsp/chain.h"

enum { MOVER_THREADS = 256 };
enum { START_EVENT = CHAIN_SLOTS, STOP_EVENT }; /* event N says that the kernels of slot N are done */

/* Each piece is copied in, worked on and copied out on the stream of its slot. Kernels keep their order. */
struct piece {
    int64_t count;
    bool is_last;
    int slot;
    bool follows; /* it has yet to wait for the kernels of the piece before */
};

static void await_previous(struct piece *piece, struct device *device)
{
    if (piece->follows)
        device_stream_wait(device, piece->slot, (piece->slot + CHAIN_SLOTS - 1) % CHAIN_SLOTS);
    piece->follows = false;
}

static bool is_host(const struct site *site)
{
    return device_describe(site->device)->backend == BACKEND_CPU;
}

/* Between two buffers of one site. No block reads bytes, so every size is a whole number of words. */
static bool move(struct site *site, int stream, const struct buffer *to, int64_t to_offset,
                 const struct buffer *from, int64_t from_offset, int64_t size_bytes, struct error *error)
{
    if (size_bytes == 0)
        return true;
    if (is_host(site)) {
        device_upload(site->device, 0, to, to_offset, (char *)from->inner + from_offset, size_bytes);
        return true;
    }
    if (!site->mover) {
        char *source = source_assemble("kernels/dsp/move.cu",
                                       &(struct values){1, {{"block_size", MOVER_THREADS, NULL}}}, error);
        site->mover = source ? device_compile(site->device, source, "move_words", error) : NULL;
        free(source);
    }
    if (!site->mover)
        return false;
    struct geometry geometry = {.blocks = {divide_up(size_bytes / 4, MOVER_THREADS)},
                                .threads = {MOVER_THREADS}};
    device_launch(site->device, stream, site->mover, &geometry,
                  PASS(AS_BUFFER(to), AS_VALUE(int64_t, to_offset / 4), AS_BUFFER(from),
                       AS_VALUE(int64_t, from_offset / 4), AS_VALUE(int64_t, size_bytes / 4)));
    return true;
}

static bool make_room(struct site *site, struct buffer *buffer, int64_t size_bytes, struct error *error)
{
    return buffer->size_bytes > 0 || device_allocate(site->device, size_bytes, buffer, error);
}

static bool receive(struct site *site, int stream, const struct buffer *to, int64_t offset, struct wire *wire,
                    struct error *error)
{
    int64_t size_bytes = wire->count * sample_bytes(wire->type);
    const void *from = wire->buffer.inner;
    if (wire->site == site)
        return move(site, stream, to, offset, &wire->buffer, 0, size_bytes, error);
    if (!is_host(wire->site)) {
        struct device *device = wire->site->device;
        if (!wire->staging.data &&
            !device_allocate_host(device, wire->buffer.size_bytes, true, &wire->staging, error))
            return false;
        device_download(device, stream, wire->staging.data, &wire->buffer, 0, size_bytes);
        if (!device_finish(device, error))
            return false;
        from = wire->staging.data;
    }
    device_upload(site->device, stream, to, offset, from, size_bytes);
    return true;
}

/* Puts the wire's samples after those that the inlet keeps; in its next buffer, if the current one has spent
 * samples. */
static bool append(struct link *link, struct piece *piece, struct inlet *inlet, struct wire *wire,
                   struct error *error)
{
    struct site *site = link->site;
    int64_t each = sample_bytes(wire->type), kept_bytes = (link->lead + inlet->waiting) * each;
    const struct buffer *old = &inlet->held[inlet->current];
    if (inlet->spent > 0)
        inlet->current = (inlet->current + 1) % CHAIN_SLOTS;
    else
        await_previous(piece, site->device);
    struct buffer *held = &inlet->held[inlet->current];
    if (!make_room(site, held, (link->stage.history + link->stage.capacity) * each, error) ||
        !receive(site, piece->slot, held, kept_bytes, wire, error))
        return false;
    if (held == old || kept_bytes == 0)
        return true;
    await_previous(piece, site->device);
    return move(site, piece->slot, held, 0, old, inlet->spent * each, kept_bytes, error);
}

static bool refuse_lengths(const struct link *link, struct error *error)
{
    return FAIL(error, ERROR_INPUT,
                "the inputs of %s differ in length; give them the same length and decimation",
                link->stage.nodes[link->stage.node_count - 1].block->name);
}

/* The samples that the stage takes in this piece. */
static bool count_work(const struct chain *chain, const struct link *link, int64_t pushed, bool is_last,
                       int64_t *count, struct error *error)
{
    const struct stage *stage = &link->stage;
    if (stage->input_count == 0) {
        *count = link->length != ENDLESS ? min_i64(pushed, link->length - link->position)
                 : link->pace != NO_WIRE ? chain->wires[link->pace].count
                                         : pushed;
        return true;
    }
    int64_t least = INT64_MAX, most = 0;
    for (int i = 0; i < stage->input_count; i++) {
        int64_t ready = link->inlets[i].waiting + chain->wires[stage->inputs[i].wire].count;
        least = min_i64(least, ready);
        most = max_i64(most, ready);
    }
    int64_t end = link->position + least;
    if (most > stage->capacity || (is_last && most != least) ||
        (link->length != ENDLESS && (end > link->length || (is_last && end < link->length))))
        return refuse_lengths(link, error);
    if (is_last && least % stage->block->frame != 0)
        return FAIL(
            error, ERROR_INPUT,
            "the input of %s ends in a partial frame: %s samples are no multiple of %s; cut or pad it",
            stage->block->name, text_count(end).text, text_count(stage->block->frame).text);
    *count = is_last ? least : least - least % stage->granule;
    return true;
}

static bool run_stage(struct chain *chain, struct link *link, const struct work *work, struct error *error)
{
    struct device *device = link->site->device;
    if (!chain->is_timed)
        return link->stage.run(&link->stage, work, error);
    device_record(device, work->stream, START_EVENT);
    if (!link->stage.run(&link->stage, work, error))
        return false;
    device_record(device, work->stream, STOP_EVENT);
    device_host_wait(device, STOP_EVENT);
    chain->kernel_ms += device_elapsed_ms(device, START_EVENT, STOP_EVENT);
    return true;
}

static bool run_link(struct chain *chain, struct link *link, struct piece *piece, struct error *error)
{
    struct stage *stage = &link->stage;
    struct work work = {.stream = piece->slot, .lead = link->lead, .position = link->position};
    if (!count_work(chain, link, piece->count, piece->is_last, &work.count, error))
        return false;
    int64_t next_lead = min_i64(stage->history, link->lead + work.count);
    for (int i = 0; i < stage->input_count; i++) {
        struct wire *wire = &chain->wires[stage->inputs[i].wire];
        struct inlet *inlet = &link->inlets[i];
        work.inputs[i] = &wire->buffer;
        if (wire->site == link->site && !stage->history && !inlet->waiting && wire->count == work.count)
            continue;
        if (!append(link, piece, inlet, wire, error))
            return false;
        work.inputs[i] = &inlet->held[inlet->current];
        inlet->waiting += wire->count - work.count;
        inlet->spent = work.lead + work.count - next_lead;
    }
    for (int i = 0; i < stage->output_count; i++)
        work.outputs[i] = &chain->wires[stage->outputs[i].wire].buffer;
    for (const struct node *node = stage->nodes; node < stage->nodes + stage->node_count; node++)
        for (int i = 0; i < node->block->output_count; i++)
            chain->wires[node->outputs[i]].count = stage_output_count(stage, &work);
    await_previous(piece, link->site->device);
    link->position += work.count;
    link->lead = next_lead;
    return work.count == 0 || run_stage(chain, link, &work, error);
}

static bool take_slots(struct chain *chain, int slot, struct error *error)
{
    for (int i = 0; i < chain->link_count; i++) {
        const struct stage *stage = &chain->links[i]->stage;
        for (const struct port *port = stage->outputs; port < stage->outputs + stage->output_count; port++) {
            struct wire *wire = &chain->wires[port->wire];
            if (!make_room(wire->site, &wire->slots[slot], stage->capacity * sample_bytes(wire->type), error))
                return false;
            wire->buffer = wire->slots[slot];
        }
    }
    return true;
}

/* The caller's memory, and how far a push has come through it. */
struct push {
    const void *const *inputs;
    void *const *outputs;
    int64_t taken, *output_counts;
    struct device *overlapper; /* the one device of all the stages, if there is more than one piece */
};

static void *next_output(const struct chain *chain, const struct push *push, int output)
{
    return (char *)push->outputs[output] +
           push->output_counts[output] * sample_bytes(chain->wires[chain->outputs[output]].type);
}

static bool run_piece(struct chain *chain, struct push *push, struct piece piece, struct error *error)
{
    if (!take_slots(chain, piece.slot, error))
        return false;
    for (int i = 0; i < chain->input_count; i++) {
        struct wire *wire = &chain->wires[chain->inputs[i]];
        wire->buffer.inner =
            piece.count ? (char *)push->inputs[i] + push->taken * sample_bytes(wire->type) : NULL;
        wire->count = piece.count;
    }
    for (int i = 0; i < chain->output_count; i++) /* the host writes them in place */
        if (is_host(chain->wires[chain->outputs[i]].site))
            chain->wires[chain->outputs[i]].buffer.inner = next_output(chain, push, i);
    for (int i = 0; i < chain->link_count; i++)
        if (!run_link(chain, chain->links[i], &piece, error))
            return false;
    if (push->overlapper)
        device_record(push->overlapper, piece.slot, piece.slot);
    for (int i = 0; i < chain->output_count; i++) {
        const struct wire *wire = &chain->wires[chain->outputs[i]];
        int64_t size_bytes = wire->count * sample_bytes(wire->type);
        if (is_host(wire->site) && wire->buffer.inner != next_output(chain, push, i))
            memcpy(next_output(chain, push, i), wire->buffer.inner, (size_t)size_bytes);
        else if (!is_host(wire->site))
            device_download(wire->site->device, piece.slot, next_output(chain, push, i), &wire->buffer, 0,
                            size_bytes);
        push->output_counts[i] += wire->count;
    }
    push->taken += piece.count;
    return true;
}

/* It waits even after a failure, because queued copies use the caller's memory. */
static bool finish(struct chain *chain, bool ok, struct error *error)
{
    struct error later;
    for (int i = 0; i < chain->site_count; i++)
        ok = device_finish(chain->sites[i].device, ok ? error : &later) && ok;
    return ok;
}

static struct device *sole_device(const struct chain *chain)
{
    for (int i = 0; i < chain->link_count; i++)
        if (chain->links[i]->site != chain->links[0]->site || is_host(chain->links[i]->site))
            return NULL;
    return chain->links[0]->site->device;
}

bool chain_push(struct chain *chain, const void *const inputs[], int64_t count, bool is_last,
                void *const outputs[], int64_t output_counts[], struct error *error)
{
    int64_t pieces = max_i64(1, divide_up(count, chain->piece_samples));
    struct push push = {inputs, outputs, 0, output_counts,
                        pieces > 1 && !chain->is_timed ? sole_device(chain) : NULL};
    memset(output_counts, 0, (size_t)chain->output_count * sizeof *output_counts);
    chain->kernel_ms = 0;
    bool ok = true;
    for (int64_t n = 0; ok && n < pieces; n++) {
        struct piece piece = {.count = min_i64(chain->piece_samples, count - push.taken),
                              .is_last = is_last && n == pieces - 1,
                              .slot = push.overlapper ? (int)(n % CHAIN_SLOTS) : 0,
                              .follows = push.overlapper && n > 0};
        if (push.overlapper && n > 1) /* the piece before last read from the inlets that this one fills */
            device_stream_wait(push.overlapper, piece.slot, (int)((n - 2) % CHAIN_SLOTS));
        ok = run_piece(chain, &push, piece, error);
        if (!ok || !push.overlapper || n == pieces - 1)
            ok = finish(chain, ok, error);
    }
    if (ok && is_last && chain_remaining(chain) > 0)
        return FAIL(error, ERROR_INPUT, "a source is longer than the input; lower its n or leave n out");
    return ok;
}

void chain_rewind(struct chain *chain)
{
    for (int i = 0; i < chain->link_count; i++) {
        struct link *link = chain->links[i];
        link->position = link->lead = 0;
        link->stage.is_primed = false;
        for (int port = 0; port < link->stage.input_count; port++)
            link->inlets[port].spent = link->inlets[port].waiting = 0;
    }
}

int64_t chain_remaining(const struct chain *chain)
{
    int64_t remaining = 0;
    for (int i = 0; i < chain->link_count; i++)
        if (chain->links[i]->stage.input_count == 0)
            remaining = max_i64(remaining, chain->links[i]->length - chain->links[i]->position);
    return remaining;
}
