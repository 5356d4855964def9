/* The papi_* utilities: the lines that scripts parse, and their exit statuses. */
#include "support/printed.h"

#define SIM "PAPILLON_SIM=linux "

static void avail_keeps_its_columns_and_counts(void **state)
{
    assert_runs(SIM "papi_avail | tee all");
    assert_contains(last.out, "\nPAPI version             : 7.2.0.0\n");
    assert_contains(last.out, "\nNumber Hardware Counters : 6\n");
    assert_contains(last.out, "\nPAPI_TOT_CYC 0x8000003b  Yes   No   Clock cycles");
    assert_contains(last.out, "\nPAPI_CA_SNP  0x80000009  No    No   ");
    assert_contains(last.out, "simulated linux machine");

    assert_runs("n=$(awk '$3 == \"Yes\"' all | grep -c ^PAPI_);"
                "grep \"^Of 108 possible events, $n are available\" all &&"
                "test $(" SIM "papi_avail -a | grep -c ^PAPI_) = $n");
    assert_runs(SIM "papi_avail --tlb --l3 | grep -c ^PAPI_");
    assert_string_equal(last.out, "21\n");
}

static void avail_describes_one_event_or_all(void **state)
{
    assert_runs(SIM "papi_avail -e PAPI_TOT_CYC");
    assert_contains(last.out, "\nEvent Code:                   0x8000003b\n"
                              "Number of Native Events:      1\n");
    assert_contains(last.out, "\n Native Code[0]: 0x4");
    assert_runs(SIM "papi_avail -d");
    assert_contains(last.out, "\nPAPI_TOT_CYC\t0x8000003b\t1\t|Cycles|\n");
}

static void native_avail_frames_and_filters(void **state)
{
    assert_runs(SIM "papi_native_avail | awk '/^[|]/ && length != 80'");
    assert_string_equal(last.out, "");
    assert_runs("papi_native_avail -i rusage:::m -x major");
    assert_contains(last.out, "\n Native Events in Component: rusage\n");
    assert_contains(last.out, "\n| rusage:::minor_faults  ");
    assert_contains(last.out, "\nTotal events reported: 1\n");
    assert_runs(SIM "papi_native_avail -i perf::TASK-CLOCK");
    assert_contains(last.out, "\n|     :u=0  ");
    assert_runs(SIM "papi_native_avail -i perf::TASK-CLOCK --noqual");
    assert_lacks(last.out, ":u=0");
    assert_runs(SIM "papi_native_avail -e perf::TASK-CLOCK");
    assert_contains(last.out, "\n      Info:         :u=0 -- ");
    assert_runs("papi_native_avail -i Queue -sde \"$BUILD/tests/cli/libqueue.so\"");
    assert_contains(last.out, "\n| sde:::Queue::jobs  ");
    assert_runs("papi_native_avail -i Queue -sde \"$BUILD/tests/cli/queue_user\"");
    assert_contains(last.out, "\n| sde:::Queue::jobs  ");
}

static void component_avail_gives_the_reason_for_a_disabled_one(void **state)
{
    assert_runs(SIM "papi_component_avail -d");
    const char *active = strstr(last.out, "\nActive components:\nName:   perf_event ");
    assert_contains(active, "Counters: 6\n");
    assert_contains(active, "PMUs supported: ");
    assert_lacks(active, "sensors_ppc");
    assert_contains(strstr(last.out, "Name:   sensors_ppc"), "\n   \\-> Disabled: ");
}

static void command_line_counts_what_it_can_and_fails_for_the_rest(void **state)
{
    assert_status(1, "PAPILLON_SIM=bgq papi_command_line -x NO_SUCH_EVENT PAPI_TOT_CYC");
    assert_contains(last.out, "\nFailed adding: NO_SUCH_EVENT\nbecause: ");
    assert_contains(last.out, "\nSuccessfully added: PAPI_TOT_CYC\n");
    assert_contains(last.out, "\nPAPI_TOT_CYC : \t0X");
    assert_contains(last.out, "(simulated)\n");
    assert_runs("papi_command_line rusage:::cpu_time | awk '$2 == \":\" && $3 > 1e6 { print $4 }'");
    assert_string_equal(last.out, "ns\n");
}

