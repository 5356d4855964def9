/* The nvml component on grace, whose GPUs draw 80 W when idle, and 500 W and 300 W at work. */
#include "support/scripted.h"

#include <errno.h>
#include <papillon_sim_gpu.h>

#define LIMIT_0 "device_0:power_management_limit"
#define LIMIT_1 "device_1:power_management_limit"

static long long values[MOST_VALUES];

static void work_for(long long seconds)
{
    run(DO(NANOSECONDS) = seconds * SECOND);
}

static void energy_follows_the_work(void **state)
{
    work_for(5);
    int set = running_set_named("device_0:energy", "NVIDIA_GH200_480GB:device_1:energy");
    work_for(2);
    idle(3 * SECOND);
    assert_reads(set, 2 * 500000 + 3 * 80000, 2 * 300000 + 3 * 80000);
    work_for(3600);
    assert_stops(set, 3602 * 500000 + 3 * 80000, 3602 * 300000 + 3 * 80000);
    work_for(1);
    assert_ok(PAPI_start(set));
    assert_stops(set, 0, 0);
}

static void reset_and_accum_move_only_the_deltas_of_their_set(void **state)
{
    int other = running_set_named("device_0:energy");
    int set = running_set_named("device_0:energy", "device_0:total_energy_consumption");
    long long before = read_set(set).raw[1], totals[2] = {0};
    assert_true(before > 0);
    work_for(1);
    assert_ok(PAPI_reset(set));
    assert_reads(set, 0, before + 500000);
    for (int i = 0; i < 2; i++) {
        work_for(1);
        assert_ok(PAPI_accum(set, totals));
    }
    assert_int_equal(totals[0], 1000000);
    assert_reads(other, 1500000);
}

static void energy_that_has_not_moved_is_stale(void **state)
{
    work_for(1);
    int set = running_set_named("device_0:energy", "energy", "device_0:total_energy_consumption");
    for (int round = 0; round < 2; round++) {
        struct set_reading early = read_set(set);
        assert_int_equal(early.quality[0].status, PAPILLON_STALE);
        assert_int_equal(early.quality[1].status, PAPILLON_STALE);
        assert_int_equal(early.quality[2].status, PAPILLON_EXACT);
        work_for(1);
        read_set(set);
        struct set_reading late = read_set(set);
        assert_int_equal(late.quality[0].status, PAPILLON_EXACT);
        assert_int_equal(late.quality[1].status, PAPILLON_EXACT);
        assert_ok(PAPI_reset(set));
    }
}

static void levels_follow_the_load(void **state)
{
    int set = running_set_named("device_1:power", "device_1:gpu_utilization", "device_1:sm_clock",
                                "device_1:sm_max_clock");
    work_for(1);
    assert_reads(set, 300000, 100, 1980, 1980);
    idle(SECOND);
    assert_stops(set, 80000, 0, 345, 1980);
}

static void one_set_holds_the_cpu_the_socket_and_a_gpu(void **state)
{
    event_prefix = "";
    int set = running_set_named("NVIDIA_GH200_480GB:device_0:energy", "PAPI_LD_INS",
                                "nvidia_scf_pmu/cmem_wr_total_bytes/");
    event_prefix = "nvml:::";
    run(DO(NANOSECONDS) = SECOND, DO(LOADS) = 77, DO(STORES_FROM_MEMORY) = 10);
    assert_stops(set, 500000, 77, 640);
}

static void every_listed_event_is_described_and_read(void **state)
{
    int component = PAPI_get_component_index("nvml"), code = PAPI_NATIVE_MASK, listed = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS, listed++) {
        const char *name = papillon_event_name(code);
        assert_contains(name, listed < 31 ? "nvml:::NVIDIA_GH200_480GB:device_0:"
                                          : "nvml:::NVIDIA_GH200_480GB:device_1:");
        assert_int_equal(code_of(name), code);
        PAPI_event_info_t info = info_of(name);
        assert_true(info.long_descr[0]);
        assert_int_equal(info.value_type, strstr(name, ":energy") ? PAPI_VALUETYPE_RUNNING_SUM
                                                                  : PAPI_VALUETYPE_ABSOLUTE);
        papillon_scope_t scope;
        assert_ok(papillon_get_scope(code, &scope));
        assert_int_equal(scope.kind, PAPILLON_DEVICE);
        assert_int_equal(scope.instance, listed / 31);
        assert_int_equal(PAPI_enum_cmp_event(&(int){code}, PAPI_NTV_ENUM_UMASKS, component),
                         PAPI_EINVAL);
        int set = running_set_of(code);
        assert_int_equal(read_set(set).quality[0].origin, PAPILLON_SIMULATED);
        assert_ok(PAPI_stop(set, NULL));
        discard(set);
    }
    assert_int_equal(listed, 62);
    assert_int_equal(component_named("nvml")->num_native_events, listed);
    assert_string_equal(info_of("device_0:energy").units, "mJ");
    assert_string_equal(info_of("DEVICE_0:Power").units, "mW");
}

static void a_wrong_name_is_told_why(void **state)
{
    static const char *const cases[][2] = {{"device_2:power", "from 0 to 1"},
                                           {"Tesla_V100:device_0:power", "is NVIDIA_GH200_480GB"},
                                           {"NVIDIA_GH200:device_0:power", "is NVIDIA_GH200_480GB"},
                                           {"device_0:fan_speed", "does not offer it"},
                                           {"NVIDIA_GH200_480GB:device_0:powr", "device_0:power"},
                                           {"device_4294967296:power", "device_"},
                                           {"device_:power", "device_"},
                                           {"device_-0:power", "device_"},
                                           {":device_0:power", "device_"},
                                           {"a:b:device_0:power", "device_"},
                                           {"power", "power"}};
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_refused(look_up(cases[i][0], &(int){0}), PAPI_ENOEVNT, cases[i][1]);
}

