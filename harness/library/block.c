/* The signal-processing blocks of libxengine: a handle is a started chain. */
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

#include "harness/include/xengine.h"
#include "harness/library/calls.h"
#include "harness/library/chain_file.h"

struct xengine_block {
    struct chain *chain;
    size_t memory_count;
    struct host_memory *memories;
    struct error failure;
    char description[4096];
};

_Static_assert((int)XENGINE_FLOAT == TYPE_FLOAT && (int)XENGINE_COMPLEX == TYPE_COMPLEX &&
                   (int)XENGINE_INT == TYPE_INT && (int)XENGINE_BYTE == TYPE_BYTE,
               "the public types are the chain's");

static bool fill(struct chain *chain, const char *name, const char *const *params, const char *device)
{
    int count = 0;
    while (params && params[count])
        count++;
    if (chain_is_file(name))
        return chain_load(chain, name, params, count, device, &latest);
    struct block *block = block_create(name, params, count, NULL, &latest);
    return block && chain_add_series(chain, &block, 1, device, &latest);
}

static bool start(xengine_block *block, const char *name, const char *const *params, const char *device)
{
    if (!(block->chain = chain_create(NULL, &latest)))
        return false;
    block->chain->allows_endless = true;
    if (!fill(block->chain, name, params, device) || !chain_start(block->chain, CHAIN_PIECE_DEFAULT, &latest))
        return false;
    chain_describe(block->chain, block->description, sizeof block->description);
    return true;
}

int xengine_block_create(xengine_block **block, const char *name, const char *const *params,
                         const char *device)
{
    if (block)
        *block = NULL;
    if (!block || !name)
        return status_of_call(FAIL(&latest, ERROR_INPUT, "the handle's address or the block's name is NULL"));
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* a number has a point in any program */
    if (!plain)
        return status_of_call(FAIL_MEMORY(&latest));
    locale_t callers = uselocale(plain);
    xengine_block *made = allocate(1, sizeof *made, &latest);
    pthread_mutex_lock(&creation);
    bool ok = made && start(made, name, params, device ? device : "auto");
    pthread_mutex_unlock(&creation);
    uselocale(callers);
    freelocale(plain);
    if (ok)
        *block = made;
    else
        xengine_block_destroy(made);
    return status_of_call(ok);
}

void xengine_block_destroy(xengine_block *block)
{
    if (!block)
        return;
    for (size_t i = 0; i < block->memory_count; i++)
        device_free_host(chain_main_device(block->chain), &block->memories[i]);
    free(block->memories);
    chain_destroy(block->chain);
    free(block);
}

int xengine_block_input_type(const xengine_block *block, int port)
{
    return block && port >= 0 && port < block->chain->input_count
               ? (int)block->chain->wires[block->chain->inputs[port]].type
               : XENGINE_NO_PORT;
}

int xengine_block_output_type(const xengine_block *block, int port)
{
    return block && port >= 0 && port < block->chain->output_count
               ? (int)block->chain->wires[block->chain->outputs[port]].type
               : XENGINE_NO_PORT;
}

int64_t xengine_block_slack(const xengine_block *block)
{
    return block ? block->chain->slack : 0;
}

const char *xengine_block_describe(const xengine_block *block)
{
    return block ? block->description : "";
}

const char *xengine_block_warning(const xengine_block *block)
{
    return block ? block->chain->warning : "";
}

static bool is_usable(const xengine_block *block)
{
    if (block && block->failure.kind != ERROR_NONE)
        latest = block->failure;
    return block ? block->failure.kind == ERROR_NONE : FAIL(&latest, ERROR_INPUT, "the handle is NULL");
}

int xengine_block_allocate(xengine_block *block, int64_t size_bytes, void **memory)
{
    bool ok =
        is_usable(block) &&
        ((memory && size_bytes >= 0 && size_bytes <= host_memory_bytes()) ||
         FAIL(&latest, ERROR_INPUT, "give an address to fill, and a size that the host's memory holds")) &&
        grow(&block->memories, block->memory_count, sizeof *block->memories, &latest) &&
        device_allocate_host(chain_main_device(block->chain), size_bytes, true,
                             &block->memories[block->memory_count], &latest);
    if (memory)
        *memory = ok ? block->memories[block->memory_count++].data : NULL;
    return status_of_call(ok);
}

static bool has_buffers(const void *const *buffers, int count)
{
    for (int i = 0; i < count; i++)
        if (!buffers || !buffers[i])
            return false;
    return true;
}

static bool push(xengine_block *block, const void *const *inputs, int64_t count, bool is_last,
                 void *const *outputs, int64_t room, int64_t *written)
{
    if (!is_usable(block))
        return false;
    struct chain *chain = block->chain;
    if (count < 0 || room < count || room - count < chain->slack)
        return FAIL(&latest, ERROR_INPUT,
                    "count is %" PRId64 " and room is %" PRId64 "; give a count from 0, and room for %" PRId64
                    " more",
                    count, room, chain->slack);
    if (!written || !has_buffers((const void *const *)outputs, chain->output_count) ||
        (count > 0 && !has_buffers(inputs, chain->input_count)))
        return FAIL(&latest, ERROR_INPUT,
                    "a buffer is NULL; give %d in, %d out, and a count for each of those", chain->input_count,
                    chain->output_count);
    bool ok = chain_push(chain, inputs, count, is_last, outputs, written, &latest);
    if (!ok && (!is_last || latest.kind != ERROR_INPUT))
        block->failure = latest;
    if (is_last)
        chain_rewind(chain);
    return ok;
}

int xengine_block_process(xengine_block *block, const void *const *inputs, int64_t count,
                          void *const *outputs, int64_t room, int64_t *written)
{
    return status_of_call(push(block, inputs, count, false, outputs, room, written));
}

int xengine_block_finish(xengine_block *block, void *const *outputs, int64_t room, int64_t *written)
{
    return status_of_call(push(block, NULL, 0, true, outputs, room, written));
}
