/* Which model a CPU is taken for. */
#include "pretend.h"

#include <errno.h>

enum { INTEL = PAPI_VENDOR_INTEL, AMD = PAPI_VENDOR_AMD, ARM = PAPI_VENDOR_ARM_ARM };

static const char *recognised(void)
{
    static char names[64];
    struct ppl_perf_cpu cpu;
    assert_ok(ppl_perf_recognise(&cpu));
    snprintf(names, sizeof names, "%s%s%s", cpu.count ? cpu.models[0]->pmu : "",
             cpu.count > 1 ? "+" : "", cpu.count > 1 ? cpu.models[1]->pmu : "");
    return names;
}

static void products_are_known_by_what_cpuinfo_shows(void **state)
{
    static const struct {
        const char *product;
        int vendor, family, model, stepping;
        const char *pmu;
    } products[] = {
        {"Xeon E5-2680 v2", INTEL, 6, 62, 4, ""},
        {"Core i7-4770", INTEL, 6, 60, 3, "hsw"},
        {"Xeon E5-2698 v3", INTEL, 6, 63, 2, "hsw_ep"},
        {"Core i5-5200U", INTEL, 6, 61, 4, "bdw"},
        {"Xeon E5-2695 v4", INTEL, 6, 79, 1, "bdw_ep"},
        {"Core i7-6700", INTEL, 6, 94, 3, "skl"},
        {"Core i9-10900", INTEL, 6, 165, 5, "skl"},
        {"Xeon Platinum 8160", INTEL, 6, 85, 4, "skx"},
        {"Xeon Platinum 8280", INTEL, 6, 85, 7, "clx"},
        {"Core i7-1165G7", INTEL, 6, 140, 1, "icl"},
        {"Xeon Platinum 8380", INTEL, 6, 106, 6, "icx"},
        {"Xeon Platinum 8480+", INTEL, 6, 143, 8, "spr"},
        {"Xeon Platinum 8592+", INTEL, 6, 207, 2, "emr"},
        {"Xeon 6980P", INTEL, 6, 173, 1, "gnr"},
        {"Xeon 6780E", INTEL, 6, 175, 3, "srf"},
        {"Core i5-12400", INTEL, 6, 151, 5, "adl_glc"},
        {"N100", INTEL, 6, 190, 0, "adl_grt"},
        {"Core Ultra 7 258V", INTEL, 6, 189, 1, ""},
        {"another family", INTEL, 19, 143, 0, ""},
        {"Opteron 6276", AMD, 21, 1, 2, ""},
        {"EPYC 7601", AMD, 23, 1, 2, "amd64_fam17h_zen1"},
        {"EPYC 7742", AMD, 23, 49, 0, "amd64_fam17h_zen2"},
        {"EPYC 7763", AMD, 25, 1, 1, "amd64_fam19h_zen3"},
        {"Ryzen 7 5800H", AMD, 25, 80, 0, "amd64_fam19h_zen3"},
        {"EPYC 9654", AMD, 25, 17, 1, "amd64_fam19h_zen4"},
        {"Ryzen 9 7950X", AMD, 25, 97, 2, "amd64_fam19h_zen4"},
        {"Instinct MI300A", AMD, 25, 144, 1, "amd64_fam19h_zen4"},
        {"EPYC 9754", AMD, 25, 160, 2, "amd64_fam19h_zen4"},
        {"EPYC 9755", AMD, 26, 2, 1, "amd64_fam1ah_zen5"},
        {"Ryzen 9 9950X", AMD, 26, 68, 0, "amd64_fam1ah_zen5"},
        {"a later Zen", AMD, 26, 80, 0, ""},
        {"Graviton2", ARM, 8, 0xd0c, 3, "arm_n1"},
        {"Graviton3", ARM, 8, 0xd40, 1, "arm_v1"},
        {"Cobalt 100", ARM, 8, 0xd49, 0, "arm_n2"},
        {"Grace", ARM, 8, 0xd4f, 0, "arm_v2"},
        {"Neoverse N3", ARM, 8, 0xd8e, 0, "arm_n3"},
        {"Neoverse V3", ARM, 8, 0xd84, 0, "arm_v3"},
        {"Cortex-A72", ARM, 8, 0xd08, 0, ""},
        {"A64FX", PAPI_VENDOR_ARM_FUJITSU, 8, 0x001, 1, "arm_a64fx"},
        {"another maker's part", PAPI_VENDOR_ARM_HISILICON, 8, 0xd40, 0, ""},
    };
    for (size_t i = 0; i < LENGTH(products); i++) {
        pretend_cpu(products[i].vendor, products[i].family, products[i].model,
                    products[i].stepping);
        if (strcmp(recognised(), products[i].pmu) != 0)
            fail_msg("%s is taken for '%s'", products[i].product, recognised());
        assert_true(!*products[i].pmu || pretence.libpfm_calls == 0);
    }
}

static void a_hybrid_cpu_has_the_kinds_that_its_kernel_shows(void **state)
{
    pretend_hybrid(183);
    assert_string_equal(recognised(), "adl_glc+adl_grt");
    pretend_hybrid(170);
    assert_string_equal(recognised(), "mtl_rwc+mtl_cmt");
    pretend_hybrid(154);
    pretence.files[1] = "cpu_atom/cpus=";
    assert_string_equal(recognised(), "adl_glc");
    pretend_hybrid(154);
    pretence.files[2] = NULL;
    assert_string_equal(recognised(), "adl_grt");
}

