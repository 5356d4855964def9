/* The perf_event component on the simulated Linux machine. */
#include "sets.h"

#include <papillon_sim.h>

int start_machine(void **state)
{
    (void)state;
    assert_int_equal(papillon_sim_reset("linux", "scripted"), 0);
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    return 0;
}

/* Every test is also a test for leaks. */
int stop_machine(void **state)
{
    (void)state;
    papillon_sim_clear_faults();
    PAPI_shutdown();
    papillon_sim_resources_t held = papillon_sim_resources();
    assert_int_equal(held.descriptors, 0);
    assert_int_equal(held.event_pages, 0);
    assert_int_equal(held.signal_claims, 0);
    return 0;
}

int main(void)
{
    return test_names() + test_counting() + test_refusals() + test_presets();
}
