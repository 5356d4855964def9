/* PAPI_hl_*, by what they return and what they leave in the file. */
#include "reports.h"

#define FILE_OF(script) "actor " script " && cat papi_hl_output/*"

/* PAPI's script needs the key, and our member has the truth. */
#define assert_stands_in(id, event)                                     \
    do {                                                                \
        assert_at("0", REGION(id) "%s", event);                         \
        assert_at("", "papillon/threads/0/unrounded/%s/%d", event, id); \
    } while (0)

static void file_has_papis_shape(void **state)
{
    assert_runs(
        "PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC " FILE_OF("+a 100 +b 20 '?b' 6 -b +b 4 -b -a"));
    assert_string_equal(last.err, "");
    assert_at("7.2.0.0", "papi_version");
    assert_contains(spelling(at("cpu_info")), "imulated");
    assert_at("2000", "max_cpu_rate_mhz");
    assert_at("perf_event", "event_definitions/PAPI_TOT_INS/component");
    assert_at("delta", "event_definitions/PAPI_TOT_INS/type");
    assert_contains(last.out, "\n        \"0\":{\n          \"name\":\"a\",\n"
                              "          \"parent_region_id\":\"-1\",\n"
                              "          \"cycles\":\"260\",\n"
                              "          \"real_time_nsec\":\"130\",\n"
                              "          \"PAPI_TOT_INS\":\"130\",\n"
                              "          \"PAPI_TOT_CYC\":\"260\"\n        },\n");
    assert_at("26", REGION(1) "PAPI_TOT_INS/region_value");
    assert_at("20", REGION(1) "PAPI_TOT_INS/read_1");
    assert_at("0", REGION(2) "parent_region_id");
    assert_at("4", REGION(2) "PAPI_TOT_INS");
    assert_int_equal(json_object_size(out_json()), 7);
    assert_at("1", "papillon/format");
    assert_at("simulated", "papillon/events/PAPI_TOT_INS/quality");
    assert_at("126", "papillon/threads/0/starts/2");
    assert_contains(spelling(at("papillon/command")), "actor +a 100");
}

static void threads_keep_their_own_regions_after_they_exit(void **state)
{
    assert_runs(FILE_OF("thread [ +t 10 -t ] +m thread [ -m =-14 +u 20 -u ] 30 -m"));
    assert_at("m", "threads/0/regions/0/name");
    assert_at("30", "threads/0/regions/0/PAPI_TOT_INS");
    assert_at("10", "threads/1/regions/0/PAPI_TOT_INS");
    assert_at("-1", "threads/2/regions/0/parent_region_id");
    assert_at("20", "threads/2/regions/0/PAPI_TOT_INS");
}

static void open_regions_are_kept_and_marked(void **state)
{
    assert_runs(FILE_OF("stuck [ +s +i 8 -i 100 ] +a +b 10 -b 5"));
    assert_contains(last.err, "'a' is still open at exit");
    assert_at("15", REGION(0) "PAPI_TOT_INS");
    assert_at("10", REGION(1) "PAPI_TOT_INS");
    assert_at("1", "papillon/threads/0/unfinished/0");
    assert_at("0", "papillon/threads/0/unfinished/1");
    assert_at("8", "threads/1/regions/0/PAPI_TOT_INS");
}

static void exit_while_threads_work_gives_a_whole_file(void **state)
{
    assert_runs("actor busy [ +a +b 2 -b -a ] busy [ +a +b 2 -b -a ] && " REPORT);
    assert_at("2", "runs/0/threads");
    assert_at("2", INSTRUCTIONS(1) "visit_max");
}

static void exit_handlers_may_end_regions(void **state)
{
    assert_runs(FILE_OF("at-exit [ 5 -a ] +a 10"));
    assert_string_equal(last.err, "");
    assert_at("15", REGION(0) "PAPI_TOT_INS");
}

static void mismatched_calls_lose_nothing(void **state)
{
    assert_runs(FILE_OF("-x =-14 '?x' =-14 +a 1 -x =-1 -x =-1 +b 2 '?a' -a =-1 +c 4 -c"));
    assert_int_equal(occurrences(last.err, "PAPI_hl_region_end('x') is ignored"), 1);
    assert_contains(last.err, "'a' ended while 'b' was open");
    assert_contains(last.out, "PAPI_hl_read('a') is ignored");
    assert_at("3", REGION(0) "PAPI_TOT_INS");
    assert_at("1", "papillon/threads/0/unfinished/1");
    assert_at("-1", REGION(2) "parent_region_id");
    assert_at("4", REGION(2) "PAPI_TOT_INS");
}

