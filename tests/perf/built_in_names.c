/* The names of built-in events, beside a libpfm4 that is missing, too old or up to date. */
#include "pretend.h"

#include "core/events/native.h"

static void pretend_emerald_rapids(void)
{
    pretend_cpu(PAPI_VENDOR_INTEL, 6, 207, 2);
}

static const struct ppl_perf_event *event_named(const char *name)
{
    int code;
    assert_ok(PAPI_event_name_to_code(name, &code));
    return ppl_native_at(code)->event.data;
}

/** Each of its codes, as "kind:config". */
static const char *codes_of(const char *name)
{
    static char text[64];
    const struct ppl_perf_event *event = event_named(name);
    int used = 0;
    for (size_t i = 0; i < event->code_count; i++) {
        struct ppl_perf_code code = ppl_perf_code_at(event, i);
        assert_int_equal(code.type, code.core_kind ? code.core_kind : PERF_TYPE_RAW);
        used += sprintf(text + used, "%u:%llx ", code.core_kind, (unsigned long long)code.config);
    }
    sprintf(text + used - 1, "%s", event->lacks_core_kind ? " alone" : "");
    return text;
}

static void they_resolve_and_are_described_without_libpfm(void **state)
{
    static PAPI_event_info_t info;
    int code;
    pretend_emerald_rapids();
    assert_string_equal(codes_of("L2_RQSTS:ALL_RFO"), "0:e224");
    assert_string_equal(codes_of("emr::l2_rqsts:all_rfo:u=0"), "0:e224");
    assert_string_equal(codes_of("FP_ARITH_INST_RETIRED:0x18"), "0:18c7");
    assert_string_equal(codes_of("UOPS_ISSUED:i=1:ANY:c=12"), "0:c8001ae");
    assert_ok(PAPI_event_name_to_code("emr::L2_RQSTS:RFO_MISS", &code));
    assert_ok(PAPI_get_event_info(code, &info));
    assert_string_equal(info.symbol, "L2_RQSTS:RFO_MISS");
    assert_string_equal(info.long_descr,
                        "Requests to the level 2 cache, masks:requests to own a line that miss");
    assert_int_equal(pretence.libpfm_calls, 0);

    pretend_cpu(PAPI_VENDOR_AMD, 26, 2, 1);
    assert_string_equal(codes_of("LS_DISPATCH:LD_DISPATCH:LD_ST_DISPATCH"), "0:529");
    assert_string_equal(codes_of("amd64_fam1ah_zen5::RETIRED_OPS"), "0:c1");
    assert_int_equal(pretence.libpfm_calls, 0);
}

static void what_the_tables_do_not_settle_is_refused(void **state)
{
    static const char *const names[] = {
        "L2_RQSTS:ALL_RFO:RFO_MISS",
        "L2_RQSTS:ALL_RFO:0x01",
        "L2_RQSTS:0x01:0x02",
        "L2_RQSTS:0x100",
        "L2_RQSTS:0x",
        "L2_RQSTS:PF_MISS",
        "L2_RQSTS:MISS:c=256",
        "L2_RQSTS:MISS:c=1:c=2",
        "L2_RQSTS:MISS:c=-0",
        "L2_RQSTS:MISS:c=1x",
        "L2_RQSTS:c=1",
        "UOPS_RETIRED:STALLS:c=2",
        "spr::L2_RQSTS:MISS",
        "FP_FLOPS_RETIRED:ALL",
        "RETIRED_OPS",
    };
    pretend_emerald_rapids();
    for (size_t i = 0; i < LENGTH(names); i++)
        if (resolve(names[i]) == PAPI_OK)
            fail_msg("%s was taken", names[i]);
    assert_refused(PAPI_add_named_event(bound_set(), "L2_RQSTS"), PAPI_ENOEVNT, "needs a mask");

    pretend_cpu(PAPI_VENDOR_AMD, 25, 17, 1);
    assert_int_not_equal(resolve("RETIRED_OPS:ALL"), PAPI_OK);
    assert_int_not_equal(resolve("LS_DISPATCH:0x01"), PAPI_OK);
    assert_int_not_equal(resolve("RETIRED_FP_OPS_BY_TYPE:SCALAR_ADD:SCALAR_SUB"), PAPI_OK);
}

static void a_libpfm_that_lacks_the_cpu_is_named_as_the_cause(void **state)
{
    int code;
    pretend_emerald_rapids();
    pretence.libpfm_pmu = "ix86arch";
    pretence.files[0] = "cpu/format/umask=config:8-15";
    assert_refused(PAPI_event_name_to_code("ARITH:IDIV_ACTIVE", &code), PAPI_ENOEVNT,
                   "libpfm4 does not know this CPU");
    assert_contains(last_error(), "cpu/event=0xNN,umask=0xNN/ or rNNN");
    assert_int_not_equal(PAPI_event_name_to_code("L2_RQSTS:SWPF_HIT", &code), PAPI_OK);
    assert_contains(last_error(), "libpfm4 does not know this CPU");

    pretend_model("");
    pretence.files[0] = "armv9_x/type=8";
    pretence.files[1] = "armv9_x/cpus=0-3";
    assert_refused(PAPI_event_name_to_code("BUS_ACCESS", &code), PAPI_ENOEVNT,
                   "armv9_x/event=0xNN/");

    pretend_emerald_rapids();
    pretence.libpfm_pmu = "emr";
    assert_refused(PAPI_event_name_to_code("NONSENSE", &code), PAPI_ENOEVNT, "no event 'NONSENSE'");
    assert_lacks(last_error(), "libpfm4");
}

