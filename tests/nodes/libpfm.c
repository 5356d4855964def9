/* Every name of the simulated processors, against the libpfm4 of this host where it has the name.
 */
#include "support/machine.h"

#include "hal/encoding.h"

#include <fnmatch.h>
#include <perfmon/pfmlib_perf_event.h>

static struct node {
    const char *name, *pmu;
    size_t index;
    unsigned least_known; /* by any release that has the PMU */
} const nodes[] = {
    {"skylake-sp", "skx", 0, 120},         {"sapphire-rapids", "spr", 0, 110},
    {"alder-lake", "adl_glc", 0, 90},      {"alder-lake", "adl_grt", 1, 30},
    {"zen4", "amd64_fam19h_zen4", 0, 120}, {"grace", "arm_v2", 0, 80},
};

static unsigned known, wrong;

/* Some release of libpfm4 gives these another code than Intel's list does. */
static bool is_disputed(const char *name)
{
    static const char *const patterns[] = {
        "spr::INST_RETIRED", "@(spr|adl_glc)::INST_RETIRED:ANY", "spr::TOPDOWN:BAD_SPEC_SLOTS",
        "spr::OFFCORE_RESPONSE_1:*", "adl_glc::CPU_CLK_UNHALTED:REF_TSC"};
    for (size_t i = 0; i < LENGTH(patterns); i++)
        if (fnmatch(patterns[i], name, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static void compare(const char *name)
{
    struct perf_event_attr ours = {0}, theirs = {.size = sizeof theirs};
    struct ppl_hal_event event;
    pfm_perf_encode_arg_t argument = {.size = sizeof argument, .attr = &theirs};
    if (is_disputed(name) || ppl_hal_encode(name, &ours, &event) != 0 ||
        pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &argument) != PFM_SUCCESS)
        return;
    known++;
    if (ours.config != theirs.config || ours.config1 != theirs.config1) {
        wrong++;
        print_error("%s is %#llx, %#llx; libpfm4 has %#llx, %#llx\n", name, (long long)ours.config,
                    (long long)ours.config1, (long long)theirs.config, (long long)theirs.config1);
    }
}

static void compare_all(const struct node *node)
{
    struct ppl_hal_event event;
    struct ppl_hal_mask mask;
    char name[256];
    for (size_t i = 0; ppl_hal_encoding_event(node->index, i, &event) == 0; i++) {
        int length = sprintf(name, "%s::%s", node->pmu, event.name);
        compare(name);
        for (size_t m = 0; ppl_hal_encoding_mask(&event, m, &mask) == 0 && !mask.takes_value; m++) {
            sprintf(name + length, ":%s", mask.name);
            compare(name);
        }
    }
}

static void codes_are_libpfm4s(void **state)
{
    const struct node *node = *state;
    pfm_pmu_info_t info = {.size = sizeof info};
    setenv("LIBPFM_FORCE_PMU", node->pmu, 1);
    bool has_pmu = false;
    if (pfm_initialize() == PFM_SUCCESS)
        for (int id = 1; id < 2000 && !has_pmu; id++)
            has_pmu = pfm_get_pmu_info(id, &info) == PFM_SUCCESS && !strcmp(info.name, node->pmu);
    known = wrong = 0;
    if (has_pmu) {
        use_machine(node->name);
        compare_all(node);
    }
    pfm_terminate();
    if (!has_pmu) {
        print_message("this libpfm4 lacks the PMU %s\n", node->pmu);
        skip();
    }
    assert_int_equal(wrong, 0);
    assert_in_range(known, node->least_known, 1000);
}

int main(void)
{
    struct CMUnitTest tests[LENGTH(nodes)];
    for (size_t i = 0; i < LENGTH(nodes); i++)
        tests[i] = (struct CMUnitTest){nodes[i].pmu, codes_are_libpfm4s,
                                       .initial_state = (void *)&nodes[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