static void warnings_are_bounded(void **state)
{
    assert_runs(FILE_OF("+a repeat 100 [ -@i =-1 ] -a"));
    assert_int_equal(occurrences(last.err, "\n"), 32);
    assert_contains(spelling(at("papillon/warnings/31")), "further warnings");
}

static void bad_names_and_reentry_are_refused(void **state)
{
    assert_runs("actor +NULL =-1 +@4096 =-1 +@4095 during-read begin -@4095");
    assert_contains(last.err, "over 4095 bytes");
    assert_string_equal(last.out, "nested -14\n");
}

static void any_name_gives_valid_json(void **state)
{
    assert_runs(
        "n=$(printf 'solve \"A\" c:\\\\x\\n\\033 \\303\\251\\342\\202\\254\\360\\237\\246\\213"
        " \\377\\300\\200\\355\\240\\200\\364\\220\\200\\200\\302\\233\\342'); " FILE_OF(
            "\"+$n\" \"-$n\" \"-$n\" =-1"));
    assert_at("solve \"A\" c:\\x\n\033 é€🦋 "
              "\\xff\\xc0\\x80\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80\xc2\x9b\\xe2",
              REGION(0) "name");
    assert_lacks(last.err, "\033");
    assert_lacks(last.err, "\xc2\x9b");
}

static void nesting_a_thousand_deep(void **state)
{
    assert_runs(FILE_OF("repeat 1000 [ +deep 2 ] repeat 1000 [ -deep ]"));
    assert_at("2000", REGION(0) "PAPI_TOT_INS");
    assert_at("998", REGION(999) "parent_region_id");
    assert_runs(REPORT);
    assert_at("2", INSTRUCTIONS(500) "exclusive");
}

static void forked_child_writes_its_own_regions_only(void **state)
{
    assert_runs("actor +p 1 -p +o fork [ '?o' +c 10 -c -o -o =-1 ] fork [ -o ] 100 -o && "
                "ls papi_hl_output | wc -l >&2 && " REPORT);
    assert_contains(last.err, "\n2\n");
    assert_at("(none)", "runs/1");
    assert_at("2", "runs/0/processes");
    for (int i = 0; i < 3; i++) {
        const char *name = json_string_value(at("runs/0/regions/%d/name", i));
        assert_at("1", "runs/0/regions/%d/visits", i);
        assert_at(*name == 'p'   ? "1"
                  : *name == 'c' ? "10"
                                 : "100",
                  "runs/0/regions/%d/values/PAPI_TOT_INS/inclusive", i);
    }
}

static void untidy_event_list_counts_the_rest(void **state)
{
    assert_runs("PAPI_EVENTS=' PAPI_TOT_CYC = instant,, PAPI_TOT_INZ "
                ",PAPI_TOT_INS,PAPI_FP_OPS=delta,' " FILE_OF("+a 10 -a +b 20 -b"));
    assert_int_equal(occurrences(last.err, "\n"), 1);
    assert_contains(last.err, "'PAPI_TOT_INZ' is not counted");
    assert_contains(spelling(at("papillon/warnings/0")), "PAPI_TOT_INZ");
    assert_at("instant", "event_definitions/PAPI_TOT_CYC/type");
    assert_at("60", REGION(1) "PAPI_TOT_CYC");
    assert_at("20", REGION(1) "PAPI_TOT_INS");
    assert_at("10", REGION(1) "PAPI_FP_OPS");
}

static void a_name_in_several_braces_is_one_event(void **state)
{
    assert_runs("PAPI_EVENTS='{PAPI_TOT_CYC,PAPI_TOT_INS},{PAPI_FP_OPS,PAPI_TOT_INS}' " FILE_OF(
        "+a 10 -a"));
    assert_string_equal(last.err, "");
    assert_at("10", REGION(0) "PAPI_TOT_INS");
    assert_runs("PAPI_EVENTS='{PAPI_TOT_CYC,PAPI_TOT_INS' " FILE_OF("+a 10 -a"));
    assert_contains(last.err, "PAPI_EVENTS: a '{' has no '}' after it");
    assert_at("10", REGION(0) "PAPI_TOT_INS");
}

