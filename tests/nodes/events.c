/* The nodes' own events, by libpfm4's names, raw codes and the terms of sysfs. */
#include "work.h"

#include <errno.h>

struct row {
    const char *event;
    long long value;
};

static void check(const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        int set = running_set_named(row->event);
        do_the_work();
        long long value = read_one(set);
        if (value != row->value || status_of(set, 0) != PAPILLON_EXACT)
            fail_msg("%s is %lld, not an exact %lld", row->event, value, row->value);
        assert_ok(PAPI_stop(set, NULL));
        discard(set);
    }
}

#define CHECK(...) check(LIST(struct row, __VA_ARGS__))

static void each_node_has_its_processor(void **state)
{
    static const struct {
        const char *model;
        int vendor, family, number, stepping, sockets, cpus, l1_data, l3_mib;
    } nodes[] = {
        {"skylake-sp", PAPI_VENDOR_INTEL, 6, 85, 4, 2, 64, 32768, 22},
        {"sapphire-rapids", PAPI_VENDOR_INTEL, 6, 143, 8, 2, 128, 49152, 60},
        {"alder-lake", PAPI_VENDOR_INTEL, 6, 154, 3, 1, 20, 49152, 24},
        {"zen4", PAPI_VENDOR_AMD, 25, 17, 1, 1, 64, 32768, 32},
        {"grace", PAPI_VENDOR_ARM_ARM, 8, 0xd4f, 0, 1, 72, 65536, 114},
    };
    size_t i = 0;
    while (strcmp(nodes[i].model, *state) != 0)
        i++;
    const PAPI_hw_info_t *info = PAPI_get_hardware_info();
    assert_contains(info->model_string, "simulated ");
    assert_contains(info->model_string, nodes[i].model);
    assert_int_equal(info->vendor, nodes[i].vendor);
    assert_int_equal(info->cpuid_family, nodes[i].family);
    assert_int_equal(info->cpuid_model, nodes[i].number);
    assert_int_equal(info->cpuid_stepping, nodes[i].stepping);
    assert_int_equal(info->sockets, nodes[i].sockets);
    assert_int_equal(info->totalcpus, nodes[i].cpus);
    assert_int_equal(info->mem_hierarchy.level[0].cache[0].size, nodes[i].l1_data);
    assert_int_equal(info->mem_hierarchy.level[2].cache[0].size, nodes[i].l3_mib << 20);

    assert_int_equal(papillon_sim_bind(nodes[i].cpus), -EINVAL);
    assert_int_equal(papillon_sim_bind(nodes[i].cpus - 1), 0);
    CHECK({"perf::INSTRUCTIONS", INSTRUCTIONS}, {"perf::CYCLES", DONE(CYCLES)},
          {"perf::BRANCHES", BRANCHES}, {"perf::BRANCH-MISSES", MISPREDICTS});
}

static void skylake_counts_by_any_spelling(void **state)
{
    CHECK({"skx::BR_INST_RETIRED:CONDITIONAL", ALL_OF(BRANCHES_TAKEN, BRANCHES_NOT_TAKEN)},
          {"br_inst_retired", BRANCHES}, {"r10c4", DONE(BRANCHES_NOT_TAKEN)},
          {"cpu/event=0xc4,umask=0x0a/", ALL_OF(CALLS, RETURNS)},
          /* A taken conditional branch has both of these bits, and counts once. */
          {"r21c4", BRANCHES}, {"LLC_MISSES", OF_ALL(L3_MISSES)},
          {"L2_RQSTS:MISS", OF_ALL(L2_MISSES)}, {"r2324", OF_DATA(L2_MISSES)},
          {"re224", L1_MISSES(STORES)}, {"MEM_LOAD_RETIRED:L1_HIT", READS - L1_MISSES(LOADS)},
          {"r09d1", READS}, {"UOPS_RETIRED:ALL:c=1:i", ALL_OF(FRONTEND_STALLS, BACKEND_STALLS)},
          {"cpu/event=0x9c,umask=1,cmask=4/", DONE(FRONTEND_STALLS)},
          {"DTLB_LOAD_MISSES:STLB_HIT", 3 * DONE(LOAD_TLB_MISSES)}, {"L2_RQSTS:ALL_PF", 0},
          {"r2e49", 4 * DONE(STORE_TLB_MISSES)},
          {"OFFCORE_RESPONSE_0:DMND_DATA_RD:DMND_RFO", OF_DATA(L2_MISSES)},
          {"OFFCORE_RESPONSE_1:L3_MISS", OF_ALL(L3_MISSES)},
          {"cpu/event=0xb7,umask=1,offcore_rsp=0x3f803c0004/", DONE(FETCHES_FROM_L3)},
          {"perf::LLC-LOAD-MISSES", L3_MISSES(LOADS)}, {"perf::LLC-STORES", L2_MISSES(STORES)},
          {"perf::L1-DCACHE-LOAD-MISSES", OF_DATA(L1_MISSES)});
}

