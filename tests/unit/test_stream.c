/* Plans of the streaming X-engine steps, made without a device. */
#include "harness/plan/plan.h"
#include "harness/workloads/xengine.h"
#include "tests/unit/testing.h"

static const struct device_info HOPPER = {.backend = BACKEND_CUDA,
                                          .id = "cuda:0",
                                          .cuda_arch = 90,
                                          .compute_units = 132,
                                          .max_block_threads = 1024,
                                          .memory_bytes = 80ll << 30,
                                          .max_buffer_bytes = 80ll << 30,
                                          .shared_bytes = 227 << 10};

static struct plan *make_plan(const char *name, struct xengine_shape shape, const struct device_info *device)
{
    struct error error;
    struct point point = {.variant = variant_find(&xengine_workload, name, &error),
                          .shape = xengine_shape_values(&shape)};
    require(point.variant);
    point.params = variant_defaults(point.variant);
    struct plan *plan = plan_for_point(&point, device, &error);
    require(plan);
    return plan;
}

static int64_t device_bytes(const char *name, struct xengine_shape shape)
{
    struct plan *plan = make_plan(name, shape, &HOPPER);
    assert_false(plan->is_declined);
    int64_t total = 0, uploaded = 0;
    for (int i = 0; i < plan->buffer_count; i++)
        total += plan->buffers[i].size_bytes;
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].kind == STEP_UPLOAD) {
            assert_int_equal(plan->steps[i].host_offset, uploaded);
            uploaded += plan->steps[i].size_bytes;
        }
    assert_int_equal(uploaded, plan->footprint.input_bytes[0]);
    plan_destroy(plan);
    return total;
}

static void device_memory_does_not_grow_with_the_input(void **state)
{
    (void)state;
    assert_int_equal(
        device_bytes("v0.8",
                     (struct xengine_shape){.antennas = 3, .channels = 64, .spectra = 1000000, .bits = 4}),
        device_bytes("v0.8",
                     (struct xengine_shape){.antennas = 3, .channels = 64, .spectra = 10000000, .bits = 4}));
    /* The second input is 524 GB, on a card of 86. */
    assert_int_equal(
        device_bytes("v0.10",
                     (struct xengine_shape){.antennas = 256, .channels = 256, .spectra = 200000, .bits = 4}),
        device_bytes("v0.10", (struct xengine_shape){
                                  .antennas = 256, .channels = 256, .spectra = 8000000, .bits = 4}));
}

static void assert_declined(const char *name, struct xengine_shape shape, int cuda_arch, const char *reason)
{
    struct device_info device = HOPPER;
    device.cuda_arch = cuda_arch;
    struct plan *plan = make_plan(name, shape, &device);
    assert_true(plan->is_declined);
    assert_string_equal(plan->failure.message, reason);
    plan_destroy(plan);
}

static void what_cannot_run_is_declined_with_the_reason(void **state)
{
    (void)state;
    struct xengine_shape small = {.antennas = 64, .channels = 4, .spectra = 100, .bits = 4};
    assert_declined("v0.9", small, 75, "it needs sm_80 or later, and this card is sm_75");
    assert_declined("v0.10", small, 86, "it needs Hopper (sm_90), and this card is sm_86");
    assert_declined("v0.10",
                    (struct xengine_shape){.antennas = 4096, .channels = 1024, .spectra = 100, .bits = 4}, 90,
                    "its output buffer needs 137 GB, and cuda:0 allows 85.9 GB");
    assert_declined("v0.11", small, 90, "it takes every layout but the default, which needs a corner turn");
    assert_declined("v0.12", small, 90,
                    "an antenna's channels must be a multiple of 16 bytes; v0.10 takes any number");
    assert_declined("v0.12", (struct xengine_shape){257, 64, 100, .bits = 4}, 90,
                    "the card cannot hold the sums of 32 bytes of channels at once; v0.10 takes any array");
}

/* Its blocks wait for each other, so one more than the card runs at once would never start. */
static void the_turn_in_the_cache_fits_the_card(void **state)
{
    (void)state;
    for (int64_t antennas = 33; antennas <= 256; antennas += 13)
        for (int64_t channels = 16; channels <= 1200; channels += 16 * (1 + channels / 32)) {
            struct device_info device = HOPPER;
            device.compute_units = antennas % 2 ? 132 : 114;
            struct plan *plan = make_plan(
                "v0.12", (struct xengine_shape){antennas, channels, 5000, .bits = channels % 32 ? 4 : 8},
                &device);
            assert_false(plan->is_declined);
            const struct step *launch = &plan->steps[plan->step_count - 2];
            assert_true(launch->kind == STEP_LAUNCH && launch->geometry.is_cooperative);
            assert_in_range(launch->geometry.blocks[0], device.compute_units / 2, device.compute_units);
            assert_in_range(plan->buffers[0].size_bytes, 1, 24 << 20);
            plan_destroy(plan);
        }
}

static void only_unaligned_lines_cost_a_pass(void **state)
{
    (void)state;
    for (int64_t spectra = 1000; spectra < 1004; spectra++) {
        struct plan *plan = make_plan(
            "v0.11", (struct xengine_shape){64, 3, spectra, 4, .layout = LAYOUT_CHANNEL_INPUT_TIME}, &HOPPER);
        assert_int_equal(plan->kernel_count, spectra % 4 ? 2 : 1);
        assert_int_equal(plan->buffers[0].size_bytes, spectra % 4 ? 64 * 3 * 1008 : 0);
        plan_destroy(plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(device_memory_does_not_grow_with_the_input),
        cmocka_unit_test(the_turn_in_the_cache_fits_the_card),
        cmocka_unit_test(only_unaligned_lines_cost_a_pass),
        cmocka_unit_test(what_cannot_run_is_declined_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