/** The names that the listing gives from @p code on, each between blanks. */
static const char *listing(int code, int first_step, int step)
{
    static char text[16384];
    int used = sprintf(text, " ");
    for (int now = first_step; PAPI_enum_cmp_event(&code, now, 0) == PAPI_OK; now = step) {
        assert_in_range(used, 0, sizeof text - 200);
        used += sprintf(text + used, "%s ", papillon_event_name(code));
    }
    return text;
}

static const char *masks_of(const char *name)
{
    int code;
    assert_ok(PAPI_event_name_to_code(name, &code));
    return listing(code, PAPI_NTV_ENUM_UMASKS, PAPI_NTV_ENUM_UMASKS);
}

static const char *all_events(void)
{
    const char *text = listing(PAPI_NATIVE_MASK, PAPI_ENUM_FIRST, PAPI_ENUM_EVENTS);
    assert_int_equal(occurrences(text, " ") - 1, PAPI_get_component_info(0)->num_native_events);
    return text;
}

static void they_are_listed_without_libpfm(void **state)
{
    pretend_emerald_rapids();
    assert_contains(all_events(), " L1D L2_RQSTS ");
    assert_lacks(all_events(), "MEM_UOPS_RETIRED");
    assert_contains(masks_of("ITLB_MISSES"), " ITLB_MISSES:WALK_COMPLETED ITLB_MISSES:u=0 ");
    assert_string_equal(PAPI_get_component_info(0)->pmu_names[0], "emr");
}

static void a_listing_has_each_name_of_both_sources_once(void **state)
{
    pretend_emerald_rapids();
    pretence.libpfm_pmu = "emr";
    pretence.libpfm_events[0] = (struct pretended_event){"L2_RQSTS", 0, 4, {"SWPF_HIT", "MISS"}};
    pretence.libpfm_events[1] = (struct pretended_event){"ARITH", 0x9b0, 4};
    assert_int_equal(occurrences(all_events(), " L2_RQSTS "), 1);
    assert_int_equal(occurrences(all_events(), " ARITH "), 1);
    assert_int_equal(occurrences(masks_of("L2_RQSTS"), ":MISS "), 1);
    assert_contains(masks_of("L2_RQSTS"), ":REFERENCES ");
    assert_contains(masks_of("L2_RQSTS"), ":CODE_RD_MISS L2_RQSTS:SWPF_HIT L2_RQSTS:u=0 ");
    assert_string_equal(PAPI_get_component_info(0)->pmu_names[1], "perf");
}

static void on_a_hybrid_cpu_a_bare_name_counts_wherever_it_can(void **state)
{
    pretend_hybrid(151);
    assert_string_equal(codes_of("adl_glc::BR_INST_RETIRED:COND"), "4:11c4 alone");
    assert_string_equal(codes_of("BR_INST_RETIRED:COND"), "4:11c4 10:7ec4");
    assert_string_equal(codes_of("adl_grt::BR_INST_RETIRED:COND"), "10:7ec4 alone");
    assert_string_equal(codes_of("BR_INST_RETIRED:COND_NTAKEN"), "4:10c4 alone");
    assert_string_equal(codes_of("ICACHE:MISSES"), "10:280 alone");
    assert_int_equal(pretence.libpfm_calls, 0);
    assert_int_equal(occurrences(masks_of("BR_INST_RETIRED"), ":COND "), 1);

    pretence.libpfm_pmu = "adl_glc";
    pretence.libpfm_events[0] = (struct pretended_event){"BACLEARS", 0x160, 4};
    pretence.libpfm_events[1] = (struct pretended_event){"adl_grt::BACLEARS", 0x1e6, 10};
    pretence.libpfm_events[2] = (struct pretended_event){"ARITH", 0x9b0, 4};
    assert_string_equal(codes_of("adl_glc::BACLEARS"), "4:160 alone");
    assert_string_equal(codes_of("BACLEARS"), "4:160 10:1e6");
    assert_string_equal(codes_of("ARITH"), "4:9b0 alone");
}

int test_built_in_names(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_resolve_and_are_described_without_libpfm),
        cmocka_unit_test(what_the_tables_do_not_settle_is_refused),
        cmocka_unit_test(a_libpfm_that_lacks_the_cpu_is_named_as_the_cause),
        cmocka_unit_test(they_are_listed_without_libpfm),
        cmocka_unit_test(a_listing_has_each_name_of_both_sources_once),
        cmocka_unit_test(on_a_hybrid_cpu_a_bare_name_counts_wherever_it_can),
    };
    return cmocka_run_group_tests_name("built-in names", tests, NULL, NULL);
}