static void sapphire_rapids_counts_by_any_spelling(void **state)
{
    CHECK(
        {"spr::BR_INST_RETIRED:COND", ALL_OF(BRANCHES_TAKEN, BRANCHES_NOT_TAKEN)},
        {"r01c4", DONE(BRANCHES_TAKEN)}, {"INST_RETIRED:ANY", INSTRUCTIONS},
        {"FP_ARITH_INST_RETIRED:VECTOR",
         fp_instructions(ARITHMETIC, BOTH, VECTORS) + fp_instructions(FUSED, BOTH, VECTORS)},
        {"cpu/event=0xd0,umask=0x83/", READS + DONE(PREFETCHES) + WRITES},
        {"L2_RQSTS:REFERENCES", OF_ALL(L1_MISSES)}, {"OCR:DEMAND_RFO_L3_HIT", DONE(STORES_FROM_L3)},
        {"perf::L1-DCACHE-LOAD-MISSES", L1_MISSES(LOADS)}, {"perf::LLC-STORES", L2_MISSES(STORES)},
        {"perf::DTLB-STORE-MISSES", DONE(STORE_TLB_MISSES)}, {"cpu/ref-cycles/", DONE(CYCLES)});
}

static void zen4_counts_by_any_spelling(void **state)
{
    CHECK({"amd64_fam19h_zen4::RETIRED_SSE_AVX_FLOPS", flops(BOTH, ANY_WIDTH)},
          {"r0f03", flops(BOTH, ANY_WIDTH)}, {"cpu/event=0x1c9/", ALL_OF(JUMPS, RETURNS)},
          {"r1000000c7", DONE(WRONG_DIRECTIONS)},
          /* The digits of this mask are numbers, not bits. */
          {"r030a", fp_instructions(MULTIPLIES, BOTH, SCALARS)},
          {"r510a", fp_instructions(ADDS, BOTH, SCALARS) + fp_instructions(DIVIDES, BOTH, VECTORS)},
          {"rff0a", fp_instructions(ANY_KIND, BOTH, ANY_WIDTH)},
          {"LS_DISPATCH:LD_DISPATCH:STORE_DISPATCH", READS + WRITES},
          {"perf::CACHE-REFERENCES", OF_ALL(L1_MISSES)}, {"perf::CACHE-MISSES", OF_ALL(L2_MISSES)},
          {"perf::DTLB-LOADS", 4 * ALL_OF(LOAD_TLB_MISSES, STORE_TLB_MISSES)},
          {"perf::ITLB-LOAD-MISSES", DONE(FETCH_TLB_MISSES)}, {"perf::REF-CYCLES", DONE(CYCLES)});
}

static void grace_counts_by_any_spelling(void **state)
{
    CHECK({"arm_v2::LD_SPEC", READS}, {"r71", WRITES}, {"cpu/event=0x21/", BRANCHES},
          {"armv8_pmuv3_0/l2d_cache_refill/", OF_ALL(L2_MISSES)}, {"CNT_CYCLES", DONE(NANOSECONDS)},
          {"FP_DP_SPEC", fp_instructions(ARITHMETIC, DOUBLES, ANY_WIDTH)}, {"FP_HP_SPEC", 0},
          {"perf::CACHE-MISSES", OF_DATA(L1_MISSES)},
          {"perf::STALLED-CYCLES-BACKEND", DONE(BACKEND_STALLS)});
}

static void what_is_not_modelled_is_refused_and_never_reads_0(void **state)
{
    /* An unknown event, mask bit and counter mask; a snoop; and a generic event's code. */
    static const char *const names[] = {
        "r01f7",           "r41c4", "BR_INST_RETIRED:c=2",
        "r0124",           "r0000", "cpu/event=0xb7,umask=1,offcore_rsp=0x10003c0001/",
        "perf::BUS-CYCLES"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        assert_int_equal(PAPI_add_named_event(empty_set(), names[i]), PAPI_ENOEVNT);
        assert_contains(papillon_last_error(), "not modelled");
    }
}

