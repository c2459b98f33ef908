#include "variants/fengine/ports.h"

struct ports ports_copy_in(struct plan *plan)
{
    struct ports ports = {.shape = fengine_shape_of(&plan->shape)};
    struct xengine_shape output = fengine_output_shape(&ports.shape);
    ports.strides = xengine_strides(&output);
    struct values whole = fengine_shape_values(&ports.shape);
    for (int i = 0; i < whole.count; i++)
        plan_define(plan, whole.items[i].name, whole.items[i].number);
    plan_define(plan, "is_steered", fengine_is_steered(&ports.shape));
    plan->is_pinned = true;
    /* Without steering, its argument is any buffer. */
    for (int port = 0; port < plan->footprint.input_count; port++)
        ports.inputs[port] = plan_copy_in(plan, port);
    for (int port = 0; port < FENGINE_OUTPUTS; port++)
        ports.outputs[port] = plan_buffer(plan, "output", plan->footprint.output_bytes[port]);
    return ports;
}

void ports_copy_out(struct plan *plan, const struct ports *ports)
{
    for (int port = 0; port < FENGINE_OUTPUTS; port++)
        plan_copy_out(plan, port, ports->outputs[port]);
}
