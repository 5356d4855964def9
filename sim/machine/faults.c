#include "machine/faults.h"

#include "machine/machine.h"
#include "machine/part.h"

#include <errno.h>

papillon_sim_resources_t ppl_sim_held;

static const int usual_errors[PAPILLON_SIM_CALL_KINDS] = {
    [PAPILLON_SIM_ALLOCATE] = ENOMEM,
    [PAPILLON_SIM_FILE_OPEN] = EMFILE,
    [PAPILLON_SIM_FILE_READ] = EIO,
    [PAPILLON_SIM_FILE_WRITE] = EIO,
    [PAPILLON_SIM_FILE_SIZE] = EIO,
    [PAPILLON_SIM_FILE_LOAD] = EMFILE,
    [PAPILLON_SIM_PERF_OPEN] = EMFILE,
    [PAPILLON_SIM_PERF_READ] = EIO,
    [PAPILLON_SIM_PERF_IOCTL] = EIO,
    [PAPILLON_SIM_PERF_ROUTE_SIGNAL] = ENOMEM,
    [PAPILLON_SIM_PERF_MAP] = ENOMEM,
    [PAPILLON_SIM_ENCODING] = ELIBACC,
    [PAPILLON_SIM_SIGNAL_CLAIM] = EINVAL,
    [PAPILLON_SIM_TIMER_OPEN] = EAGAIN,
    [PAPILLON_SIM_TIMER_SET] = EINVAL,
    [PAPILLON_SIM_TASK_CHECK] = ESRCH,
    [PAPILLON_SIM_TASK_USAGE] = EMFILE,
    [PAPILLON_SIM_ON_FORK] = ENOMEM,
    [PAPILLON_SIM_ENVIRONMENT_SET] = ENOMEM,
    [PAPILLON_SIM_SYSTEM_INFO] = EMFILE,
    [PAPILLON_SIM_BGPM] = ENOMEM,
    [PAPILLON_SIM_NVML] = EIO,
    [PAPILLON_SIM_EMON] = EIO,
};

/* What is planned for one kind of call. */
static struct plan {
    uint64_t first_failure, last_failure; /* by the count of calls; 0 for none */
    int errnum;
    bool shortens;
    size_t read_limit;
    unsigned calls_to_action;
    void (*action)(void *argument);
    void *argument;
} plans[PAPILLON_SIM_CALL_KINDS];

static uint64_t calls[PAPILLON_SIM_CALL_KINDS];
static unsigned failures;

/* Without a plan, a call takes no lock, which would hide the library's races from a sanitizer. */
static bool has_plans;

static bool is_planned(void)
{
    ppl_sim_machine();
    return __atomic_load_n(&has_plans, __ATOMIC_RELAXED);
}

static void act(papillon_sim_call_t call)
{
    ppl_sim_lock();
    struct plan plan = plans[call];
    plans[call].calls_to_action -= plan.calls_to_action > 0;
    ppl_sim_unlock();
    if (plan.calls_to_action == 1)
        plan.action(plan.argument);
}

void ppl_sim_interpose(papillon_sim_call_t call)
{
    if (is_planned())
        act(call);
}

static int planned_error(papillon_sim_call_t kind, uint64_t number, papillon_sim_call_t call)
{
    const struct plan *plan = &plans[kind];
    if (number < plan->first_failure || number > plan->last_failure)
        return 0;
    return plan->errnum ? plan->errnum : usual_errors[call];
}

int ppl_sim_fault(papillon_sim_call_t call)
{
    bool planned = is_planned();
    uint64_t of_kind = __atomic_add_fetch(&calls[call], 1, __ATOMIC_RELAXED);
    uint64_t of_all = __atomic_add_fetch(&calls[PAPILLON_SIM_ANY_CALL], 1, __ATOMIC_RELAXED);
    if (!planned)
        return 0;
    act(call);
    act(PAPILLON_SIM_ANY_CALL);
    ppl_sim_lock();
    int errnum = planned_error(call, of_kind, call);
    if (!errnum)
        errnum = planned_error(PAPILLON_SIM_ANY_CALL, of_all, call);
    failures += errnum != 0;
    ppl_sim_unlock();
    return -errnum;
}