static void event_chooser_lists_what_still_fits(void **state)
{
    assert_runs(SIM "papi_event_chooser PRESET PAPI_TOT_CYC");
    assert_contains(last.out, "\nPAPI_TOT_INS 0x80000032  No   ");
    assert_lacks(last.out, "\nPAPI_TOT_CYC");
    assert_runs(SIM "papi_event_chooser NATIVE PAPI_TOT_INS PAPI_TOT_CYC PAPI_BR_TKN PAPI_BR_NTK "
                    "PAPI_LD_INS PAPI_SR_INS");
    assert_contains(last.out, "\nperf::TASK-CLOCK\t0x4");
    assert_lacks(last.out, "\nperf::BRANCH-MISSES");
}

static void decode_and_xml_describe_the_presets(void **state)
{
    assert_runs(SIM "papi_decode -a");
    assert_contains(last.out, "\nPAPI_TOT_CYC,NOT_DERIVED,,\"Cycles\",\"Clock cycles");
    assert_lacks(last.out, "PAPI_CA_SNP");
    assert_runs(SIM "papi_xml_event_info -p -c 0");
    assert_contains(last.out, "<component index=\"0\" type=\"CPU\" id=\"perf_event\">\n"
                              "  <eventset type=\"PRESET\">\n");
    assert_contains(last.out, "<event index=\"59\" name=\"PAPI_TOT_CYC\" desc=\"Clock");
    assert_contains(last.out, "</component>\n</eventinfo>\n");
    assert_lacks(last.out, "PAPI_CA_SNP");
    assert_runs(SIM "papi_xml_event_info -n");
    assert_contains(last.out, "<modifier name=\"perf::TASK-CLOCK:");
}

static void the_small_ones_describe_the_library_and_the_machine(void **state)
{
    assert_runs("papi_version");
    assert_string_equal(last.out, "PAPI Version: 7.2.0.0\n");
    assert_runs("papi_error_codes");
    assert_contains(last.out, "\nError code  -28: ");
    assert_contains(last.out, "\nThere are 29 error codes defined\n");
    assert_runs("PAPILLON_SIM=bgq papi_mem_info");
    assert_contains(last.out, "L1 Data Cache:\n  Total size:            16 KB\n");
}

static void timings_are_summarised(void **state)
{
    /* Scripted time stands still. */
    assert_runs(SIM "PAPILLON_SIM_SOURCE=scripted papi_clockres");
    assert_contains(last.out, "PAPI_get_real_cyc: min 0.000  max 0.000\n");
    assert_contains(last.out, "\nPAPI_get_real_cyc :   0.000   unknown");
    assert_runs("papi_cost -t 200 -d -b 7 -p -s | tee costs");
    assert_contains(last.out,
                    "Total cost for PAPI_read (2 counters) over 200 iterations\nmin cycles   : ");
    /* Each call is in one bin. */
    assert_runs(
        "awk '/^ *[0-9]+: / { calls += $2 } /^Total/ { n++ } END { print calls / n }' costs");
    assert_string_equal(last.out, "200\n");
    assert_runs(SIM "papi_cost -t 1");
    assert_int_equal(occurrences(last.out, "\nTotal cost for "), 8);
    assert_contains(last.out, "PAPI_read (1 derived_[add|sub] counter) over 1 ");
}

static void hardware_avail_describes_the_cpu(void **state)
{
    assert_runs("PAPILLON_SIM=power9 papi_hardware_avail");
    assert_contains(last.out, "\nIBM                (1)\n \\-> Status: Device Initialized\n");
    assert_contains(last.out, "\nSockets                               : 2\n");
    assert_contains(last.out, "\nL2 Cache                              : "
                              "Size/LineSize/Lines/Assoc 512KB/128B/4096/8\n");
    assert_contains(last.out, "\nNuma Node 1 Threads                   : 64 65 ");
}

