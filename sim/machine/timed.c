/* The timed source: a thread's CPU time, times a fixed mix. Faults and switches are the host's. */
#include "machine/host.h"
#include "machine/node.h"
#include "machine/part.h"
#include "machine/wrap.h"

#include <signal.h>
#include <time.h>
#include <ucontext.h>

#define FP(kind, precision, width) \
    PAPILLON_SIM_FP(PAPILLON_SIM_FP_##kind, PAPILLON_SIM_##precision, PAPILLON_SIM_##width)

enum { MIX_CYCLES = 1000000 };

/* In a million cycles: 900,000 instructions, so that even a single-issue core could run it. */
static const uint32_t mix[PAPILLON_SIM_TOTALS] = {
    [PAPILLON_SIM_CYCLES] = MIX_CYCLES,
    [PAPILLON_SIM_FRONTEND_STALLS] = 30000,
    [PAPILLON_SIM_BACKEND_STALLS] = 70000,

    [PAPILLON_SIM_OTHER_INSTRUCTIONS] = 17490,
    [PAPILLON_SIM_INTEGER_ADDS] = 130000,
    [PAPILLON_SIM_INTEGER_MULTIPLIES] = 9000,
    [PAPILLON_SIM_INTEGER_DIVIDES] = 1000,
    [PAPILLON_SIM_INTEGER_COMPARES] = 60000,
    [PAPILLON_SIM_INTEGER_LOGIC] = 30000,
    [PAPILLON_SIM_INTEGER_MOVES] = 40000,
    [PAPILLON_SIM_LOADS] = 130000,
    [PAPILLON_SIM_FP_LOADS] = 70000,
    [PAPILLON_SIM_VECTOR_LOADS] = 20000,
    [PAPILLON_SIM_STORES] = 55000,
    [PAPILLON_SIM_FP_STORES] = 25000,
    [PAPILLON_SIM_VECTOR_STORES] = 10000,
    [PAPILLON_SIM_BRANCHES_TAKEN] = 60000,
    [PAPILLON_SIM_BRANCHES_NOT_TAKEN] = 40000,
    [PAPILLON_SIM_JUMPS] = 8000,
    [PAPILLON_SIM_INDIRECT_JUMPS] = 2000,
    [PAPILLON_SIM_CALLS] = 5000,
    [PAPILLON_SIM_RETURNS] = 5000,
    [PAPILLON_SIM_PREFETCHES] = 2000,
    [PAPILLON_SIM_BARRIERS] = 200,
    [PAPILLON_SIM_ATOMICS] = 300,
    [PAPILLON_SIM_FAILED_ATOMICS] = 10,
    [FP(ADD, DOUBLE, SCALAR)] = 45000,
    [FP(MULTIPLY, DOUBLE, SCALAR)] = 35000,
    [FP(FMA, DOUBLE, SCALAR)] = 20000,
    [FP(DIVIDE, DOUBLE, SCALAR)] = 1500,
    [FP(SQRT, DOUBLE, SCALAR)] = 500,
    [FP(COMPARE, DOUBLE, SCALAR)] = 5000,
    [FP(CONVERT, DOUBLE, SCALAR)] = 2000,
    [FP(MOVE, DOUBLE, SCALAR)] = 10000,
    [FP(OTHER, DOUBLE, SCALAR)] = 1000,
    [FP(ADD, SINGLE, SCALAR)] = 12000,
    [FP(MULTIPLY, SINGLE, SCALAR)] = 8000,
    [FP(ADD, DOUBLE, 256_BITS)] = 10000,
    [FP(MULTIPLY, DOUBLE, 256_BITS)] = 8000,
    [FP(FMA, DOUBLE, 256_BITS)] = 12000,
    [FP(ADD, SINGLE, 128_BITS)] = 6000,
    [FP(FMA, SINGLE, 128_BITS)] = 4000,

    [PAPILLON_SIM_WRONG_DIRECTIONS] = 2000,
    [PAPILLON_SIM_WRONG_TARGETS] = 200,
    [PAPILLON_SIM_LOADS_FROM_L2] = 5000,
    [PAPILLON_SIM_LOADS_FROM_L3] = 800,
    [PAPILLON_SIM_LOADS_FROM_MEMORY] = 200,
    [PAPILLON_SIM_STORES_FROM_L2] = 1600,
    [PAPILLON_SIM_STORES_FROM_L3] = 300,
    [PAPILLON_SIM_STORES_FROM_MEMORY] = 100,
    [PAPILLON_SIM_FETCHES_FROM_L2] = 450,
    [PAPILLON_SIM_FETCHES_FROM_L3] = 40,
    [PAPILLON_SIM_FETCHES_FROM_MEMORY] = 10,
    [PAPILLON_SIM_LOAD_TLB_MISSES] = 150,
    [PAPILLON_SIM_STORE_TLB_MISSES] = 50,
    [PAPILLON_SIM_FETCH_TLB_MISSES] = 10,
    [PAPILLON_SIM_WRITE_BACKS] = 100,
    [PAPILLON_SIM_INTERRUPTS] = 1,
    [PAPILLON_SIM_SYSTEM_CALLS] = 5,
    [PAPILLON_SIM_PACKETS_SENT] = 20,
    [PAPILLON_SIM_PACKETS_RECEIVED] = 20,
};

/* The host splits time by sampling at its tick, which could leave a short region no user time. */
enum { KERNEL_PARTS = 1, ALL_PARTS = 32 };

static void apply_mix(uint64_t cpu_ns, struct ppl_sim_totals *totals)
{
    uint64_t kernel_ns = ppl_sim_scale(cpu_ns, KERNEL_PARTS, ALL_PARTS);
    for (int mode = 0; mode < PPL_SIM_MODES; mode++) {
        uint64_t ns = mode == PPL_SIM_KERNEL ? kernel_ns : cpu_ns - kernel_ns;
        uint64_t cycles = ppl_sim_scale(ns, ppl_sim_machine()->mhz, 1000);
        uint64_t whole = cycles / MIX_CYCLES, rest = cycles % MIX_CYCLES;
        for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
            totals->count[mode][i] = whole * mix[i] + rest * mix[i] / MIX_CYCLES;
        totals->count[mode][PAPILLON_SIM_NANOSECONDS] = ns;
    }
}

static uint64_t process_ns(long pid)
{
    clockid_t clock;
    struct timespec now;
    if (clock_getcpuclockid((pid_t)pid, &clock) || clock_gettime(clock, &now))
        return 0;
    return (uint64_t)now.tv_sec * PPL_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* The account of another task is in ticks of 10 ms; the scheduler has nanoseconds. */
static uint64_t fine_ns(const struct ppl_sim_task *task)
{
    if (task->is_family)
        return process_ns(task->pid);
    uint64_t ns = __real_ppl_hal_cpu_ns(task->tid);
    return ns ? ns : ppl_sim_host_thread_ns(task->tid);
}

static bool sample(const struct ppl_sim_task *task, struct ppl_sim_totals *totals)
{
    struct ppl_hal_usage usage;
    if (__real_ppl_hal_task_usage(task->tid, task->is_family, &usage))
        return false;
    uint64_t fine = fine_ns(task), coarse = usage.user_ns + usage.system_ns;
    apply_mix(fine > coarse ? fine : coarse, totals);
    totals->count[PPL_SIM_USER][PAPILLON_SIM_MINOR_FAULTS] = usage.minor_faults;
    totals->count[PPL_SIM_USER][PAPILLON_SIM_MAJOR_FAULTS] = usage.major_faults;
    totals->count[PPL_SIM_KERNEL][PAPILLON_SIM_VOLUNTARY_SWITCHES] = usage.voluntary_switches;
    totals->count[PPL_SIM_KERNEL][PAPILLON_SIM_FORCED_SWITCHES] = usage.forced_switches;
    return true;
}

/*
 * A thread that is owed signals gets a tick. The timer follows CPU time, so it never wakes a
 * sleeping thread, and the host fires it at its own tick. Valgrind keeps the last signal.
 */
#define TICK_SIGNAL (SIGRTMAX - 2)
enum { TICK_NS = 500000 };

static PPL_THREAD_LOCAL int tick_timer; /* its id plus 1 */
static PPL_THREAD_LOCAL bool tick_is_wanted;

static void stop_ticking(void)
{
    if (tick_timer)
        __real_ppl_hal_timer_close(tick_timer - 1);
    tick_timer = 0;
}

static void on_tick(const struct ppl_hal_signal *signal)
{
    /* The signals raised from here are handled at once, unless the program had blocked them. */
    sigset_t ours;
    pthread_sigmask(SIG_SETMASK, &((const ucontext_t *)signal->context)->uc_sigmask, &ours);
    ppl_sim_lock();
    bool is_timed = ppl_sim_source() == &ppl_sim_timed_source;
    if (is_timed)
        ppl_sim_interrupt(signal->address, signal->context);
    /* Only now, so that regions shorter than a tick meet one in the end. */
    if (!is_timed || !tick_is_wanted)
        stop_ticking();
    ppl_sim_unlock();
    pthread_sigmask(SIG_SETMASK, &ours, NULL);
}

static void set_goals(const struct ppl_sim_goals *goals)
{
    tick_is_wanted = false;
    for (size_t i = 0; i < goals->count; i++)
        tick_is_wanted |= goals->goal[i].delivers;
    if (!tick_is_wanted || tick_timer ||
        __real_ppl_hal_signal_claim(TICK_SIGNAL, PPL_HAL_FROM_TIMER, on_tick))
        return;
    /* Without a timer, signals still come at each use of the counters. */
    int timer = __real_ppl_hal_timer_open(PPL_HAL_TIMER_CPU, ppl_hal_task_id(), TICK_SIGNAL, 0);
    if (timer >= 0) {
        tick_timer = timer + 1;
        __real_ppl_hal_timer_set(timer, TICK_NS);
    }
}

const struct ppl_sim_source ppl_sim_timed_source = {
    .name = "timed",
    .origin = PAPILLON_SIMULATED,
    .lumps_families = true,
    .throttle_ns = 10000, /* the kernel's default perf_event_max_sample_rate */
    .sample = sample,
    .set_goals = set_goals,
    .thread_exit = stop_ticking,
};

static void lose_timer(void)
{
    tick_timer = 0;
}

static const struct ppl_sim_part timed_part = {.forked = lose_timer};
PPL_SIM_JOIN(timed_part);
