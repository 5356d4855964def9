/*
 * For a scenario on each backend: fail its first allocation or call to the system, then its
 * second, and so on to the last. A call may report an error, but never a wrong value. Afterwards
 * the library must work without a new init, and a shutdown must leave nothing behind.
 */
#include "support/scripted.h"

#include <sde_lib.h>

enum { PLAIN = 0, ARMED = 1, TIMED = 2, SHARED = 4, ROTATED = 8, INHERITED = 16, WRITTEN = 32 };
enum { MOST_EVENTS = 8, ANYTHING = -1 };

/* Values are those of work(). */
static const struct scenario {
    const char *name, *machine;
    unsigned features;
    struct {
        const char *name;
        long long value;
    } events[MOST_EVENTS];
} scenarios[] = {
    {"perf",
     "linux",
     ARMED,
     {{"PAPI_SR_INS", 2000}, {"PAPI_L1_DCH", 8000}, {"perf::MINOR-FAULTS", 40}}},
    {"perf, by timer", "linux", TIMED | INHERITED, {{"PAPI_SR_INS", 2000}}},
    {"perf, multiplexed", "linux", SHARED, {{"PAPI_SR_INS", 2000}, {"sim::LOADS", 6000}}},
    {"perf, rotated", "linux", ROTATED, {{"PAPI_SR_INS", 2000}, {"sim::LOADS", 6000}}},
    {"rusage",
     "linux",
     TIMED,
     {{"rusage:::minor_faults", 40}, {"rusage:::cpu_time", 100 * MILLISECOND}}},
    {"bgq",
     "bgq",
     ARMED,
     {{"PAPI_SR_INS", 2000}, {"PAPI_LD_INS", 6000}, {"PEVT_INST_XU_GRP_MASK:200", 6000}}},
    {"bgq, multiplexed", "bgq", SHARED, {{"PAPI_SR_INS", 2000}, {"PAPI_TOT_INS", 8000}}},
    {"bgq, units",
     "bgq",
     PLAIN,
     {{"PEVT_L2_MISSES", 0},
      {"PEVT_MU_PKT_INJ", 0},
      {"PEVT_NW_USER_PP_SENT", 0},
      {"PEVT_CNKHWT_SYSCALL", 0}}},
    {"sensors",
     "power9",
     PLAIN,
     {{"sensors_ppc:::PWRSYS:occ=0:energy", ANYTHING}, {"sensors_ppc:::TEMPNEST:occ=1", ANYTHING}}},
    {"power cap", "power9", WRITTEN, {{"powercap_ppc:::CURRENT_POWER", 1500}}},
    /* 100 ms at 500 W and at 300 W. */
    {"nvml",
     "grace",
     PLAIN,
     {{"nvml:::device_0:energy", 50000},
      {"nvml:::NVIDIA_GH200_480GB:device_1:energy", 30000},
      {"nvml:::device_1:gpu_inst_power", 300000}}},
    {"nvml, limit", "grace", WRITTEN, {{"nvml:::device_1:power_management_limit", 250000}}},
    {"uncore",
     "skylake-sp",
     PLAIN,
     {{"peu:::skx_unc_imc0::UNC_M_CAS_COUNT:RD:cpu=0", 0}, {"PAPI_SR_INS", 2000}}},
    {"topdown",
     "alder-lake",
     PLAIN,
     {{"topdown:::TOPDOWN_RETIRING_PERC", ANYTHING}, {"topdown:::TOPDOWN_HEAVY_OPS_PERC", 0}}},
    {"bgq, power", "bgq", PLAIN, {{"PAPI_SR_INS", 2000}, {"EMON:::DOMAIN1", ANYTHING}}},
    /* Whole steps of RAPL's registers are checked elsewhere. */
    {"rapl",
     "alder-lake",
     PLAIN,
     {{"rapl:::PACKAGE_ENERGY", ANYTHING}, {"rapl:::THERMAL_SPEC:PACKAGE0", ANYTHING}}},
    {"powercap", "zen4", PLAIN, {{"powercap:::ENERGY_UJ:ZONE0", ANYTHING}}},
    {"powercap, limit", "alder-lake", WRITTEN, {{"powercap:::POWER_LIMIT_A_UW:ZONE0", 45000000}}},
    {"tables",
     "linux",
     PLAIN,
     {{"net:::lo:rx:bytes", 0}, {"io:::wchar", 0}, {"stealtime:::CPU2", 0}}},
    {"infiniband", "skylake-sp", PLAIN, {{"infiniband:::mlx4_0_1:port_xmit_data", 0}}},
    {"lustre", "skylake-sp", PLAIN, {{"lustre:::scratch/stats_llwrite", 0}}},
    {"hwmon", "zen4", PLAIN, {{"coretemp:::hwmon0:temp1_input", ANYTHING}}},
    {"amdgpu", "zen4", PLAIN, {{"rocm_smi:::power_average:device=0:sensor=0", 42000000}}},
    {"cray", "zen4", PLAIN, {{"cray_pm:::PM_ENERGY:NODE", ANYTHING}}},
    {"sde", "linux", ARMED, {{"sde:::Swept::created", 50}, {"sde:::Swept::registered", 7}}},
};

