#include "harness/plan/runner.h"
#include "reference/primitives.h"
#include "variants/primitives/arrays.h"

enum { MARKS, PLACES }; /* the buffers, in the order that they are made */

static bool compact(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    int64_t length = primitives_length(&runner->plan->shape), *count = runner->outputs[1];
    const int32_t *input = runner->inputs[0];
    int32_t *marks = runner->buffers[MARKS].inner, *places = runner->buffers[PLACES].inner,
            *output = runner->outputs[0];
    for (int64_t i = 0; i < length; i++)
        marks[i] = input[i] != 0;
    scan_reference(marks, places, length);
    for (int64_t i = 0; i < length; i++)
        if (marks[i])
            output[(uint32_t)places[i]] = input[i];
    *count = length > 0 ? (int64_t)(uint32_t)places[length - 1] + marks[length - 1] : 0;
    return true;
}

static void describe(struct plan *plan)
{
    if (!arrays_fit_32_bits(plan))
        return;
    arrays_words(plan, "marks", primitives_length(&plan->shape));
    arrays_words(plan, "places", primitives_length(&plan->shape));
    plan_stage(plan, "compact");
    plan_call(plan, compact);
}

const struct variant compact_v0_1 = {
    .workload = &compact_workload,
    .name = "v0.1",
    .idea = "Map, scan and scatter on one host thread",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .describe = describe,
};
