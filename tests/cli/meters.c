/* What papillon sensors makes of faults that come while it watches. */
#include "cli/sensors/meters.h"
#include "cli/results/formats.h"
#include "support/scripted.h"

static const struct value *after(struct node_meters *node, long long seconds,
                                 const struct quantity *quantity)
{
    idle(seconds * SECOND);
    assert_true(node_meters_read(node));
    return place_value(format_latest(node->result), quantity);
}

/* An idle package of skylake-sp draws 40 W. */
static void power_comes_back_after_a_suspend_and_energy_owns_up_to_it(void **state)
{
    struct node_meters node = {result_new(RESULT_OF_SENSORS)};
    const struct sensor_filter filter = {NAMES("PACKAGE_ENERGY:PACKAGE0"), NAMES("rapl")};
    assert_true(node_meters_open(&node, &filter, false));
    const struct quantity *power = node.result->quantities[0];
    assert_near((double)after(&node, 3, power)->amount, 40, 1e-5);
    papillon_sim_suspend(60 * SECOND);
    assert_int_equal(after(&node, 1, power)->status, PAPILLON_ABSENT);
    assert_near((double)after(&node, 1, power)->amount, 40, 1e-5);
    const struct value *energy = after(&node, 1, power->energy);
    assert_near((double)energy->amount, 5 * 40e6, 1e-5);
    assert_int_equal(energy->status, PAPILLON_SCALED);
    node_meters_close(&node);
    result_free(node.result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test_on("skylake-sp", power_comes_back_after_a_suspend_and_energy_owns_up_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
