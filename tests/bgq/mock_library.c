/* The mock as a library: its catalogue, handles, threads, errors and kernel calls. */
#include "node.h"

#include <errno.h>
#include <signal.h>

static void every_event_has_a_label_a_description_and_a_unit(void **state)
{
    int of_unit[6] = {0};
    for (unsigned id = 1; id <= 414; id++) {
        Bgpm_EventInfo_t info;
        assert_ok(Bgpm_GetEventIdInfo(id, &info));
        assert_int_equal(Bgpm_GetEventIdFromLabel(info.label), id);
        assert_string_equal(Bgpm_GetEventIdLabel(id), info.label);
        assert_true(strlen(info.desc) > 10);
        of_unit[info.unitType]++;
    }
    assert_memory_equal(of_unit, ((int[]){0, 277, 32, 44, 31, 30}), sizeof of_unit);
    assert_int_equal(Bgpm_GetEventIdFromLabel("pevt_cycles"), 211);
    assert_int_equal(Bgpm_GetEventIdFromLabel("PEVT_NOTHING"), 0);
    assert_string_equal(Bgpm_GetEventIdLabel(0), "PEVT_UNDEF");
    assert_null(Bgpm_GetEventIdLabel(415));
    assert_int_equal(Bgpm_LastErr(), -1002);
    assert_int_equal(Bgpm_GetEventIdInfo(0, &(Bgpm_EventInfo_t){0}), -2020);

    char text[12];
    int length = sizeof text;
    assert_ok(Bgpm_GetLongDesc(PEVT_CYCLES, text, &length));
    assert_string_equal(text, "Cycles");
    assert_int_equal(length, 6);
}

static void structures_have_ibms_layout(void **state)
{
    assert_int_equal(sizeof(Bgpm_EventInfo_t), 48);
    assert_int_equal(sizeof(Bgpm_MuxStats_t), 40);
    assert_int_equal(sizeof(Personality_t), 176);
    assert_int_equal(offsetof(Personality_t, Kernel_Config.FreqMHz), 36);
}

static void each_thread_initialises_once_in_the_nodes_mode(void **state)
{
    assert_int_equal(Bgpm_Init(BGPM_MODE_SWDISTRIB), -2000);
    struct worker *other = hire(4);
    ON(other, Bgpm_PrintOnError, 0);
    ON(other, Bgpm_ExitOnError, 0);
    assert_int_equal(ON(other, Bgpm_CreateEventSet), -1004);
    assert_int_equal(ON(other, Bgpm_NumEvents, 0), -1004);
    assert_int_equal(ON(other, Bgpm_Disable), -1004);
    assert_int_equal(ON(other, Bgpm_Init, BGPM_MODE_HWDISTRIB), -2002);
    assert_ok(Bgpm_Disable());
    assert_ok(ON(other, Bgpm_Init, BGPM_MODE_HWDISTRIB));
}

static void only_the_maker_controls_a_set_but_any_thread_reads_it(void **state)
{
    int set = BGPM_SET(PEVT_INST_XU_LD);
    assert_ok(Bgpm_Apply(set));
    assert_ok(Bgpm_Start(set));
    run(DO(LOADS) = 5);
    struct worker *other = hire(4);
    assert_ok(ON(other, init_bgpm));
    assert_ok(ON(other, papillon_sim_do, PAPILLON_SIM_LOADS, 100));
    assert_int_equal(ON(other, Bgpm_Stop, set), -2037);
    uint64_t value = 0;
    assert_ok(ON(other, Bgpm_ReadEvent, set, 0, &value));
    assert_int_equal(value, 5);

    assert_ok(papillon_sim_bind(8));
    assert_int_equal(Bgpm_Apply(set), -2023);
}

static void handles_are_the_lowest_free_and_run_out(void **state)
{
    for (int handle = 0; handle < 640; handle++)
        assert_int_equal(Bgpm_CreateEventSet(), handle);
    assert_int_equal(Bgpm_CreateEventSet(), -2039);
    assert_ok(Bgpm_DeleteEventSet(7));
    assert_int_equal(Bgpm_Start(7), -2004);
    assert_int_equal(Bgpm_NumEvents(7), 0);
    assert_int_equal(Bgpm_CreateEventSet(), 7);
    assert_ok(Bgpm_Disable());
    assert_ok(init_bgpm());
    assert_int_equal(Bgpm_CreateEventSet(), 0);
}

static void a_set_takes_the_unit_of_its_first_event(void **state)
{
    int set = Bgpm_CreateEventSet();
    assert_int_equal(Bgpm_Apply(set), -2005);
    assert_int_equal(Bgpm_AddEvent(set, 415), -2020);
    assert_int_equal(Bgpm_AddEventList(set, NULL, 1), -1003);
    assert_ok(Bgpm_AddEventList(set, (unsigned[]){PEVT_CYCLES, PEVT_INST_ALL, PEVT_CYCLES}, 3));
    assert_int_equal(Bgpm_AddEvent(set, 415), -1002);
    assert_int_equal(Bgpm_AddEvent(set, PEVT_L2_HITS), -2006);
    assert_int_equal(Bgpm_Attach(set, UPC_NW_ALL_LINKS, 0), -2021);

    assert_int_equal(Bgpm_GetUnitType(set), BGPMUnitType_PUNIT);
    assert_int_equal(Bgpm_GetEventIndex(set, PEVT_CYCLES, 1), 2);
    assert_int_equal(Bgpm_GetEventIndex(set, PEVT_AXU_IDLE, 0), 3);
    assert_int_equal(Bgpm_GetEventIndex(set, PEVT_CYCLES, 3), -1016);
    assert_string_equal(Bgpm_GetEventLabel(set, 1), "PEVT_INST_ALL");
    assert_null(Bgpm_GetEventLabel(set, 3));
    uint64_t values[3];
    unsigned length = 2;
    assert_int_equal(Bgpm_ReadEventList(set, values, &length), -2013);
    assert_int_equal(length, 3);
}