static void a_machine_without_the_library_says_so(void **state)
{
    const PAPI_component_info_t *info = PAPI_get_component_info(PAPI_get_component_index("nvml"));
    assert_int_equal(info->disabled, PAPI_ENOSUPP);
    assert_contains(info->disabled_reason, "libnvidia-ml.so.1");
    assert_refused(look_up("device_0:energy", &(int){0}), PAPI_ENOEVNT, "libnvidia-ml.so.1");
}

static void a_lost_gpu_is_an_error_and_spares_the_other(void **state)
{
    int lost = running_set_named("device_0:energy"), level = running_set_named("device_0:power");
    int other = running_set_named("device_1:energy");
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_LOST));
    work_for(1);
    assert_refused(PAPI_read(lost, values), PAPI_ESYS, "energy of GPU 0: the GPU is lost");
    assert_refused(PAPI_stop(level, values), PAPI_ESYS, "lost");
    assert_int_equal(status_of(level, 0), PAPILLON_ABSENT);
    assert_reads(other, 300000);
    assert_int_equal(component_named("nvml")->num_native_events, 31);
    assert_contains(component_named("nvml")->partially_disabled_reason, "GPU 0");
}

static void a_counter_that_began_again_is_an_error_until_the_next_start(void **state)
{
    int set = running_set_named("device_0:energy");
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_LOST));
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_WORKING));
    assert_refused(PAPI_read(set, values), PAPI_ESYS, "began again");
    work_for(10000);
    assert_refused(PAPI_stop(set, values), PAPI_ESYS, "began again");
    assert_ok(PAPI_start(set));
    work_for(1);
    assert_stops(set, 500000);
}

static void a_failed_read_loses_no_energy(void **state)
{
    int set = running_set_named("device_0:energy");
    work_for(1);
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_FORBIDDEN));
    assert_refused(PAPI_read(set, values), PAPI_EPERM, "permission denied");
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_WORKING));
    assert_ok(papillon_sim_fail(PAPILLON_SIM_NVML, 1, ETIMEDOUT));
    assert_refused(PAPI_reset(set), PAPI_ESYS, "in time");
    work_for(1);
    assert_stops(set, 1000000);
    assert_int_equal(papillon_sim_set_gpu(2, PAPILLON_SIM_GPU_LOST), -EINVAL);
}

static void a_limit_holds_the_power_and_outlives_the_library(void **state)
{
    int set = running_set_named("device_0:energy", LIMIT_0);
    assert_ok(PAPI_write(set, (long long[]){-1, 200000}));
    assert_ok(PAPI_reset(set));
    work_for(1);
    assert_stops(set, 200000, 200000);
    PAPI_shutdown();
    init_library();
    assert_reads(running_set_named(LIMIT_0, LIMIT_1), 200000, 700000);
}

static void a_write_that_is_refused_changes_nothing(void **state)
{
    int set = running_set_named(LIMIT_0, LIMIT_1);
    static const long long bad[] = {99999, 700001, 0, -1, (1LL << 32) + 200000};
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_refused(PAPI_write(set, ((long long[]){200000, bad[i]})), PAPI_EINVAL,
                       "GPU 1; write 100000 to 700000");
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_READ_ONLY));
    assert_refused(PAPI_write(set, ((long long[]){200000, 200000})), PAPI_EPERM, "needs root");
    assert_reads(set, 700000, 700000);
    assert_refused(PAPI_write(running_set_named("device_1:power"), values), PAPI_ENOSUPP,
                   "only power_management_limit");
}

static void ignore(int set, void *address, long long vector, void *context)
{
}

static void no_timer_reads_a_gpu(void **state)
{
    int set = add_named(set_of(PAPI_TOT_INS), "device_0:energy");
    assert_refused(PAPI_overflow(set, code_of("device_0:energy"), 1000, 0, ignore), PAPI_ENOSUPP,
                   "signal handler");
    assert_refused(PAPI_overflow(set, PAPI_TOT_INS, 1000, PAPI_OVERFLOW_FORCE_SW, ignore),
                   PAPI_ENOSUPP, "signal handler");
    assert_ok(PAPI_overflow(set, PAPI_TOT_INS, 1000, 0, ignore));
}

#define on_grace(test) scripted_test_on("grace", test)

int main(void)
{
    event_prefix = "nvml:::";
    const struct CMUnitTest tests[] = {
        on_grace(energy_follows_the_work),
        on_grace(reset_and_accum_move_only_the_deltas_of_their_set),
        on_grace(energy_that_has_not_moved_is_stale),
        on_grace(levels_follow_the_load),
        on_grace(one_set_holds_the_cpu_the_socket_and_a_gpu),
        on_grace(every_listed_event_is_described_and_read),
        on_grace(a_wrong_name_is_told_why),
        scripted_test(a_machine_without_the_library_says_so),
        on_grace(a_lost_gpu_is_an_error_and_spares_the_other),
        on_grace(a_counter_that_began_again_is_an_error_until_the_next_start),
        on_grace(a_failed_read_loses_no_energy),
        on_grace(a_limit_holds_the_power_and_outlives_the_library),
        on_grace(a_write_that_is_refused_changes_nothing),
        on_grace(no_timer_reads_a_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
