#include "variants/primitives/peer.h"

#include <stdlib.h>

#include "harness/device/nvcc.h"
#include "harness/plan/runner.h"
#include "harness/plan/source.h"
#include "kernels/primitives/peer_call.h"

struct peer {
    const char *path;
    struct arrays arrays;
    int scratch;
    peer_function *run;
};

static bool load(struct peer *peer, const struct device_info *card, struct error *error)
{
    char *source = source_assemble(peer->path, &(struct values){0}, error);
    bool ok = source && nvcc_load(card, source, (struct library_symbol){"peer_run", &peer->run}, error);
    free(source);
    return ok;
}

static void *address_of(const struct runner *runner, int buffer)
{
    return (void *)(uintptr_t)runner->buffers[buffer].address; // NOLINT(performance-no-int-to-ptr)
}

static bool call(struct runner *runner, void *state, struct error *error)
{
    struct peer *peer = state;
    if (!peer->run && !load(peer, &runner->plan->device, error))
        return false;
    const char *failure = peer->run(&(struct peer_call){
        .input = address_of(runner, peer->arrays.input),
        .output = address_of(runner, peer->arrays.output),
        .count = address_of(runner, peer->arrays.count),
        .length = peer->arrays.length,
        .scratch = address_of(runner, peer->scratch),
        .scratch_bytes = (size_t)runner->buffers[peer->scratch].size_bytes,
        .stream = device_native_stream(runner->device, 0),
    });
    return !failure || FAIL(error, ERROR_SYSTEM, "%s: %s", peer->path, failure);
}

void peer_describe(struct plan *plan, const char *stage, const char *path, int spare_arrays)
{
    if (!nvcc_is_present())
        plan_decline(plan, "it needs nvcc; set CUDA_HOME to a CUDA Toolkit that has it");
    struct peer *peer = plan_state(plan, sizeof *peer, NULL);
    if (!peer)
        return;
    peer->path = path;
    peer->arrays = arrays_copy_in(plan);
    peer->scratch = plan_buffer(
        plan, "scratch", spare_arrays * plan->footprint.input_bytes[0] + peer->arrays.length + (1 << 20));
    plan_stage(plan, stage);
    plan_call(plan, call);
    arrays_copy_out(plan, &peer->arrays);
}
