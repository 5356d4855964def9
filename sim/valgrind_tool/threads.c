/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives each thread its record in the ledger, and keeps that up to date. */
#include "stretches.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_vkiscnums.h>

/* The core has these, though its headers for tools do not. */
extern UInt VG_(clo_num_transtab_sectors);
extern SysRes VG_(am_shared_mmap_file_float_valgrind)(SizeT size, UInt access, Int fd, Off64T at);

struct hot_state hot;
struct ppl_trace_ledger *ledger;
struct thread *running;

static struct thread **threads;          /* by Valgrind's id */
static struct ppl_trace_record *newborn; /* during the system call that makes its thread */
static ULong blocks_before_run;

static void *map_shared(Int fd, SizeT size)
{
    SysRes result = VG_(am_shared_mmap_file_float_valgrind)(VG_PGROUNDUP(size),
                                                            VKI_PROT_READ | VKI_PROT_WRITE, fd, 0);
    return sr_isError(result) ? NULL : (void *)sr_Res(result);
}

struct ppl_trace_ledger *map_ledger(const HChar *path)
{
    Int fd = VG_(fd_open)(path, VKI_O_RDWR, 0);
    if (fd < 0)
        return NULL;
    uint64_t format = 0;
    VG_(read)(fd, &format, sizeof format);
    struct ppl_trace_ledger *mapped =
        format == PPL_TRACE_FORMAT ? map_shared(fd, sizeof *ledger) : NULL;
    VG_(close)(fd);
    return mapped;
}

static void join_profile(void)
{
    Int fd = VG_(fd_open)(ledger->profile, VKI_O_RDWR, 0);
    store_of_profile = fd < 0 ? NULL : map_shared(fd, sizeof *store_of_profile);
    VG_(close)(fd);
    /* The core would keep a gigabyte of translations for a program that large. */
    VG_(clo_num_transtab_sectors) = 8;
    if (store_of_profile)
        paths_follow_signals();
    else
        __atomic_fetch_add(&ledger->unprofiled, 1, __ATOMIC_RELAXED);
}

static struct ppl_trace_record *new_record(const struct thread *maker)
{
    int32_t index = __atomic_fetch_add(&ledger->used, 1, __ATOMIC_ACQ_REL);
    if (index >= PPL_TRACE_MAX_RECORDS) {
        note_trouble(PPL_TRACE_TOO_MANY_TASKS, "");
        VG_(exit)(1);
    }
    ledger->records[index].maker = maker ? (int32_t)(maker->record - ledger->records) : -1;
    ledger->records[index].birth = maker ? ppl_trace_age(ledger, maker->record) : 0;
    return &ledger->records[index];
}

/*
 * After an exec, the counts of the program before it go on. So do those of an earlier process with
 * the same id, since whoever attached to this one took them for its starting point.
 */
static struct ppl_trace_record *first_record(void)
{
    int32_t index = ppl_trace_find(ledger, VG_(gettid)());
    return index < 0 ? new_record(NULL) : &ledger->records[index];
}