size_t ppl_sim_read_limit(papillon_sim_call_t call, size_t size)
{
    if (!is_planned())
        return size;
    ppl_sim_lock();
    if (plans[call].shortens && size > plans[call].read_limit)
        size = plans[call].read_limit;
    ppl_sim_unlock();
    return size;
}

static bool is_kind(papillon_sim_call_t call)
{
    return (unsigned)call < PAPILLON_SIM_CALL_KINDS;
}

/* The caller releases the lock. */
static struct plan *lock_plan(papillon_sim_call_t call)
{
    ppl_sim_lock();
    __atomic_store_n(&has_plans, true, __ATOMIC_RELAXED);
    return &plans[call];
}

static int plan_failures(papillon_sim_call_t call, unsigned nth, int errnum, bool lasting)
{
    if (!is_kind(call) || !nth || errnum < 0)
        return -EINVAL;
    struct plan *plan = lock_plan(call);
    plan->first_failure = papillon_sim_call_count(call) + nth;
    plan->last_failure = lasting ? UINT64_MAX : plan->first_failure;
    plan->errnum = errnum;
    ppl_sim_unlock();
    return 0;
}

int papillon_sim_fail(papillon_sim_call_t call, unsigned nth, int errnum)
{
    return plan_failures(call, nth, errnum, false);
}

int papillon_sim_fail_from(papillon_sim_call_t call, unsigned nth, int errnum)
{
    return plan_failures(call, nth, errnum, true);
}

int papillon_sim_shorten_reads(papillon_sim_call_t call, size_t bytes)
{
    if (call != PAPILLON_SIM_FILE_READ && call != PAPILLON_SIM_PERF_READ)
        return -EINVAL;
    struct plan *plan = lock_plan(call);
    plan->shortens = true;
    plan->read_limit = bytes;
    ppl_sim_unlock();
    return 0;
}

int papillon_sim_during(papillon_sim_call_t call, unsigned nth, void (*action)(void *argument),
                        void *argument)
{
    if (!is_kind(call) || !nth || !action)
        return -EINVAL;
    struct plan *plan = lock_plan(call);
    plan->calls_to_action = nth;
    plan->action = action;
    plan->argument = argument;
    ppl_sim_unlock();
    return 0;
}

unsigned papillon_sim_clear_faults(void)
{
    ppl_sim_lock();
    unsigned fired = failures;
    failures = 0;
    memset(plans, 0, sizeof plans);
    __atomic_store_n(&has_plans, false, __ATOMIC_RELAXED);
    ppl_sim_unlock();
    return fired;
}

uint64_t papillon_sim_call_count(papillon_sim_call_t call)
{
    return is_kind(call) ? __atomic_load_n(&calls[call], __ATOMIC_RELAXED) : 0;
}

papillon_sim_resources_t papillon_sim_resources(void)
{
    return (papillon_sim_resources_t){.descriptors = PPL_SIM_HOLD(descriptors, 0),
                                      .timers = PPL_SIM_HOLD(timers, 0),
                                      .event_pages = PPL_SIM_HOLD(event_pages, 0),
                                      .mappings = PPL_SIM_HOLD(mappings, 0),
                                      .signal_claims = PPL_SIM_HOLD(signal_claims, 0)};
}

static void forget_calls(void)
{
    papillon_sim_clear_faults();
    for (size_t i = 0; i < PPL_COUNT_OF(calls); i++)
        __atomic_store_n(&calls[i], 0, __ATOMIC_RELAXED);
}

static const struct ppl_sim_part faults_part = {.reset = forget_calls};
PPL_SIM_JOIN(faults_part);
