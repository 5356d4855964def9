/* Names in perf's syntax, and tracepoints, through the commands and their files. */
#include "support/printed.h"

#define SIM "papillon --sim linux "
#define ACTOR " \"$BUILD/tests/regions/actor\" +work 1000 -work"
/* The simulated CPU's floating-point instructions, of every kind that is arithmetic. */
#define FLOPS "cpu/event=15,umask=0x1f/"

static void stat_keeps_a_name_whole_in_every_format(void **state)
{
    assert_runs(SIM "stat --format json -e 'msr/tsc/, " FLOPS "u,faults' workload spin 5");
    assert_at("msr/tsc/", "events/0/name");
    assert_at(FLOPS "u", "events/1/name");
    assert_at("faults", "events/2/name");
    assert_runs(SIM "stat --format json -o saved -e " FLOPS " workload spin 5;"
                    "papillon diff --format csv saved saved");
    assert_contains(last.out, "\"" FLOPS "\",");
    assert_runs("papillon diff --fail-above 1 -e " FLOPS " saved saved");
    assert_contains(last.out, FLOPS);
    assert_status(1, "papillon diff -e cpu/event=15,umask=1/ saved saved");
    assert_contains(last.err, "no value of 'cpu/event=15,umask=1/'");
}

static void regions_keep_it_whole_too(void **state)
{
    assert_runs(SIM "--source scripted run -q -d out -e " FLOPS ",cpu/event=4,umask=0/=instant"
                    " -e cpu/event=1,name=ticks/" ACTOR " >&2; cat out/*/*.json");
    json_t *region = at("threads/0/regions/0");
    assert_string_equal(text_of(region, FLOPS), "500");
    assert_string_equal(text_of(region, "cpu/event=4,umask=0/"), "1000");
    assert_string_equal(text_of(region, "ticks"), "2000");
    assert_runs("papillon report --format csv out");
    assert_contains(last.out, ",\"" FLOPS "\",");
}

static void a_name_term_labels_the_event(void **state)
{
    assert_runs(SIM
                "stat --format json -e \"cpu/event=4, name = 'mine' /u,cpu/NAME=b,event=1/\" true");
    assert_at("mine", "events/0/name");
    assert_at("b", "events/1/name");
    assert_status(1, SIM "stat -e cpu/event=4,name=faults/,faults true");
    assert_contains(last.err, "two events are named 'faults'");
    assert_runs(SIM
                "--source scripted run -d twice -e cpu/event=4,name=a/,cpu/event=1,name=a/" ACTOR);
    assert_contains(last.err, "another use for that name");
}

static void an_event_file_takes_them_as_operands(void **state)
{
    assert_runs("printf 'CPU,perf\\nEVENT,BOTH,DERIVED_INFIX,N0/N1," FLOPS
                ",\"cpu/event=4,umask=0/\",SDESC,a/b,NOTE,c/'"
                " >mine.csv; PAPI_USER_EVENTS_FILE=mine.csv " SIM "explain BOTH");
    assert_contains(last.out, "Formula    " FLOPS " / cpu/event=4,umask=0/\n");
    assert_contains(last.out, "Note       c/\n");
}

static void list_sums_up_tracepoints_unless_asked_for_them(void **state)
{
    assert_runs(SIM "list | tr -s ' '");
    assert_contains(last.out, "\npower/energy-pkg/ nJ ");
    assert_contains(last.out, "\nuncore_imc/cas_count_read/ bytes ");
    assert_contains(last.out, "\nsched:... 2, which 'papillon list sched:' shows\n");
    assert_runs(SIM "list sched: | cut -d' ' -f1");
    assert_string_equal(last.out, "tracepoints\nsched:sched_migrate_task\nsched:sched_switch\n");
    assert_runs(SIM "list --format json");
    assert_non_null(named("events", "syscalls:sys_exit_read"));
}

static void list_says_why_there_are_no_tracepoints(void **state)
{
    static const char *const asking[] = {"tracepoint", "sched:", "--all"};
    for (size_t i = 0; i < LENGTH(asking); i++) {
        assert_runs("papillon --sim power9 list %s", asking[i]);
        assert_contains(last.err, "mount -t tracefs");
    }
    assert_runs("papillon --sim power9 list rusage:::");
    assert_lacks(last.err, "tracefs");
}

static void explain_gives_the_terms_and_the_scope(void **state)
{
    assert_runs(SIM "explain uncore_imc/cas_count_read/ sched:sched_switch");
    assert_contains(last.out, "with event=0x04,umask=0x03\n");
    assert_contains(last.out, "Covers     socket 0\n");
    assert_contains(last.out, "A tracepoint, passed in kernel mode\n");
}

static void energy_needs_no_cpu(void **state)
{
    assert_runs(SIM "stat --format json -e power/energy-pkg/ sleep 0.03");
    assert_at("nJ", "events/0/unit");
    assert_at("socket", "events/0/covers");
    assert_at("exact", "events/0/status");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stat_keeps_a_name_whole_in_every_format),
        cmocka_unit_test(regions_keep_it_whole_too),
        cmocka_unit_test(a_name_term_labels_the_event),
        cmocka_unit_test(an_event_file_takes_them_as_operands),
        cmocka_unit_test(list_sums_up_tracepoints_unless_asked_for_them),
        cmocka_unit_test(list_says_why_there_are_no_tracepoints),
        cmocka_unit_test(explain_gives_the_terms_and_the_scope),
        cmocka_unit_test(energy_needs_no_cpu),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
