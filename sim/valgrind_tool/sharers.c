/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How many threads share the last-level cache: the most that the process has had at once. When a
 * thread ends is up to the host, so it counts until its stack is used again or unmapped, which
 * takes a join.
 */
#include "tool.h"

#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_vkiscnums.h>

/* The core has these, though its headers for tools do not. */
extern void VG_(vg_yield)(void);
extern Bool VG_(is_exiting)(ThreadId tid);

/* Several times what a loop needs to get from one thread's start to the next. */
enum { MOST_BLOCKS_BETWEEN_STARTS = 10000 };

static Addr *stacks;
static UInt stack_count, most_stacks;

static ThreadId starter; /* which may be about to start another thread */
static ULong blocks_since_start;

static void forget_stacks(Addr start, SizeT size)
{
    for (UInt i = stack_count; i-- > 0;)
        if (stacks[i] - start <= size)
            stacks[i] = stacks[--stack_count];
}

static void add_stack(Addr top)
{
    forget_stacks(top, 0);
    stacks = VG_(realloc)("papillon.stacks", stacks, (stack_count + 1) * sizeof *stacks);
    stacks[stack_count++] = top;
    most_stacks = VG_MAX(most_stacks, stack_count);
    share_last_level(most_stacks + 1);
}

/* None of these waits for another thread. */
static Bool prepares_thread(UInt number)
{
    static const UInt calls[] = {
        __NR_mmap, __NR_mprotect,       __NR_munmap, __NR_madvise,
        __NR_brk,  __NR_rt_sigprocmask, __NR_clone3, __NR_sched_setaffinity};
    for (SizeT i = 0; i < COUNT_OF(calls); i++)
        if (calls[i] == number)
            return True;
    return False;
}

void sharers_see_call(ThreadId tid, UInt number, const UWord *arguments)
{
    if (number == __NR_munmap)
        forget_stacks(arguments[0], arguments[1]);
    if (number == __NR_clone && arguments[0] & VKI_CLONE_THREAD) {
        add_stack(arguments[1]);
        starter = tid;
        blocks_since_start = 0;
    } else if (tid == starter && !prepares_thread(number)) {
        starter = VG_INVALID_THREADID;
    }
}

void sharers_see_blocks(ThreadId tid, ULong count)
{
    if (tid == starter && (blocks_since_start += count) > MOST_BLOCKS_BETWEEN_STARTS)
        starter = VG_INVALID_THREADID;
}

void await_siblings(ThreadId tid)
{
    while (starter != VG_INVALID_THREADID && !VG_(is_exiting)(tid))
        VG_(vg_yield)();
}

void sharers_after_fork(void)
{
    share_last_level(1);
    stack_count = most_stacks = 0;
    starter = VG_INVALID_THREADID;
}