static void multiplex_cost_writes_a_row_for_each_size(void **state)
{
    assert_runs(SIM
                "papi_multiplex_cost -t 2 -m 7 -x 9 >/dev/null; "
                "awk '!/^#/ { print $1, NF, ($3 > 0), ($7 > 0) }' papi_read.dat; ls *.dat | wc -l");
    assert_string_equal(last.out, "7 9 1 1\n8 9 1 1\n5\n");
    assert_runs(SIM "papi_multiplex_cost -t 2 -x 2 -k >/dev/null; cat papi_reset.dat");
    assert_contains(last.out, "###Multiplexed PAPI_reset()\n#number of events\tmin cycles\t");
    assert_contains(last.out, "simulated");
    assert_contains(last.out, " 1\t         0\t         0\t");
    assert_status(1, SIM "papi_multiplex_cost -t 1 -m 380 -x 381");
    assert_contains(last.err, "can be multiplexed");
}

static void failures_have_the_lines_that_scripts_match(void **state)
{
    static const struct {
        const char *command, *on_out, *on_err;
    } cases[] = {
        {"papi_avail -e X", "\nSorry, an event by the name 'X' could not be found.\n", "'X'"},
        {"papi_native_avail -e X", "\nSorry, an event by the name 'X' could not be found.\n",
         "'X'"},
        {"papi_event_chooser PRESET X", "", "Event X can't be found\n"},
        {"papi_event_chooser NATIVE PAPI_TOT_INS PAPI_TOT_CYC PAPI_BR_TKN PAPI_BR_NTK PAPI_LD_INS "
         "PAPI_SR_INS PAPI_L1_DCM",
         "", "Event PAPI_L1_DCM can't be counted with others -8\n"},
        {"papi_xml_event_info X", "", "Error: unknown event: X\n"},
        {"papi_command_line X", "\nNo events specified!\n", ""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(1, SIM "%s", cases[i].command);
        assert_contains(last.out, cases[i].on_out);
        assert_contains(last.err, cases[i].on_err);
    }
    assert_status(2, "papi_command_line");
    assert_runs(SIM "papi_avail -e PAPI_CA_SNP");
    assert_contains(last.out,
                    "\nPRESET event PAPI_CA_SNP is NOT available on this architecture!\n");
}

static void failures_have_a_status_and_a_message(void **state)
{
    static const struct {
        const char *command;
        int status;
    } cases[] = {
        {"papi_native_avail -sde ./missing.so", 1},
        {"papi_xml_event_info NO_SUCH_EVENT", 1},
        {"papi_version >/dev/full", 1},
        {"papi_avail --l4", 2},
        {"papi_decode extra", 2},
        {"papi_multiplex_cost -s -k", 2},
        {"papi_multiplex_cost -m 3 -x 3", 2},
        {"papi_event_chooser ALL PAPI_TOT_CYC", 2},
        {"papi_xml_event_info -c 99", 2},
        {"papi_cost -t 0", 2},
        {"PAPILLON_SIM=cray papi_avail", 2},
        {"papi_utility", 2},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(cases[i].status, "%s", cases[i].command);
        assert_string_not_equal(last.err, "");
        assert_string_equal(last.out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avail_keeps_its_columns_and_counts),
        cmocka_unit_test(avail_describes_one_event_or_all),
        cmocka_unit_test(native_avail_frames_and_filters),
        cmocka_unit_test(component_avail_gives_the_reason_for_a_disabled_one),
        cmocka_unit_test(command_line_counts_what_it_can_and_fails_for_the_rest),
        cmocka_unit_test(event_chooser_lists_what_still_fits),
        cmocka_unit_test(decode_and_xml_describe_the_presets),
        cmocka_unit_test(the_small_ones_describe_the_library_and_the_machine),
        cmocka_unit_test(timings_are_summarised),
        cmocka_unit_test(hardware_avail_describes_the_cpu),
        cmocka_unit_test(multiplex_cost_writes_a_row_for_each_size),
        cmocka_unit_test(failures_have_the_lines_that_scripts_match),
        cmocka_unit_test(failures_have_a_status_and_a_message),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