static void without_events_it_counts_what_the_machine_can(void **state)
{
    static const char *const cases[][2] = {
        {"0", "PAPI_TOT_CYC"}, {"no-pmu", "perf::TASK-CLOCK"}, {"no-perf", "rusage:::cpu_time"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs("unset PAPI_EVENTS; " FILE_OF("machine %s +a 5000 -a thread [ +b -b ]"),
                    cases[i][0]);
        assert_string_equal(last.err, "");
        assert_at(i ? "5000" : "10000", REGION(0) "%s", cases[i][1]);
        assert_runs("PAPI_EVENTS=typo actor machine %s +a -a thread [ +b -b ]", cases[i][0]);
        assert_int_equal(occurrences(last.err, "no usable event"), 1);
        assert_contains(last.err, cases[i][1]);
    }
}

#define SEVEN_EVENTS \
    "PAPI_TOT_CYC,PAPI_BR_TKN,PAPI_BR_NTK,PAPI_BR_MSP,PAPI_LD_INS,PAPI_SR_INS,PAPI_TOT_INS"

static void more_events_than_counters_need_multiplexing(void **state)
{
    assert_runs("PAPI_EVENTS=" SEVEN_EVENTS " actor +a -a");
    assert_contains(last.err, "PAPI_MULTIPLEX=1");
    assert_runs("PAPI_MULTIPLEX=1 PAPI_EVENTS=" SEVEN_EVENTS
                " " FILE_OF("+a 1000 +b 1000000000 -b -a"));
    assert_string_equal(last.err, "");
    assert_in_range(strtoll(spelling(at(REGION(0) "PAPI_TOT_INS")), NULL, 10), 999000000,
                    1001000000);
    assert_in_range(100 * strtod(spelling(at("papillon/events/PAPI_TOT_INS/share")), NULL), 80, 90);
    /* The seventh event has had no turn when b begins. */
    assert_in_range(strtoll(spelling(at(REGION(1) "PAPI_TOT_INS")), NULL, 10), 999000000,
                    1001000000);
    assert_runs("papillon report");
    assert_contains(last.out, "the events are simulated, estimated from 8");
}

static void short_multiplexed_visits_have_every_key_but_no_false_value(void **state)
{
    assert_runs("PAPI_MULTIPLEX=1 PAPI_EVENTS=" SEVEN_EVENTS ",PAPI_FP_OPS,PAPI_L1_DCM " FILE_OF(
        "repeat 100 [ +a 200000 -a ] thread [ +b 2 -b ]"));
    for (int i = 0; i < 100; i++)
        assert_int_equal(json_object_size(at("threads/0/regions/%d", i)), 4 + 9);
    assert_int_equal(json_object_size(at("threads/1/regions/0")), 4 + 9);
    assert_stands_in(0, "PAPI_TOT_INS");
    assert_runs(REPORT);
    assert_at("null", INSTRUCTIONS(0) "inclusive");
    assert_at("null", INSTRUCTIONS(1) "inclusive");
}

static void doubtful_choices_are_explained(void **state)
{
    assert_runs("PAPI_EVENTS=rusage:::peak_memory actor +a -a");
    assert_contains(last.err, "'rusage:::peak_memory' is a level");
    assert_runs("PAPI_EVENTS=typo PMI_RANK=1 " FILE_OF("+a -a"));
    assert_string_equal(last.err, "");
    assert_contains(spelling(at("papillon/warnings/0")), "typo");
}

static void a_long_event_name_is_a_key_like_any_other(void **state)
{
    const char *name = "perf_event:::perf::PERF_COUNT_HW_INSTRUCTIONS:u=1:k=0";
    assert_runs("PAPI_EVENTS=%s " FILE_OF("+a 10 -a"), name);
    assert_at("10", REGION(0) "%s", name);
}

static void numbers_of_every_length_are_spelled(void **state)
{
    static const char *const numbers[] = {
        "0",
        "7",
        "10",
        "9999",
        "10000",
        "99999999",
        "100000000",
        "-100000001",
        "1234567890123",
        "9007199254740992",
        "10000000000000000",
        "-1152921504606846976",
    };
    char script[1024] = "";
    for (size_t i = 0; i < LENGTH(numbers); i++)
        sprintf(script + strlen(script), "level %s +a -a ", numbers[i]);
    assert_runs("PAPI_EVENTS=sde:::Actor::level=instant " FILE_OF("%s"), script);
    for (size_t i = 0; i < LENGTH(numbers); i++)
        assert_at(numbers[i], "threads/0/regions/%zu/sde:::Actor::level", i);
}

static void no_two_members_share_a_key(void **state)
{
    assert_runs("PAPI_EVENTS=cycles,instructions,instructions " FILE_OF("+a 10 -a"));
    assert_contains(last.err, "in the list already");
    assert_non_null(at(REGION(0) "perf::cycles"));
    assert_int_equal(occurrences(last.out, "\"cycles\":"), 1);
    /* PAPI's file would have the key twice. */
    assert_runs(
        "sed '/\"papillon\"/,/^  }/d; s/perf::cycles/cycles/' papi_hl_output/* >papi.json; " REPORT
        " papi.json");
    assert_at("20", PATH(0) "values/perf::cycles/inclusive");
    assert_at("0.5", PATH(0) "derived/ipc");
}

static void doubles_are_whole_for_papi_and_exact_for_us(void **state)
{
    assert_runs("PAPI_EVENTS=sde:::Actor::level,sde:::Actor::series " FILE_OF(
        "level 1.5 +a level -1.25 -a +b level nan -b"));
    assert_contains(last.err, "'sde:::Actor::series' is not counted: its value is a pointer");
    assert_at("-3", REGION(0) "sde:::Actor::level");
    assert_stands_in(1, "sde:::Actor::level");
    assert_runs(REPORT);
    assert_at("-2.75", PATH(0) "values/sde:::Actor::level/inclusive");
    assert_at("null", PATH(1) "values/sde:::Actor::level/inclusive");
}

static void counters_come_back_after_a_stop_or_a_shutdown(void **state)
{
    static const char *const ways[] = {"stop stop =-7", "papi shutdown", "papi unregister"};
    for (size_t i = 0; i < LENGTH(ways); i++) {
        assert_runs(FILE_OF("stop =-7 +a 1 -a +o +i 2 %s count PAPI_TOT_CYC 4 -i +b 8 -b -o"),
                    ways[i]);
        assert_contains(last.err, "region 'i' lacks its counts");
        assert_at("1", REGION(0) "PAPI_TOT_INS");
        assert_stands_in(1, "PAPI_TOT_INS");
        assert_stands_in(2, "PAPI_TOT_INS");
        assert_at("6", REGION(2) "real_time_nsec");
        assert_at("8", REGION(3) "PAPI_TOT_INS");
    }
}

static void rate_counters_make_way(void **state)
{
    assert_runs("PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC " FILE_OF("machine 4 papi ipc +a 10 -a"));
    assert_at("10", REGION(0) "PAPI_TOT_INS");
}

static void failed_counting_leaves_the_time(void **state)
{
    assert_runs(FILE_OF("+a 1 -a stop machine 6 +b 2 -b stop machine 0 +c 4 -c"));
    assert_contains(last.err, "regions record time alone");
    assert_at("2", REGION(1) "real_time_nsec");
    assert_stands_in(1, "PAPI_TOT_INS");
    assert_at("4", REGION(2) "PAPI_TOT_INS");

    assert_runs(FILE_OF("fail-read 0 =any +a 1 fail-read 1 '?a' 1 '?a' -a +b 2 fail-read 1 -b"));
    assert_contains(last.err, "some regions lack their counts");
    assert_at("(none)", REGION(0) "PAPI_TOT_INS/read_1");
    assert_at("2", REGION(0) "PAPI_TOT_INS/read_2");
    assert_stands_in(1, "PAPI_TOT_INS");

    assert_runs(
        "PAPI_EVENTS=PAPI_TOT_CYC,PAPI_TOT_INS " FILE_OF("+a -a fail-open 1 thread [ +t 6 -t ]"));
    assert_contains(last.err, "a thread does not count 'PAPI_TOT_CYC'");
    assert_at("(none)", "threads/1/regions/0/PAPI_TOT_CYC");
    assert_at("6", "threads/1/regions/0/PAPI_TOT_INS");
}

static void any_failed_allocation_leaves_later_regions_whole(void **state)
{
    int nth = 0;
    do {
        assert_runs("actor fail-allocation %d repeat 150 [ +@i =any '?@i' =any 1 ] "
                    "repeat 150 [ -@i =any ] print faults stop =any +last 2 -last >&2 && "
                    "cat papi_hl_output/*",
                    ++nth);
        assert_contains(last.out, "\"name\":\"last\"");
        assert_non_null(at(REGION(0) "real_time_nsec"));
    } while (strstr(last.err, "faults 1"));
    assert_true(nth > 5);
}

static void aggregate_mode_keeps_one_record_for_each_path(void **state)
{
    assert_runs("PAPILLON_REGIONS=aggregate PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC=instant " FILE_OF(
        "+a +x 20 '?x' -x +x 10 -x +x 60 -x -a +x 1 -x +a 5"));
    assert_int_equal(json_object_size(at("threads/0/regions")), 3);
    assert_at("90", REGION(1) "PAPI_TOT_INS");
    assert_runs(REPORT);
    assert_at("3", PATH(1) "visits");
    assert_at("10", INSTRUCTIONS(1) "visit_min");
    assert_at("60", INSTRUCTIONS(1) "visit_max");
    assert_at("93", PATH(1) "values/PAPI_TOT_CYC/inclusive");
    assert_at("95", INSTRUCTIONS(0) "inclusive");
    assert_at("5", INSTRUCTIONS(0) "exclusive");
    assert_at("1", PATH(0) "unfinished");
    assert_at("1", INSTRUCTIONS(2) "inclusive");
}

static void aggregate_of_doubles_and_of_a_lost_visit(void **state)
{
    assert_runs(
        "export PAPILLON_REGIONS=aggregate PAPI_EVENTS=sde:::Actor::level=instant; actor "
        "level 0 +a level 2.5 -a +a level -0.25 -a +b -b +b level inf -b +b level 1 -b && " REPORT);
    assert_at("1.125", PATH(0) "values/sde:::Actor::level/inclusive");
    assert_at("-0.25", PATH(0) "values/sde:::Actor::level/visit_min");
    assert_at("null", PATH(1) "values/sde:::Actor::level/inclusive");
}

static void aggregate_memory_does_not_grow_with_visits(void **state)
{
    assert_runs("for n in 1 20000; do PAPILLON_REGIONS=aggregate actor repeat $n [ +a +b -b -a ] "
                "print allocations; done | uniq | wc -l");
    assert_string_equal(last.out, "1\n");
}

static void papis_switches_print_to_stdout(void **state)
{
    assert_runs("PAPI_HL_VERBOSE=1 PAPI_REPORT=1 PAPILLON_REGIONS=sum actor +a 7 -a");
    assert_contains(last.out, "PAPI-HL Info: counting PAPI_TOT_INS");
    assert_contains(last.out, "PAPI-HL Output:\n{");
    assert_contains(last.out, "\"PAPI_TOT_INS\":\"7\"");
    assert_contains(last.err, "'sum' is ignored");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(file_has_papis_shape),
        region_test(threads_keep_their_own_regions_after_they_exit),
        region_test(open_regions_are_kept_and_marked),
        region_test(exit_while_threads_work_gives_a_whole_file),
        region_test(exit_handlers_may_end_regions),
        region_test(mismatched_calls_lose_nothing),
        region_test(warnings_are_bounded),
        region_test(bad_names_and_reentry_are_refused),
        region_test(any_name_gives_valid_json),
        region_test(nesting_a_thousand_deep),
        region_test(forked_child_writes_its_own_regions_only),
        region_test(untidy_event_list_counts_the_rest),
        region_test(a_name_in_several_braces_is_one_event),
        region_test(without_events_it_counts_what_the_machine_can),
        region_test(more_events_than_counters_need_multiplexing),
        region_test(short_multiplexed_visits_have_every_key_but_no_false_value),
        region_test(doubtful_choices_are_explained),
        region_test(a_long_event_name_is_a_key_like_any_other),
        region_test(numbers_of_every_length_are_spelled),
        region_test(no_two_members_share_a_key),
        region_test(doubles_are_whole_for_papi_and_exact_for_us),
        region_test(counters_come_back_after_a_stop_or_a_shutdown),
        region_test(rate_counters_make_way),
        region_test(failed_counting_leaves_the_time),
        region_test(any_failed_allocation_leaves_later_regions_whole),
        region_test(aggregate_mode_keeps_one_record_for_each_path),
        region_test(aggregate_of_doubles_and_of_a_lost_visit),
        region_test(aggregate_memory_does_not_grow_with_visits),
        region_test(papis_switches_print_to_stdout),
    };
    return run_region_tests(tests);
}