static void start_unassigned_set(void)
{
    Bgpm_Init(BGPM_MODE_DEFAULT);
    Bgpm_Start(Bgpm_CreateEventSet());
}

static void start_unassigned_set_quietly(void)
{
    setenv("BGPM_NO_PRINT_ON_ERR", "", 1);
    setenv("BGPM_NO_EXIT_ON_ERR", "", 1);
    start_unassigned_set();
}

static void an_error_is_printed_and_fatal_by_default(void **state)
{
    char output[256];
    int status = run_on_own_node(start_unassigned_set, output, sizeof output);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 43);
    assert_contains(output, "Bgpm_Start: error -2005");
    assert_ok(run_on_own_node(start_unassigned_set_quietly, output, sizeof output));
    assert_string_equal(output, "");
}

static void add_event_0(void)
{
    init_bgpm();
    Bgpm_AddEvent(Bgpm_CreateEventSet(), 0);
}

static void apply_empty_set(void)
{
    init_bgpm();
    Bgpm_SetContext(Bgpm_CreateEventSet(), BGPM_CTX_USER);
    Bgpm_Apply(0);
}

static void multiplex_in_user_context(void)
{
    init_bgpm();
    Bgpm_SetMultiplex(Bgpm_CreateEventSet(), 0, BGPM_NOTNORMAL);
    Bgpm_SetContext(0, BGPM_CTX_USER);
    Bgpm_AddEvent(0, PEVT_XU_COMMIT);
}

static void delete_set(int set, uint64_t address, uint64_t counters, const ucontext_t *context)
{
    Bgpm_DeleteEventSet(set);
}

static void delete_set_in_its_handler(void)
{
    init_bgpm();
    Bgpm_SetOverflow(BGPM_SET(PEVT_CYCLES), 0, 10);
    Bgpm_SetOverflowHandler(0, delete_set);
    Bgpm_Apply(0);
    Bgpm_Start(0);
    papillon_sim_do(PAPILLON_SIM_CYCLES, 10);
}

static void what_crashes_ibms_library_aborts_with_a_reason(void **state)
{
    void (*const misuses[])(void) = {add_event_0, apply_empty_set, multiplex_in_user_context,
                                     delete_set_in_its_handler};
    for (size_t i = 0; i < LENGTH(misuses); i++) {
        char output[256];
        int status = run_on_own_node(misuses[i], output, sizeof output);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
        assert_contains(output, "would crash here");
    }
}

static void add_25_events(void)
{
    init_bgpm();
    Bgpm_CreateEventSet();
    for (int i = 0; i < 25; i++)
        Bgpm_AddEvent(0, PEVT_CYCLES);
}

static void a_25th_event_prints_whatever_the_switch(void **state)
{
    char output[256];
    assert_ok(run_on_own_node(add_25_events, output, sizeof output));
    assert_contains(output, "24 events");
}

static void the_kernel_tells_place_clock_and_share(void **state)
{
    assert_ok(papillon_sim_bind(22));
    assert_int_equal(Kernel_ProcessorID(), 22);
    assert_int_equal(Kernel_ProcessorCoreID(), 5);
    assert_int_equal(Kernel_ProcessorThreadID(), 2);
    setenv("BG_PROCESSESPERNODE", "16", 1);
    assert_int_equal(Kernel_ProcessCount(), 16);
    assert_int_equal(Kernel_ProcessorCount(), 4);

    Personality_t personality;
    assert_int_equal(Kernel_GetPersonality(&personality, 8), EINVAL);
    assert_ok(Kernel_GetPersonality(&personality, sizeof personality));
    assert_int_equal(personality.Kernel_Config.FreqMHz, 1600);
    uint64_t before = GetTimeBase();
    assert_ok(papillon_sim_sleep(1000));
    assert_int_equal(GetTimeBase() - before, 1600);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BGPM_TEST(every_event_has_a_label_a_description_and_a_unit),
        BGPM_TEST(structures_have_ibms_layout),
        BGPM_TEST(each_thread_initialises_once_in_the_nodes_mode),
        BGPM_TEST(only_the_maker_controls_a_set_but_any_thread_reads_it),
        BGPM_TEST(handles_are_the_lowest_free_and_run_out),
        BGPM_TEST(a_set_takes_the_unit_of_its_first_event),
        BGPM_TEST(an_error_is_printed_and_fatal_by_default),
        BGPM_TEST(what_crashes_ibms_library_aborts_with_a_reason),
        BGPM_TEST(a_25th_event_prints_whatever_the_switch),
        BGPM_TEST(the_kernel_tells_place_clock_and_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + test_mock_punit() + test_mock_units();
}