static void names_are_refused_as_libpfm4_does(void **state)
{
    static const char *const bad_masks[] = {"L2_RQSTS:NOPE",
                                            "UOPS_RETIRED:SLOTS:STALLS",
                                            "L1D:c",
                                            "L1D:c=",
                                            "L1D:c=256",
                                            "L1D:i=2",
                                            "L1D:c=1x",
                                            "L2_RQSTS",
                                            "spr_unc_imc0::UNC_M_CAS_COUNT:RD:c=1"};
    for (size_t i = 0; i < LENGTH(bad_masks); i++)
        if (PAPI_add_named_event(empty_set(), bad_masks[i]) == PAPI_OK)
            fail_msg("%s was taken", bad_masks[i]);
    assert_int_equal(PAPI_query_named_event("skx::L1D"), PAPI_ENOEVNT);
    assert_int_equal(PAPI_query_named_event("sim::CYCLES"), PAPI_ENOEVNT);
}

static void modes_are_told_apart(void **state)
{
    int set = running_set_named("MEM_LOAD_RETIRED:L1_HIT:u", "MEM_LOAD_RETIRED:L1_HIT:k");
    run(DO(LOADS) = 100, DO(LOADS_FROM_L2) = 10);
    run(DO(LOADS) = 50, DO(LOADS_FROM_L3) = 3, .in_kernel = 1);
    assert_reads(set, 90, 47);
}

static void a_difference_never_goes_down(void **state)
{
    int set = running_set_named("MEM_LOAD_RETIRED:L1_HIT");
    run(DO(LOADS) = 10);
    run(DO(LOADS_FROM_L2) = 4);
    assert_reads(set, 10);
    run(DO(LOADS) = 5);
    assert_reads(set, 11);
}

/* Retiring, bad speculation, front end and back end: together they are all the slots. */
static void assert_slots(int width, const long long *values)
{
    assert_int_equal(values[0], INSTRUCTIONS);
    assert_int_equal(values[1], 12 * MISPREDICTS);
    assert_int_equal(values[2], width * DONE(FRONTEND_STALLS));
    assert_int_equal(values[0] + values[1] + values[2] + values[3], width * DONE(CYCLES));
}

static struct set_reading count_the_work(int set)
{
    assert_ok(PAPI_start(set));
    do_the_work();
    return read_set(set);
}

/* rdpmc gives a metric as a byte of shares, not as a count. */
static void top_down_reads_right_where_user_space_may_read_counters(void **state)
{
    int set = set_named("cpu/topdown-retiring/", "TOPDOWN_M:BAD_SPEC", "r8200",
                        "cpu/topdown-be-bound/", "PAPI_TOT_INS");
    struct set_reading reading = count_the_work(set);
    assert_slots(6, reading.raw);
    assert_int_equal(reading.raw[4], INSTRUCTIONS);
    assert_int_equal(reading.quality[3].status, PAPILLON_EXACT);
    assert_ok(PAPI_reset(set));
    do_the_work();
    assert_ok(PAPI_stop(set, reading.raw));
    assert_slots(6, reading.raw);
}

static void slots_can_be_counted_beside_their_shares(void **state)
{
    int set = set_named("PAPI_BR_INS", "cpu/topdown-fe-bound/", "cpu/slots/");
    count_the_work(set);
    assert_reads(set, BRANCHES, 6 * DONE(FRONTEND_STALLS), 6 * DONE(CYCLES));
}

static void skylakes_top_down_formula_holds(void **state)
{
    struct set_reading got =
        count_the_work(set_named("UOPS_RETIRED:RETIRE_SLOTS", "UOPS_ISSUED:ANY",
                                 "INT_MISC:RECOVERY_CYCLES", "IDQ_UOPS_NOT_DELIVERED:CORE"));
    assert_int_equal(got.raw[1] - got.raw[0] + 4 * got.raw[2], 12 * MISPREDICTS);
    assert_int_equal(got.raw[3], 4 * DONE(FRONTEND_STALLS));
}

static void the_efficiency_cores_slots_add_up(void **state)
{
    assert_int_equal(papillon_sim_bind(EFFICIENCY_CPU), 0);
    assert_slots(5, count_the_work(set_named("cpu_atom/topdown-retiring/",
                                             "adl_grt::TOPDOWN_BAD_SPECULATION",
                                             "cpu_atom/topdown-fe-bound/", "TOPDOWN_BE_BOUND"))
                        .raw);
}

