/*
 * A program for the release that $RELEASE names, linked with that soname. The sizes, offsets and
 * constants are those of PAPI's own headers, on any 64-bit machine.
 */
#include "bindings/workload.h"
#include "support/test.h"
#include "tool.h"

#include <dlfcn.h>
#include <papillon_sim.h>
#include <stdbool.h>

enum {
    EVENT_INFO_SIZE = 6680,
    ENUM_AVAIL = 2,
    ENUM_CACHE = 9,
    ENUM_UMASKS = 15,
    BIT_BR = 0x40,
    BIT_CND = 0x80
};

static const struct layout {
    size_t size, reason_size, disabled, initialized, index, counters, natives, signal, pmus,
        pmu_count, flags;
} before_7 = {1048, 128, 640, 0, 644, 648, 660, 680, 688, 40, 1040},
  of_7 = {2272, 1024, 1536, 1540, 1544, 1548, 1560, 1580, 1592, 80, 2264};

static int version;
static const struct layout *layout;
static const struct tool *tool;
static float real_time, cpu_time, rate;
static long long count, core, reference;

void papif_library_init_(int *check);
void papif_enum_event_(int *code, int *modifier, int *check);
void papif_get_event_info_(int *code, char *symbol, char *detail, char *summary, int *terms,
                           char *note, int *flags, int *check, int symbol_length, int detail_length,
                           int summary_length, int note_length);
void papif_ipc_(float *real, float *cpu, long long *events, float *ratio, int *check);
void papif_epc_(int *code, float *real, float *cpu, long long *ticks, long long *cycles,
                long long *events, float *ratio, int *check);

static bool is_papi_5(void)
{
    return PAPI_VERSION_MAJOR(version) == 5;
}

static int new_machine(void **state)
{
    PAPI_shutdown();
    use_scripted_machine();
    return 0;
}

static int new_library(void **state)
{
    return new_machine(state) || PAPI_library_init(version) != version;
}

static int number_at(const void *info, size_t offset)
{
    return *(const int *)((const char *)info + offset);
}

/* AddressSanitizer watches the end of the block; without it, the guard does. */
static void check_event_info(void)
{
    enum { GUARD = 64 };
    for (size_t guard = 0; guard <= GUARD; guard += GUARD) {
        char *info = malloc(EVENT_INFO_SIZE + GUARD - guard);
        memset(info, 'x', EVENT_INFO_SIZE + GUARD - guard);
        assert_ok(PAPI_get_event_info(PAPI_BR_CN, (void *)info));
        assert_string_equal(info + 4, "PAPI_BR_CN");
        assert_int_equal(number_at(info, 2212), BIT_BR | BIT_CND);
        assert_int_equal(info[EVENT_INFO_SIZE - 1], 0);
        for (size_t i = 0; i < GUARD - guard; i++)
            assert_int_equal(info[EVENT_INFO_SIZE + i], 'x');
        free(info);
    }
}

static void check_component(int index, const void *given)
{
    static PAPI_component_info_t own;
    assert_true(tool->describe_component(index, &own));
    char *info = memcpy(malloc(layout->size), given, layout->size);
    assert_memory_equal(info, &own, 512);
    assert_int_equal(strncmp(info + 512, own.disabled_reason, layout->reason_size - 1), 0);
    assert_int_equal(info[512 + layout->reason_size - 1], 0);
    assert_int_equal(number_at(info, layout->disabled), own.disabled);
    assert_true(!layout->initialized || number_at(info, layout->initialized) == own.initialized);
    assert_int_equal(number_at(info, layout->index), index);
    assert_int_equal(number_at(info, layout->counters), own.num_cntrs);
    assert_int_equal(number_at(info, layout->natives), own.num_native_events);
    assert_int_equal(number_at(info, layout->signal), own.hardware_intr_sig);
    assert_memory_equal(info + layout->pmus, own.pmu_names, layout->pmu_count * sizeof(char *));
    assert_int_equal(number_at(info, layout->flags), number_at(&own, 3288));
    free(info);
}

static void check_ipc(void)
{
    assert_ok(PAPI_ipc(&real_time, &cpu_time, &count, &rate));
    work(2);
    assert_ok(PAPI_ipc(&real_time, &cpu_time, &count, &rate));
    work(1);
    assert_ok(PAPI_ipc(&real_time, &cpu_time, &count, &rate));
    assert_int_equal(count, is_papi_5() ? 3000000 : 1000000);
    assert_true(cpu_time == (is_papi_5() ? 0.003F : 0.001F) && real_time == cpu_time);
    assert_true(rate == 0.5F);
}

static void the_soname_tells_the_release_before_any_init(void **state)
{
    assert_int_equal(PAPI_get_opt(PAPI_LIB_VERSION, NULL), version);
    assert_true(tool->describe_component(1, &(PAPI_component_info_t){.CmpIdx = 0}));
    papillon_sim_fail(PAPILLON_SIM_ALLOCATE, 1, 0);
    assert_null(PAPI_get_component_info(1));
    papillon_sim_clear_faults();
    check_component(1, PAPI_get_component_info(1));
    check_ipc();
    check_event_info();
}

static void a_tool_for_this_release_keeps_its_own_layouts(void **state)
{
    assert_true(tool->init());
    check_event_info();
    check_ipc();

    assert_int_equal(PAPI_library_init(version), version);
    static PAPI_event_info_t info = {.num_quals = -1};
    assert_true(tool->describe_event(PAPI_BR_CN, &info));
    assert_int_equal(info.event_type, PAPI_PRESET_BIT_BR | PAPI_PRESET_BIT_CND);
    assert_int_equal(info.num_quals, 0);
    tool->instructions_since_last_call();
    for (int i = 0; i < 2; i++) {
        work(1);
        assert_int_equal(tool->instructions_since_last_call(), 1000000);
    }
}

