/* Event names, qualifiers and listings. */
#include "simulated.h"

#include <errno.h>

/** Does 100 loads with 7 misses and 40 stores with 3 in user mode, and a tenth as much in the
 * kernel. */
static long long count_of(const char *name)
{
    static const papillon_sim_work_t user = {.count = {[PAPILLON_SIM_LOADS] = 100,
                                                       [PAPILLON_SIM_LOADS_FROM_L2] = 7,
                                                       [PAPILLON_SIM_STORES] = 40,
                                                       [PAPILLON_SIM_STORES_FROM_L2] = 3,
                                                       [PAPILLON_SIM_BRANCHES_TAKEN] = 20,
                                                       [PAPILLON_SIM_CALLS] = 1,
                                                       [PAPILLON_SIM_MINOR_FAULTS] = 50}};
    static const papillon_sim_work_t kernel = {
        .count = {[PAPILLON_SIM_MINOR_FAULTS] = 5, [PAPILLON_SIM_FORCED_SWITCHES] = 2},
        .in_kernel = 1};
    int set = set_named(name);
    long long value;
    assert_ok(PAPI_start(set));
    papillon_sim_run(&user);
    papillon_sim_run(&kernel);
    assert_ok(PAPI_stop(set, &value));
    return value;
}

static void each_spelling_counts_what_it_says(void **state)
{
    static const struct {
        const char *name;
        long long count;
    } cases[] = {
        {"perf::PAGE-FAULTS", 50},
        {"faults", 50},
        {"perf_event:::perf::Perf_Count_SW_Page_Faults", 50},
        {"perf::L1-dcache-loads", 100},
        {"L1-DCACHE-STORE-MISSES", 3},
        {"PERF_COUNT_HW_CACHE_L1D", 7},
        {"PERF_COUNT_HW_CACHE_L1D:access", 100},
        {"PERF_COUNT_HW_CACHE_L1D:MISS:u=1:WRITE:MISS", 3},
        {"sim::LOADS", 100},
        {"l1_misses:u=1:store", 3},
        {"BRANCHES", 21},
        {"BRANCHES:TAKEN", 20},
        {"faults:k=1", 55},
        {"faults:k=y:k=1", 55},
        {"faults:u=0:k=1", 5},
        {"faults:u=n", 0},
        {"faults:k", 5},
        {"faults:u:k", 55},
        {"faults:period=0x10:freq=5:precise=2:excl:pinned:mh=1:mg=1:h=0", 50},
        {"cs", 2},
        {"cs:k=0", 0},
        {"cs:u", 0},
    };
    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        long long count = count_of(cases[i].name);
        if (count != cases[i].count)
            fail_msg("%s counted %lld, not %lld", cases[i].name, count, cases[i].count);
    }
}

static void bad_names_say_what_is_wrong(void **state)
{
    static const char *const cases[][2] = {
        {"perf::PAGE-FALTS", "PAGE-FAULTS"},
        {"perf::", "perf::"},
        {"perf_raw::CYCLES", "perf_raw::CYCLES"},
        {"rfade", "rfade"},
        {"r12345678901234567", "r12345678901234567"},
        {"nopmu::LOADS", "nopmu::LOADS"},
        {"LOADS,STORES", "LOADS,STORES"},
        {"faults:bogus", "no qualifier ':bogus'"},
        {"faults:", "no qualifier ':'"},
        {"faults:cpu", "no qualifier ':cpu'"},
        {"faults:k=2", "from 0 to 1"},
        {"faults:k=", "bad value"},
        {"faults:cpu=-1", "bad value"},
        {"faults:cpu=1x", "bad value"},
        {"faults:period=99999999999999999999", "bad value"},
        {"LOADS:precise=4", "from 0 to 3"},
        {"faults:u=1:u=0", "two values"},
        {"PERF_COUNT_HW_CACHE_ITLB:WRITE", "no qualifier ':WRITE'"},
        {"PERF_COUNT_HW_CACHE_LL:READ:WRITE", "clashes"},
        {"sim::LOADS:BOGUS", "papi_native_avail -e sim::LOADS'"},
        {"r01c2:READ", "raw code"},
    };
    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        int code;
        assert_refused(PAPI_event_name_to_code(cases[i][0], &code), PAPI_ENOEVNT, cases[i][1]);
    }

    char name[2000] = "faults";
    while (strlen(name) + 3 < sizeof name)
        memcpy(name + strlen(name), ":u", 3);
    assert_int_equal(PAPI_query_named_event(name), PAPI_ENOEVNT);
}

static void generic_events_need_no_libpfm(void **state)
{
    (void)state;
    set_named("PAPI_TOT_CYC", "PAPI_TOT_INS", "perf::branches:u=1", "task-clock",
              "PERF_COUNT_HW_CACHE_L1D:READ:MISS");
    code_of("perf_raw::r00c0");
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_ENCODING), 0);
}