static void assert_slots_from_issued(int width, int set)
{
    struct set_reading got = count_the_work(set);
    got.raw[1] -= got.raw[0];
    assert_slots(width, got.raw);
}

static void zen4s_slots_add_up(void **state)
{
    assert_slots_from_issued(6, set_named("RETIRED_OPS", "r07aa", "DISPATCH_STALLS_1:FE_NO_OPS",
                                          "DISPATCH_STALLS_1:BE_STALLS"));
}

static void graces_slots_add_up(void **state)
{
    assert_slots_from_issued(
        8, set_named("OP_RETIRED", "OP_SPEC", "STALL_SLOT_FRONTEND", "STALL_SLOT_BACKEND"));
}

static void memory_controllers_see_their_socket(void **state)
{
    int set = running_set_named("uncore_imc/cas_count_read/", "uncore_imc/cas_count_write/:cpu=0",
                                "spr_unc_imc3::UNC_M_CAS_COUNT:RD:cpu=64");
    run(DO(LOADS_FROM_MEMORY) = 3 << 14, DO(STORES_FROM_MEMORY) = 1 << 14, DO(CYCLES) = 2100);
    assert_int_equal(papillon_sim_bind(127), 0);
    run(DO(STORES_FROM_MEMORY) = 2 << 14, DO(CYCLES) = 2100);
    struct set_reading reading = read_set(set);
    assert_int_equal(reading.raw[0], 6 << 20);
    assert_int_equal(reading.raw[1], 1 << 20);
    assert_int_equal(reading.raw[2], (2 << 14) / 8);
}

static void every_node_counts_its_memory_traffic(void **state)
{
    static const struct {
        const char *node, *reads, *writes;
        int read_bytes, write_bytes; /* in one unit */
    } nodes[] = {
        {"skylake-sp", "uncore_imc/cas_count_read/", "uncore_imc/cas_count_write/", 1, 1},
        {"sapphire-rapids", "uncore_imc/event=5,umask=0xcf/", "uncore_imc/event=5,umask=0xf0/", 64,
         64},
        {"alder-lake", "uncore_imc_free_running/data_read/", "uncore_imc_free_running/data_write/",
         1, 1},
        {"zen4", "amd_umc/event=0xa,rdwrmask=1/", "amd_umc/event=0xa,rdwrmask=2/", 64, 64},
        {"grace", "nvidia_scf_pmu_0/cmem_rd_data/", "nvidia_scf_pmu_0/cmem_wr_total_bytes/", 32, 1},
    };
    size_t i = 0;
    while (strcmp(nodes[i].node, *state) != 0)
        i++;
    assert_int_equal(papillon_sim_bind(EFFICIENCY_CPU), 0);
    struct set_reading got = count_the_work(set_named(nodes[i].reads, nodes[i].writes));
    assert_int_equal(got.raw[0] * nodes[i].read_bytes, 64 * OF_ALL(L3_MISSES));
    assert_int_equal(got.raw[1] * nodes[i].write_bytes, 64 * L3_MISSES(STORES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_NODE(each_node_has_its_processor),
        scripted_test_on("skylake-sp", skylake_counts_by_any_spelling),
        scripted_test_on("sapphire-rapids", sapphire_rapids_counts_by_any_spelling),
        scripted_test_on("zen4", zen4_counts_by_any_spelling),
        scripted_test_on("grace", grace_counts_by_any_spelling),
        scripted_test_on("skylake-sp", what_is_not_modelled_is_refused_and_never_reads_0),
        scripted_test_on("sapphire-rapids", names_are_refused_as_libpfm4_does),
        scripted_test_on("sapphire-rapids", modes_are_told_apart),
        scripted_test_on("sapphire-rapids", a_difference_never_goes_down),
        scripted_test_on("sapphire-rapids",
                         top_down_reads_right_where_user_space_may_read_counters),
        scripted_test_on("sapphire-rapids", slots_can_be_counted_beside_their_shares),
        scripted_test_on("skylake-sp", skylakes_top_down_formula_holds),
        scripted_test_on("alder-lake", the_efficiency_cores_slots_add_up),
        scripted_test_on("zen4", zen4s_slots_add_up),
        scripted_test_on("grace", graces_slots_add_up),
        scripted_test_on("sapphire-rapids", memory_controllers_see_their_socket),
        ON_EVERY_NODE(every_node_counts_its_memory_traffic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