static void event_info_has_the_older_size_and_classes(void **state)
{
    check_event_info();
    char untouched[EVENT_INFO_SIZE] = "x";
    assert_int_equal(PAPI_get_event_info(0, (void *)untouched), PAPI_ENOTPRESET);
    assert_string_equal(untouched, "x");
    assert_int_equal(PAPI_get_event_info(PAPI_BR_CN, NULL), PAPI_EINVAL);
}

static void every_component_has_the_older_layout(void **state)
{
    const void *first = PAPI_get_component_info(0);
    for (int i = 0; i < PAPI_num_components(); i++) {
        check_component(i, PAPI_get_component_info(i));
        PAPI_option_t option;
        assert_ok(PAPI_get_cmp_opt(PAPI_COMPONENTINFO, &option, i));
        check_component(i, option.cmp_info);
    }
    check_component(0, first);
    assert_int_equal(number_at(first, layout->counters), 6);
    assert_null(PAPI_get_component_info(PAPI_num_components()));
    PAPI_option_t option;
    assert_ok(PAPI_get_opt(PAPI_COMPONENTINFO, &option));
    assert_ptr_equal(option.cmp_info, first);
}

static void modifiers_have_the_older_numbers(void **state)
{
    int code = PAPI_PRESET_MASK, available = 0;
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
    for (int last = code; PAPI_enum_event(&code, ENUM_AVAIL) == PAPI_OK; last = code, available++) {
        assert_ok(PAPI_query_event(code));
        assert_int_equal(code, tool->next(last, PAPI_PRESET_ENUM_AVAIL));
    }
    assert_true(available > 10);
    code = PAPI_CA_SNP - 1;
    assert_ok(PAPI_enum_event(&code, ENUM_CACHE));
    assert_int_equal(code, PAPI_CA_SNP);

    assert_ok(PAPI_event_name_to_code("perf::TASK-CLOCK", &code));
    int qualified = tool->next(code, PAPI_NTV_ENUM_UMASKS);
    for (int modifier = ENUM_AVAIL + 1; modifier < 30; modifier++) {
        int next = code;
        bool is_known = modifier == ENUM_UMASKS;
        assert_int_equal(PAPI_enum_cmp_event(&next, modifier, 0), is_known ? PAPI_OK : PAPI_EINVAL);
        assert_int_equal(next, is_known ? qualified : code);
    }
}

static void epc_has_the_meaning_of_its_release(void **state)
{
    static const struct {
        int code;
        long long each;
    } events[] = {{0, 1000000}, {PAPI_FP_OPS, 500000}, {PAPI_TOT_CYC, 2000000}};
    long long units = is_papi_5() ? 3 : 1;
    for (size_t i = 0; i < LENGTH(events); i++) {
        for (int step = 0; step < 3; step++) {
            work(3 - step);
            assert_ok(
                PAPI_epc(events[i].code, &real_time, &cpu_time, &reference, &core, &count, &rate));
        }
        assert_int_equal(count, units * events[i].each);
        assert_int_equal(core, units * 2000000);
        assert_true(reference > 0 && rate == (float)events[i].each / 2000000);
        if (is_papi_5())
            assert_int_equal(PAPI_ipc(&real_time, &cpu_time, &count, &rate), PAPI_EINVAL);
        assert_ok(PAPI_stop_counters(NULL, 0));
    }
    assert_int_equal(PAPI_epc(0, &real_time, &cpu_time, NULL, &core, &count, &rate), PAPI_EINVAL);
}

static void fortran_is_translated_too(void **state)
{
    int check = version, code = PAPI_BR_CN, terms, flags;
    papif_library_init_(&check);
    assert_int_equal(check, version);
    char text[16];
    papif_get_event_info_(&code, text, text, text, &terms, text, &flags, &check, 16, 16, 16, 16);
    assert_true(check == PAPI_OK && flags == (BIT_BR | BIT_CND));
    papif_enum_event_(&code, &(int){ENUM_AVAIL}, &check);
    assert_int_equal(code, tool->next(PAPI_BR_CN, PAPI_PRESET_ENUM_AVAIL));

    for (int step = 0; step < 3; step++, work(1))
        papif_ipc_(&real_time, &cpu_time, &count, &rate, &check);
    assert_int_equal(count, is_papi_5() ? 2000000 : 1000000);
    assert_ok(PAPI_stop_counters(NULL, 0));
    for (int step = 0; step < 3; step++, work(1))
        papif_epc_(&(int){0}, &real_time, &cpu_time, &reference, &core, &count, &rate, &check);
    assert_int_equal(core, is_papi_5() ? 4000000 : 2000000);
}

int main(void)
{
    const char *release = getenv("RELEASE");
    REQUIRE(release);
    version = release[0] == '5' ? 0x5070000 : (release[0] - '0') << 24 | (release[2] - '0') << 16;
    layout = release[0] == '7' ? &of_7 : &before_7;
    tool = dlsym(dlopen(TOOL, RTLD_NOW), "tool");
    REQUIRE(tool);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_soname_tells_the_release_before_any_init, new_machine),
        cmocka_unit_test_setup(a_tool_for_this_release_keeps_its_own_layouts, new_machine),
        cmocka_unit_test_setup(event_info_has_the_older_size_and_classes, new_library),
        cmocka_unit_test_setup(every_component_has_the_older_layout, new_library),
        cmocka_unit_test_setup(modifiers_have_the_older_numbers, new_library),
        cmocka_unit_test_setup(epc_has_the_meaning_of_its_release, new_library),
        cmocka_unit_test_setup(fortran_is_translated_too, new_machine),
    };
    return cmocka_run_group_tests(tests, NULL, new_machine);
}
