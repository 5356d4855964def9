/* papillon list and explain, and what describes papillon itself. */
#include "support/printed.h"

#define SIM "papillon --sim linux "
#define WITH_USER_EVENTS "PAPI_USER_EVENTS_FILE=$SOURCE/tests/cli/user_events.csv "

static void list_shows_only_countable_events_unless_asked(void **state)
{
    assert_runs(SIM "list --format json");
    assert_non_null(named("events", "PAPI_TOT_INS"));
    assert_string_equal(text_of(named("events", "rusage:::cpu_time"), "unit"), "ns");
    assert_null(named("events", "PAPI_CA_SNP"));
    assert_contains(last.err, "--all");
    assert_contains(last.err, "simulated linux machine");

    assert_runs(SIM "list --format json --all PAPI_");
    json_t *snoops = named("events", "PAPI_CA_SNP");
    assert_true(json_is_false(json_object_get(snoops, "available")));
    assert_contains(text_of(snoops, "error"), "PAPI_CA_SNP");
}

static void list_filters_by_every_text_in_any_case(void **state)
{
    assert_runs(SIM "list papi_br 'NOT TAKEN' --format csv | cut -d, -f1-3");
    assert_string_equal(last.out, "name,component,available\nPAPI_BR_NTK,perf_event,yes\n");
    assert_runs(SIM "list no-such-thing");
    assert_string_equal(last.out, "");
    assert_contains(last.err, "no event matches");
}

static void list_covers_each_machine(void **state)
{
    assert_runs("papillon list rusage:::");
    assert_contains(last.out, "rusage:::page_faults");
    assert_runs("papillon --sim power9 list PWRSYS");
    assert_contains(last.out, "sensors_ppc:::PWRSYS:occ=0");
    assert_runs("papillon --sim bgq list PEVT_CYCLES");
    assert_contains(last.out, "PEVT_CYCLES");
}

static void list_loads_a_library_for_its_events(void **state)
{
    assert_runs("cp \"$BUILD/tests/cli/libqueue.so\" .; papillon list --sde libqueue.so");
    assert_contains(last.out, "sde:::Queue::jobs");
    assert_contains(last.out, "\\x1b[2J \\xff");
    assert_runs("papillon list --sde libqueue.so --format csv");
    assert_contains(last.out, ",\"'=Jobs <done> & \"\"gone\"\"");
    assert_runs("papillon list --sde libqueue.so --format json");
    assert_contains(text_of(named("events", "sde:::Queue::jobs"), "description"), "\033[2J �");

    assert_status(1, "papillon list --sde ./missing.so");
    assert_contains(last.err, "missing.so: cannot open");
    assert_status(1, "papillon list --sde libm.so.6");
    assert_contains(last.err, "papi_sde_hook_list_events");
}

static void explain_gives_the_meaning_or_the_obstacle(void **state)
{
    assert_runs(SIM "explain PAPI_TOT_INS");
    assert_contains(last.out, "Meaning    Instructions that ran to completion");
    assert_contains(last.out, "Available  yes");
    assert_runs(SIM "explain PAPI_CA_SNP");
    assert_contains(last.out, "Available  no\n  Why ");
    assert_status(1, SIM "explain PAPI_TOT_INZ rusage:::cpu_time");
    assert_contains(last.err, "PAPI_TOT_INS");
    assert_contains(last.out, "Unit       ns");
    assert_status(2, "papillon explain");
}

static void explain_writes_formulas_in_ordinary_notation(void **state)
{
    assert_runs(WITH_USER_EVENTS SIM "explain SUM DIFFERENCE NESTED CHAIN LEAST RATE |"
                                     "sed -n 's/perf:://g; s/  Formula    //p'");
    assert_string_equal(last.out, "CYCLES + INSTRUCTIONS + BRANCHES\n"
                                  "INSTRUCTIONS - BRANCHES\n"
                                  "(CYCLES - (INSTRUCTIONS - 3)) * 2\n"
                                  "CYCLES - 10 - 5\n"
                                  "0.25 * min(CYCLES, INSTRUCTIONS - 1.5)\n"
                                  "INSTRUCTIONS * (cycles per second) / CYCLES\n");
}

static void user_events_are_counted_and_bad_lines_named(void **state)
{
    assert_runs(
        "cp \"$SOURCE/tests/cli/user_events.csv\" mine.csv; echo EVENT,BAD,NO_TYPE,x >>mine.csv;"
        "PAPI_USER_EVENTS_FILE=mine.csv " SIM
        "stat --format json -e CHAIN,perf::CYCLES workload spin 5");
    assert_true(value_of("CHAIN") == value_of("perf::CYCLES") - 15);
    assert_contains(last.err, "mine.csv:8");
}

static void help_the_manual_and_completion_know_every_option(void **state)
{
    assert_runs("bash \"$SOURCE/tests/cli/check_manual.sh\"");
    assert_string_equal(last.out,
                        "stat profile roofline list explain run report diff sensors capture ");
}

static void an_installation_works_wherever_it_is_moved(void **state)
{
    assert_runs("mkdir 'a b' other; cd \"$BUILD\"; cp -a bin lib libexec \"$OLDPWD/a b\"; cd - >&2;"
                "ln -s '../a b/bin/papillon' other/; echo junk >other/libpapi.so.7.2;"
                "LD_LIBRARY_PATH=$PWD/other other/papillon --sim power9 explain PAPI_TOT_CYC");
    assert_contains(last.out, "simulated power9 machine");
    assert_status(1, "rm -r 'a b/libexec'; other/papillon --sim linux list");
    assert_contains(last.err, "cannot start the simulator");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(list_shows_only_countable_events_unless_asked),
        cmocka_unit_test(list_filters_by_every_text_in_any_case),
        cmocka_unit_test(list_covers_each_machine),
        cmocka_unit_test(list_loads_a_library_for_its_events),
        cmocka_unit_test(explain_gives_the_meaning_or_the_obstacle),
        cmocka_unit_test(explain_writes_formulas_in_ordinary_notation),
        cmocka_unit_test(user_events_are_counted_and_bad_lines_named),
        cmocka_unit_test(help_the_manual_and_completion_know_every_option),
        cmocka_unit_test(an_installation_works_wherever_it_is_moved),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