static void publish(void)
{
    collect_runs();
    if (is_in_library())
        return;
    for (Int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        __atomic_store_n(&running->record->count[i], hot.count[i], __ATOMIC_RELAXED);
}

void enter_library(Addr stack_pointer)
{
    publish();
    VG_(memcpy)(running->to_goal_on_entry, hot.to_goal, sizeof hot.to_goal);
    running->history_on_entry = hot.history;
    hot.library_frame = stack_pointer;
}

void leave_library(void)
{
    collect_runs();
    VG_(memcpy)(hot.count, running->record->count, sizeof hot.count);
    VG_(memcpy)(hot.to_goal, running->to_goal_on_entry, sizeof hot.to_goal);
    hot.history = running->history_on_entry;
    hot.library_frame = OUTSIDE_LIBRARY;
}

struct thread *thread_of(ThreadId tid)
{
    return threads[tid];
}

UInt goals_of_all_threads(void)
{
    UInt goals = 0;
    for (ThreadId tid = 0; tid < VG_N_THREADS; tid++)
        goals |= threads[tid] ? threads[tid]->goals_in_use : 0;
    return goals;
}

static void switch_to(struct thread *thread)
{
    if (thread == running)
        return;
    if (running)
        running->parked = hot;
    hot = thread->parked;
    running = thread;
}

static void on_create(ThreadId maker, ThreadId tid)
{
    struct thread *thread = threads[tid] = VG_(calloc)("papillon.thread", 1, sizeof *thread);
    if (maker == VG_INVALID_THREADID)
        thread->record = first_record();
    else
        thread->record = newborn = new_record(threads[maker]);
    models_new(&thread->parked);
}

static void on_first_instruction(ThreadId tid)
{
    switch_to(threads[tid]);
    running->record->tid = VG_(gettid)();
    clear_goals();
    leave_library();
    if (VG_(gettid)() == VG_(getpid)())
        settle_stack(tid);
}

static void forget(ThreadId tid)
{
    models_free(state_of(threads[tid]));
    if (running == threads[tid])
        running = NULL;
    VG_(free)(threads[tid]->frames);
    VG_(free)(threads[tid]);
    threads[tid] = NULL;
}

static void on_run(ThreadId tid, ULong blocks)
{
    blocks_before_run = blocks;
    switch_to(threads[tid]);
}

static void on_pause(ThreadId tid, ULong blocks)
{
    sharers_see_blocks(tid, blocks - blocks_before_run);
    publish();
    settle_charges();
    if (hot.has_yielded)
        interrupt(tid);
}

static void before_fork(ThreadId tid)
{
    newborn = new_record(threads[tid]);
}

static void in_child(ThreadId tid)
{
    switch_to(threads[tid]);
    running->record = newborn;
    running->record->tid = VG_(gettid)();
    newborn = NULL;
    VG_(memset)(hot.count, 0, sizeof hot.count);
    clear_goals();
    sharers_after_fork();
    for (ThreadId other = 0; other < VG_N_THREADS; other++)
        if (other != tid && threads[other])
            forget(other);
}

static void before_system_call(ThreadId tid, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    /* A thread makes a system call before it runs the program's own code. */
    if (!threads[tid]->has_called_system)
        await_siblings(tid);
    threads[tid]->has_called_system = True;
    sharers_see_call(tid, number, arguments);
}

/* The maker may attach to the new thread before that has run. */
static void after_system_call(ThreadId tid, UInt number, UWord *arguments, UInt count,
                              SysRes result)
{
    (void)arguments, (void)count;
    Bool makes_task = number == __NR_clone || number == __NR_fork || number == __NR_vfork;
    if (!makes_task || !newborn || &ledger->records[newborn->maker] != threads[tid]->record)
        return;
    if (!sr_isError(result))
        newborn->tid = (int32_t)sr_Res(result);
    newborn = NULL;
}

void threads_follow(void)
{
    VG_(track_pre_thread_ll_create)(on_create);
    VG_(track_pre_thread_first_insn)(on_first_instruction);
    VG_(track_pre_thread_ll_exit)(forget);
    VG_(track_start_client_code)(on_run);
    VG_(track_stop_client_code)(on_pause);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(atfork)(before_fork, NULL, in_child);
}

static inline void *address_itself(void *address)
{
    return address;
}

static inline void *address_in(SysRes result)
{
    return sr_isError(result) ? NULL : (void *)sr_Res(result);
}

/* Older releases of Valgrind return the address, and newer ones a SysRes. */
void *map_zeros(SizeT size)
{
    __auto_type mapped = VG_(am_shadow_alloc)(size);
    return _Generic(mapped, SysRes : address_in, void * : address_itself)(mapped);
}

void threads_start(const HChar *ledger_path)
{
    threads = VG_(calloc)("papillon.threads", VG_N_THREADS, sizeof(struct thread *));
    ledger = map_ledger(ledger_path);
    /* A program may outlive papillon or change its user, and is then still worth running. */
    if (!ledger) {
        VG_(printf)
        ("papillon: process %d is not counted, since it cannot open the ledger '%s'\n",
         VG_(getpid)(), ledger_path);
        ledger = map_zeros(sizeof *ledger);
    }
    if (!ledger) {
        VG_(printf)("papillon: it has no memory to run either; raise 'ulimit -v'\n");
        VG_(exit)(1);
    }
    if (*ledger->profile)
        join_profile();
    models_start();
}