static void *created;
static long long registered;

static void work(void)
{
    run(DO(LOADS) = 6000, DO(STORES) = 2000, DO(MINOR_FAULTS) = 40,
        DO(NANOSECONDS) = 100 * MILLISECOND);
    papi_sde_inc_counter(created, 50);
    registered += 7;
}

static void ignore(int set, void *address, long long vector, void *context)
{
}

static int apply_options(const struct scenario *scenario, int set, int code)
{
    unsigned features = scenario->features;
    int result = PAPI_OK;
    if (features & (ARMED | TIMED))
        result =
            PAPI_overflow(set, code, 500, features & TIMED ? PAPI_OVERFLOW_FORCE_SW : 0, ignore);
    if (result == PAPI_OK && features & INHERITED)
        result = PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}});
    if (result == PAPI_OK && features & (SHARED | ROTATED))
        result = PAPI_set_opt(
            PAPI_MULTIPLEX,
            &(PAPI_option_t){
                .multiplex = {set, 0, features & ROTATED ? PAPI_MULTIPLEX_FORCE_SW : 0}});
    return result;
}

static int build(const struct scenario *scenario, int *set)
{
    static PAPI_event_info_t info;
    int codes[MOST_EVENTS] = {0};
    int result = PAPI_library_init(PAPI_VER_CURRENT);
    if (result == PAPI_VER_CURRENT)
        result = PAPI_create_eventset(set);
    for (size_t i = 0; result == PAPI_OK && scenario->events[i].name; i++) {
        result = PAPI_event_name_to_code(scenario->events[i].name, &codes[i]);
        if (result == PAPI_OK)
            result = PAPI_get_event_info(codes[i], &info);
        if (result == PAPI_OK)
            result = PAPI_add_event(*set, codes[i]);
    }
    return result == PAPI_OK ? apply_options(scenario, *set, codes[0]) : result;
}

static int check(const struct scenario *scenario, int result, const long long *values)
{
    for (size_t i = 0; result == PAPI_OK && scenario->events[i].name; i++)
        if (scenario->events[i].value != ANYTHING && values[i] != scenario->events[i].value)
            fail_msg("%s is %lld", scenario->events[i].name, values[i]);
    return result;
}

static int count(const struct scenario *scenario, int set)
{
    long long values[MOST_EVENTS] = {0};
    int result = PAPI_start(set);
    if (result == PAPI_OK && scenario->features & WRITTEN)
        result = PAPI_write(set, (long long[]){scenario->events[0].value});
    if (result != PAPI_OK)
        return result;
    work();
    result = check(scenario, PAPI_accum(set, values), values);
    if (result != PAPI_OK)
        return result;
    work();
    result = check(scenario, PAPI_read(set, values), values);
    return result == PAPI_OK ? check(scenario, PAPI_stop(set, values), values) : result;
}

static int play(const struct scenario *scenario)
{
    int set = PAPI_NULL;
    int result = build(scenario, &set);
    if (result == PAPI_OK)
        result = count(scenario, set);
    if (result != PAPI_OK && set != PAPI_NULL)
        PAPI_stop(set, NULL);
    PAPI_cleanup_eventset(set);
    return result;
}

/* @return whether the scenario made that many calls. */
static int play_with_fault(const struct scenario *scenario, unsigned nth, int lasts)
{
    use_machine(scenario->machine);
    (lasts ? papillon_sim_fail_from : papillon_sim_fail)(PAPILLON_SIM_ANY_CALL, nth, 0);
    int result = play(scenario);
    unsigned faults = papillon_sim_clear_faults();
    if ((result != PAPI_OK && !faults) || play(scenario) != PAPI_OK)
        fail_msg("after a fault at call %u: %s", nth, papillon_last_error());
    shut_down(NULL);
    return faults > 0;
}

static void sweep(void **state)
{
    const struct scenario *scenario = *state;
    for (int lasts = 0; lasts <= 1; lasts++) {
        unsigned nth = 1;
        while (play_with_fault(scenario, nth, lasts))
            nth++;
        assert_true(nth > 5);
    }
}

/* Leaks of memory are for the sanitizer build to find, at exit. */
int main(void)
{
    papi_handle_t library = papi_sde_init("Swept");
    papi_sde_create_counter(library, "created", PAPI_SDE_DELTA, &created);
    papi_sde_register_counter(library, "registered", PAPI_SDE_RO | PAPI_SDE_DELTA,
                              PAPI_SDE_long_long, &registered);

    struct CMUnitTest tests[LENGTH(scenarios)];
    for (size_t i = 0; i < LENGTH(scenarios); i++)
        tests[i] =
            (struct CMUnitTest){scenarios[i].name, sweep, NULL, shut_down, (void *)&scenarios[i]};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    papi_sde_shutdown(library);
    return failures;
}
