/* The papillon command on each node, with the timed source. */
#include "support/printed.h"

#define BUSY "sh -c 'i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done'"

static void stat_counts_its_default_events(void **state)
{
    assert_runs("papillon --sim %s stat --format json -o out -- " BUSY " && cat out",
                (char *)*state);
    size_t i;
    json_t *event;
    /* A shell's peak cannot always be told from that of the command which starts it. */
    json_array_foreach (at("events"), i, event)
        if (event != named("events", "rusage:::peak_memory") &&
            !json_is_number(json_object_get(event, "value")))
            fail_msg("%s: %s", text_of(event, "name"), text_of(event, "error"));
    /* The timed mix has 900 instructions, 120 of them branches, in 1000 cycles. */
    assert_near(value_of("PAPI_TOT_INS") / value_of("PAPI_TOT_CYC"), 0.9, 0.05);
    assert_near(value_of("PAPI_BR_INS") / value_of("PAPI_TOT_CYC"), 0.12, 0.05);
    assert_true(value_of("PAPI_BR_MSP") > 0);
    assert_string_equal(text_of(named("events", "PAPI_TOT_INS"), "quality"), "simulated");
}

#define on(node) cmocka_unit_test_prestate(stat_counts_its_default_events, node)

int main(void)
{
    const struct CMUnitTest tests[] = {on("skylake-sp"), on("sapphire-rapids"), on("alder-lake"),
                                       on("zen4"), on("grace")};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