static void missing_libpfm_is_named(void **state)
{
    (void)state;
    papillon_sim_fail_from(PAPILLON_SIM_ENCODING, 1, ELIBACC);
    int set = bound_set();
    assert_refused(PAPI_add_named_event(set, "sim::LOADS"), PAPI_ENOEVNT, "libpfm4");
    assert_refused(PAPI_add_event(set, PAPI_FP_OPS), PAPI_ENOEVNT, "libpfm4");
    assert_ok(PAPI_add_event(set, PAPI_BR_INS));
    assert_int_equal(PAPI_num_cmp_hwctrs(0), 6);
}

static void a_passing_failure_settles_nothing(void **state)
{
    (void)state;
    static PAPI_event_info_t info;
    int set = bound_set();
    papillon_sim_fail(PAPILLON_SIM_ENCODING, 1, EMFILE);
    assert_refused(PAPI_add_event(set, PAPI_BR_MSP), PAPI_ESYS, "ulimit -n");
    assert_ok(PAPI_get_event_info(PAPI_BR_MSP, &info));
    assert_string_equal(info.name[0], "MISPREDICTS:DIRECTION");

    for (unsigned nth = 1; nth <= 3; nth++) {
        papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, nth, EMFILE);
        assert_int_equal(PAPI_get_component_info(0)->disabled, PAPI_ECOUNT);
    }
    assert_true(PAPI_get_component_info(0)->available_domains & PAPI_DOM_KERNEL);
    assert_int_equal(PAPI_num_cmp_hwctrs(0), 6);
}

static void only_a_prefix_that_adds_nothing_is_dropped(void **state)
{
    (void)state;
    assert_string_equal(papillon_event_name(code_of("sim::LOADS:FP")), "LOADS:FP");
    assert_string_equal(papillon_event_name(code_of("sim::BRANCHES")), "sim::BRANCHES");
    assert_string_equal(papillon_event_name(code_of("perf::cs")), "perf::cs");
}

static void descriptions_cover_the_masks(void **state)
{
    (void)state;
    static PAPI_event_info_t info;
    assert_ok(PAPI_get_event_info(code_of("PERF_COUNT_HW_CACHE_DTLB:WRITE:k=1"), &info));
    assert_string_equal(info.long_descr, "Data TLB accesses, masks:writes:count in kernel mode");
    assert_ok(PAPI_get_event_info(code_of("task-clock"), &info));
    assert_string_equal(info.units, "ns");
}

/** The qualifiers that a listing gives for the event, one after the other. */
static const char *qualifiers_of(const char *name)
{
    static char all[1024];
    size_t used = 0;
    for (int code = code_of(name); PAPI_enum_cmp_event(&code, PAPI_NTV_ENUM_UMASKS, 0) == PAPI_OK;)
        used += (size_t)snprintf(all + used, sizeof all - used, "%s",
                                 strrchr(papillon_event_name(code), ':'));
    return all;
}

static void qualifiers_are_listed_after_the_events_own_masks(void **state)
{
#define COMMON ":u=0:k=0:h=0:period=0:freq=0:precise=0:excl=0:mg=0:mh=0:cpu=0:pinned=0:own_cores=0"
    (void)state;
    assert_string_equal(qualifiers_of("perf::CS"), COMMON);
    assert_string_equal(qualifiers_of("PERF_COUNT_HW_CACHE_ITLB"), ":READ:ACCESS:MISS" COMMON);
    assert_string_equal(qualifiers_of("sim::ATOMICS"), ":SUCCEEDED:FAILED" COMMON);
}

static void listing_has_every_event_once_and_each_resolves(void **state)
{
    (void)state;
    const PAPI_component_info_t *component = PAPI_get_component_info(0);
    static PAPI_event_info_t info;
    int code = PAPI_NATIVE_MASK, count = 0, status = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0);
    for (; status == PAPI_OK; status = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0)) {
        assert_in_range(++count, 1, component->num_native_events);
        assert_ok(PAPI_get_event_info(code, &info));
        assert_true(info.long_descr[0]);
        code_of(info.symbol);
    }
    assert_int_equal(count, component->num_native_events);
    assert_string_equal(component->pmu_names[0], "sim");

    code = code_of("r00c0");
    assert_int_not_equal(PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0), PAPI_OK);
}

int test_names(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(each_spelling_counts_what_it_says),
        scripted_test(bad_names_say_what_is_wrong),
        scripted_test(generic_events_need_no_libpfm),
        scripted_test(missing_libpfm_is_named),
        scripted_test(a_passing_failure_settles_nothing),
        scripted_test(only_a_prefix_that_adds_nothing_is_dropped),
        scripted_test(descriptions_cover_the_masks),
        scripted_test(qualifiers_are_listed_after_the_events_own_masks),
        scripted_test(listing_has_every_event_once_and_each_resolves),
    };
    return cmocka_run_group_tests_name("names", tests, NULL, NULL);
}