static const char *power_with(const char *const *fields, size_t count)
{
    pretend_cpu(PAPI_VENDOR_IBM, 0, 0, 0);
    pretence.hardware.model = 9;
    pretence.libpfm_pmu = "power10";
    memcpy(pretence.files, fields, count * sizeof *fields);
    return recognised();
}

static void power_goes_by_its_driver_and_not_its_mode(void **state)
{
    const char *fields[] = {"cpu/format/pmcxsel=x", "cpu/format/thresh_cmp=x",
                            "cpu/format/sdar_mode=x", "cpu/format/src_match=x"};
    assert_string_equal(power_with(fields, 4), "power10");
    assert_string_equal(power_with(fields, 3), "power9");
    assert_string_equal(power_with(fields, 2), "power8");
    /* The driver for a CPU that is newer than the kernel; then no sysfs. */
    assert_string_equal(power_with(fields, 1), "");
    assert_string_equal(power_with(fields, 0), "power10");
}

static void libpfm_decides_for_an_unknown_or_forced_cpu(void **state)
{
    pretend_model("gnr");
    assert_string_equal(recognised(), "gnr");
    pretend_model("ivb");
    assert_string_equal(recognised(), "");
    assert_ok(define_preset(PAPI_BR_INS));
    assert_refused(define_preset(PAPI_FP_OPS), PAPI_ENOEVNT, "does not know it");

    pretend_cpu(INTEL, 6, 143, 0);
    pretence.libpfm_pmu = "icx";
    setenv("LIBPFM_FORCE_PMU", "icx", 1);
    const char *forced = recognised();
    unsetenv("LIBPFM_FORCE_PMU");
    assert_string_equal(forced, "icx");
}

static void generic_events_do_not_recognise_the_cpu(void **state)
{
    pretend_cpu(INTEL, 6, 143, 0);
    static const char *const names[] = {"PAPI_TOT_CYC", "PAPI_TOT_INS", "PAPI_REF_CYC",
                                        "branches",     "r01c2",        "page-faults"};
    for (size_t i = 0; i < LENGTH(names); i++)
        assert_ok(resolve(names[i]));
    assert_int_equal(pretence.hardware_calls + pretence.libpfm_calls, 0);

    assert_ok(define_preset(PAPI_FP_OPS));
    assert_ok(define_preset(PAPI_L2_DCM));
    assert_refused(define_preset(PAPI_FNV_INS), PAPI_ENOEVNT, "this CPU (spr) has no event");
    assert_int_equal(pretence.hardware_calls, 1);
    assert_int_equal(pretence.libpfm_calls, 0);
}

static void a_passing_failure_settles_nothing(void **state)
{
    pretend_hybrid(151);
    pretence.hardware_error = EMFILE;
    assert_refused(define_preset(PAPI_BR_MSP), PAPI_ECOUNT, "ulimit");
    pretence.hardware_error = ENOMEM;
    assert_int_equal(resolve("L1D:REPLACEMENT"), PAPI_ENOMEM);
    pretence.hardware_error = 0;
    pretence.file_error = EIO;
    assert_int_equal(define_preset(PAPI_BR_MSP), PAPI_ESYS);
    pretence.file_error = 0;
    assert_string_equal(ppl_perf_preset(PAPI_BR_MSP, 0)->operands, "BR_MISP_RETIRED:COND");
    assert_string_equal(recognised(), "adl_glc+adl_grt");

    pretend_cpu(PAPI_VENDOR_IBM, 0, 0, 0);
    pretence.file_error = EMFILE;
    assert_int_equal(define_preset(PAPI_BR_INS), PAPI_ECOUNT);
}

static void ice_lake_has_the_first_level_of_top_down_shares(void **state)
{
    static const char *const files[] = {"cpu/type=4",
                                        "cpu/format/event=config:0-7",
                                        "cpu/format/umask=config:8-15",
                                        "cpu/events/topdown-retiring=event=0x00,umask=0x80",
                                        "cpu/events/topdown-bad-spec=event=0x00,umask=0x81",
                                        "cpu/events/topdown-fe-bound=event=0x00,umask=0x82",
                                        "cpu/events/topdown-be-bound=event=0x00,umask=0x83",
                                        "cpu/events/slots=event=0x00,umask=0x4"};
    pretend_cpu(PAPI_VENDOR_INTEL, 6, 0x6a, 6);
    memcpy(pretence.files, files, sizeof files);
    assert_ok(resolve("TOPDOWN_BE_BOUND_PERC"));
    assert_refused(resolve("TOPDOWN_MEM_BOUND_PERC"), PAPI_ENOEVNT, "second level");

    /* Without slots they are plain events, as on a processor of efficiency cores. */
    pretend_cpu(PAPI_VENDOR_INTEL, 6, 0xbe, 0);
    memcpy(pretence.files, files, sizeof files - sizeof *files);
    assert_refused(resolve("TOPDOWN_BE_BOUND_PERC"), PAPI_ENOEVNT, "no top-down metrics");
}

int test_recognition(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ice_lake_has_the_first_level_of_top_down_shares),
        cmocka_unit_test(products_are_known_by_what_cpuinfo_shows),
        cmocka_unit_test(a_hybrid_cpu_has_the_kinds_that_its_kernel_shows),
        cmocka_unit_test(power_goes_by_its_driver_and_not_its_mode),
        cmocka_unit_test(libpfm_decides_for_an_unknown_or_forced_cpu),
        cmocka_unit_test(generic_events_do_not_recognise_the_cpu),
        cmocka_unit_test(a_passing_failure_settles_nothing),
    };
    return cmocka_run_group_tests_name("recognition", tests, NULL, NULL);
}
