#include "work.h"

#include "cli/support/base.h"
#include "loop.h"

#include <errno.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* The same binary runs on the production library, which lacks these. */
#pragma weak papillon_sim_reset
#pragma weak papillon_sim_run
#pragma weak papillon_sim_sleep
#pragma weak papillon_sim_total

enum { BILLION = 1000000000, MILLISECOND = 1000000, LINE_BYTES = 128, CYCLES_IN_PASS = 28 };

#define DOUBLES(kind) PAPILLON_SIM_FP(kind, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_SCALAR)

static uint64_t declared_sleep;

bool work_is_declared(void)
{
    return papillon_origin() == PAPILLON_SIMULATED;
}

bool work_prepare(void)
{
    /* A machine that is scripted already may have been set up by the caller. */
    return !work_is_declared() || papillon_sim_sleep(0) == 0 ||
           papillon_sim_reset(NULL, "scripted") == 0;
}

static void declare(papillon_sim_activity_t activity, uint64_t amount)
{
    papillon_sim_work_t work = {.in_kernel = activity == PAPILLON_SIM_VOLUNTARY_SWITCHES};
    work.count[activity] = amount;
    papillon_sim_run(&work);
}

void work_loop(uint64_t amount)
{
    if (!work_is_declared()) {
        loop_run(amount);
        return;
    }
    papillon_sim_run(&(papillon_sim_work_t){
        .count = {[PAPILLON_SIM_CYCLES] = amount * CYCLES_IN_PASS,
                  [PAPILLON_SIM_LOADS] = amount * LOOP_LOADS,
                  [PAPILLON_SIM_STORES] = amount * LOOP_STORES,
                  [DOUBLES(PAPILLON_SIM_FP_ADD)] = amount * LOOP_FP_ADDS,
                  [DOUBLES(PAPILLON_SIM_FP_MULTIPLY)] = amount * LOOP_FP_MULTIPLIES,
                  [PAPILLON_SIM_INTEGER_COMPARES] = amount * LOOP_COMPARES,
                  [PAPILLON_SIM_INTEGER_ADDS] = amount * LOOP_DECREMENTS,
                  [PAPILLON_SIM_BRANCHES_NOT_TAKEN] = amount * LOOP_NOT_TAKEN + 1,
                  [PAPILLON_SIM_BRANCHES_TAKEN] = amount * LOOP_TAKEN - 1,
                  [PAPILLON_SIM_JUMPS] = amount * LOOP_JUMPS}});
}

static void touch_new_memory(size_t count, size_t stride)
{
    size_t size = count * stride;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        exit(cli_fail("cannot map %zu bytes for a workload: %s", size, strerror(errno)));
#ifdef MADV_NOHUGEPAGE
    /* A huge page would take one fault for many. A kernel that refuses this has none. */
    madvise(memory, size, MADV_NOHUGEPAGE);
#endif
    for (size_t offset = 0; offset < size; offset += stride)
        ((volatile char *)memory)[offset] = 1;
    munmap(memory, size);
}

void work_touch_pages(uint64_t amount)
{
    if (work_is_declared())
        declare(PAPILLON_SIM_MINOR_FAULTS, amount);
    else
        touch_new_memory(amount, (size_t)getpagesize());
}

void work_touch_lines(uint64_t amount)
{
    if (work_is_declared())
        declare(PAPILLON_SIM_STORES_FROM_MEMORY, amount);
    else
        touch_new_memory(amount, LINE_BYTES);
}

void work_system_calls(uint64_t amount)
{
    if (work_is_declared())
        declare(PAPILLON_SIM_SYSTEM_CALLS, amount);
    else
        while (amount--)
            syscall(SYS_getpid);
}

void work_naps(uint64_t amount)
{
    while (amount--)
        work_sleep(MILLISECOND);
}

static uint64_t cpu_time(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
        exit(cli_fail("cannot read the thread's CPU time: %s", strerror(errno)));
    return (uint64_t)now.tv_sec * BILLION + (uint64_t)now.tv_nsec;
}

void work_spin(uint64_t amount)
{
    if (work_is_declared())
        declare(PAPILLON_SIM_NANOSECONDS, amount);
    else
        for (uint64_t end = cpu_time() + amount; cpu_time() < end;)
            continue;
}

void work_sleep(uint64_t amount)
{
    if (work_is_declared()) {
        declare(PAPILLON_SIM_VOLUNTARY_SWITCHES, 1);
        papillon_sim_sleep(amount);
        declared_sleep += amount;
        return;
    }
    struct timespec left = {(time_t)(amount / BILLION), (long)(amount % BILLION)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

uint64_t work_now(void)
{
    if (work_is_declared())
        return papillon_sim_total(PAPILLON_SIM_NANOSECONDS) + declared_sleep;
    /* The one clock that a Blue Gene/Q compute node is sure to have. */
    struct timeval now;
    gettimeofday(&now, NULL);
    return (uint64_t)now.tv_sec * BILLION + (uint64_t)now.tv_usec * 1000;
}
