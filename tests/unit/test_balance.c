/* The hybrid's sharing of pieces, on a simulated clock. */
#include <math.h>

#include "harness/base/random.h"
#include "tests/unit/testing.h"
#include "variants/xengine/balance.h"

/* Runs a stream with both sides at constant rates, and returns when it ends. */
static double simulate(struct balance *balance, int64_t pieces, double device_rate, double host_rate)
{
    balance_start(balance, pieces);
    int64_t on_device = balance_take_for_device(balance), on_host = balance_take_for_host(balance),
            finished = 0;
    double device_ms = 1 / device_rate, host_ms = (double)on_host / host_rate;
    while (on_device || on_host)
        if (on_device && (!on_host || device_ms <= host_ms)) {
            finished += on_device;
            balance_note_device(balance, device_ms);
            on_device = balance_take_for_device(balance);
            device_ms += (double)on_device / device_rate;
        } else {
            finished += on_host;
            balance_note_host(balance, on_host, (double)on_host / host_rate);
            on_host = balance_take_for_host(balance);
            host_ms += (double)on_host / host_rate;
        }
    assert_int_equal(finished, pieces);
    assert_int_equal(balance->front, balance->back);
    return fmax(device_ms, host_ms);
}

static void both_sides_end_within_a_piece_of_the_best_time(void **state)
{
    (void)state;
    struct random random = {.key = 1};
    for (int n = 0; n < 2000; n++) {
        int64_t pieces = 1 + random_below(&random, 600);
        double device_rate = 1 + (double)random_below(&random, 50),
               host_rate = 1 + (double)random_below(&random, 50);
        double end_ms = simulate(&(struct balance){0}, pieces, device_rate, host_rate);
        assert_true(end_ms <= (double)pieces / (device_rate + host_rate) + 1 / fmin(device_rate, host_rate));
    }
}

static void a_host_known_to_be_too_slow_takes_nothing(void **state)
{
    (void)state;
    struct balance balance = {0};
    simulate(&balance, 10, 100, 1);
    assert_int_equal(balance.back, 9);
    simulate(&balance, 10, 100, 1);
    assert_int_equal(balance.back, 10);
}

static void the_shares_follow_a_change_of_rate(void **state)
{
    (void)state;
    struct balance balance = {0};
    simulate(&balance, 1000, 10, 10);
    assert_in_range(balance.back, 499, 501);
    simulate(&balance, 1000, 10, 30);
    assert_in_range(balance.back, 249, 251);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_sides_end_within_a_piece_of_the_best_time),
        cmocka_unit_test(a_host_known_to_be_too_slow_takes_nothing),
        cmocka_unit_test(the_shares_follow_a_change_of_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
