#include "machine.h"

void idle(uint64_t nanoseconds)
{
    assert_ok(papillon_sim_sleep(nanoseconds));
}

void use_machine(const char *name)
{
    assert_ok(papillon_sim_reset(name, "scripted"));
}

int fresh_machine(void **state)
{
    use_machine(state && *state ? *state : "linux");
    return 0;
}

void assert_nothing_open(void)
{
    papillon_sim_resources_t held = papillon_sim_resources();
    assert_int_equal(held.descriptors, 0);
    assert_int_equal(held.timers, 0);
    assert_int_equal(held.event_pages, 0);
    assert_int_equal(held.signal_claims, 0);
}
