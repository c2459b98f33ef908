/* The signal-processing blocks of libxengine: a handle is a started chain. */
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

#include "harness/include/xengine.h"
#include "harness/library/calls.h"
#include "harness/library/chain_file.h"
#include "reference/dsp_words.h"

enum { THREADS_MAX = 1024 };

struct xengine_block {
    struct chain *chain;
    bool is_from_file;
    size_t memory_count;
    struct host_memory *memories;
    struct error failure;
    char description[4096];
};

_Static_assert((int)XENGINE_FLOAT == TYPE_FLOAT && (int)XENGINE_COMPLEX == TYPE_COMPLEX &&
                   (int)XENGINE_INT == TYPE_INT && (int)XENGINE_BYTE == TYPE_BYTE,
               "the public types are the chain's");

/* A handle's words: its own, and its block's. */
struct request {
    const char *name, *device;
    const char *words[WORDS_MAX];
    int count;
    struct stage_settings settings;
};

static bool read_request(struct request *request, const char *const *params)
{
    struct words words = {.items = params};
    if (!params)
        return true;
    while (params[words.count] && words.count <= WORDS_MAX)
        words.count++;
    if (words.count > WORDS_MAX)
        return FAIL(&latest, ERROR_INPUT, "there are over %d parameters; give each once", WORDS_MAX);
    request->settings.threads = (int)words_integer(&words, "threads", 0, 0, THREADS_MAX);
    request->settings.is_prompt = words_choice(&words, "prompt", 0, ONE_OF("0", "1"));
    for (int i = 0; i < words.count; i++)
        if (!words.is_read[i])
            request->words[request->count++] = params[i];
    if (words.failure.kind != ERROR_NONE)
        latest = words.failure;
    return words.failure.kind == ERROR_NONE;
}

static bool start(xengine_block *block, const struct request *request)
{
    struct chain *chain = block->chain = chain_create(NULL, &latest);
    if (!chain)
        return false;
    chain->allows_endless = true;
    chain->settings = request->settings;
    block->is_from_file = chain_is_file(request->name);
    struct block *lone = block->is_from_file
                             ? NULL
                             : block_create(request->name, request->words, request->count, NULL, &latest);
    bool ok = block->is_from_file
                  ? chain_load(chain, request->name, request->words, request->count, request->device, &latest)
                  : lone && chain_add_series(chain, &lone, 1, request->device, &latest);
    if (!ok || !chain_start(chain, CHAIN_PIECE_DEFAULT, &latest))
        return false;
    chain_describe(chain, block->description, sizeof block->description);
    return true;
}

static bool change(xengine_block *block, const struct request *request)
{
    if (block->is_from_file)
        return FAIL(&latest, ERROR_INPUT, "a chain's parameters cannot change; use its blocks one by one");
    struct block *made =
        block_create(block->chain->blocks[0]->name, request->words, request->count, NULL, &latest);
    if (!made || chain_change(block->chain, made, &latest))
        return made != NULL;
    if (latest.kind != ERROR_INPUT)
        block->failure = latest;
    return false;
}

/* Reads the words and acts on them, one handle at a time. A number has a point in any program's locale. */
static bool configure(xengine_block *block, struct request request, const char *const *params,
                      bool (*act)(xengine_block *block, const struct request *request))
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return FAIL_MEMORY(&latest);
    locale_t callers = uselocale(plain);
    pthread_mutex_lock(&creation);
    bool ok = read_request(&request, params) && act(block, &request);
    pthread_mutex_unlock(&creation);
    uselocale(callers);
    freelocale(plain);
    return ok;
}

int xengine_block_create(xengine_block **block, const char *name, const char *const *params,
                         const char *device)
{
    if (block)
        *block = NULL;
    if (!block || !name)
        return status_of_call(FAIL(&latest, ERROR_INPUT, "the handle's address or the block's name is NULL"));
    xengine_block *made = allocate(1, sizeof *made, &latest);
    bool ok = made && configure(made, (struct request){.name = name, .device = device ? device : "auto"},
                                params, start);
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

int xengine_block_set(xengine_block *block, const char *const *params)
{
    return status_of_call(is_usable(block) && configure(block, (struct request){0}, params, change));
}

int xengine_block_set_phase(xengine_block *block, double radians)
{
    return status_of_call(
        is_usable(block) &&
        (isfinite(radians) || FAIL(&latest, ERROR_INPUT, "the phase is not finite; give radians")) &&
        chain_set_phase(block->chain, radians, &latest));
}

int64_t xengine_block_locate(const xengine_block *block, int input, int output, int64_t index)
{
    bool is_sound = xengine_block_input_type(block, input) && xengine_block_output_type(block, output) &&
                    index >= 0 && index <= INT64_MAX / 2;
    return is_sound ? chain_locate(block->chain, input, output, index) : -1;
}

int64_t xengine_block_remaining(const xengine_block *block)
{
    for (int i = 0; block && i < block->chain->link_count; i++) {
        const struct link *link = block->chain->links[i];
        if (link->stage.input_count == 0 && link->length == ENDLESS && link->pace == NO_WIRE)
            return INT64_MAX;
    }
    return block ? chain_remaining(block->chain) : 0;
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
