/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Follows each thread's call path. A call lasts while its return address is on the stack, so it
 * also ends by longjmp or an exception, and a tail call takes the place of its caller.
 */
#include "profile.h"

#include <pub_tool_mallocfree.h>

enum { MOST_DEPTH = 500 };

/* It lasts while the stack pointer is between its bounds. */
struct frame {
    Addr lowest, highest;
    UInt outer_path;
};

static const struct ppl_store_path *step_of(UInt path)
{
    return path < PPL_STORE_FIRST_ENTRY
               ? NULL
               : (const void *)ppl_store_entry(store_of_profile, path)->key;
}

/* The path up to the latest call of @p callee; or 0. */
static UInt latest_call(UInt path, Addr callee)
{
    for (const struct ppl_store_path *step; (step = step_of(path)); path = step->parent)
        if (step->callee == callee)
            return path;
    return 0;
}

/*
 * Recursion goes back to the earlier call, or a function that calls itself twice would make a path
 * for every call. It does so only if no function drops off the path, which keeps their totals.
 */
static UInt folded(UInt path, Addr callee)
{
    UInt earlier = latest_call(path, callee);
    for (; earlier && path != earlier; path = step_of(path)->parent)
        if (!latest_call(earlier, step_of(path)->callee))
            return 0;
    return earlier;
}

static UInt depth_of(UInt path)
{
    UInt depth = 0;
    for (; step_of(path); path = step_of(path)->parent)
        depth++;
    return depth;
}

__attribute__((noinline)) static UInt extend(const struct ppl_store_path *step)
{
    UInt path = folded(step->parent, step->callee);
    if (!path && step->parent != PPL_STORE_OTHER && depth_of(step->parent) < MOST_DEPTH)
        path = store_spread(PPL_STORE_PATH, step, sizeof *step);
    return path ? path : PPL_STORE_OTHER;
}

static inline UInt path_after(struct ppl_store_path step)
{
    static struct known {
        struct ppl_store_path step;
        UInt path;
    } all_known[1 << 14];
    struct known *known =
        &all_known[mix(step.callee + step.site, (ULong)step.parent << 32) % COUNT_OF(all_known)];
    if (known->step.parent != step.parent || known->step.site != step.site ||
        known->step.callee != step.callee || !known->path) {
        known->step = step;
        known->path = extend(&known->step);
    }
    return known->path;
}

static inline void unwind(struct thread *thread, ULong *path, Addr stack_pointer)
{
    for (; thread->depth; thread->depth--) {
        const struct frame *top = &thread->frames[thread->depth - 1];
        if (top->lowest <= stack_pointer && stack_pointer <= top->highest)
            return;
        *path = top->outer_path;
    }
}

static inline struct frame *push(struct thread *thread, Addr highest, UInt outer_path)
{
    if (thread->depth == thread->frame_room) {
        thread->frame_room = 2 * thread->frame_room + 64;
        thread->frames = VG_(realloc)("papillon.frames", thread->frames,
                                      thread->frame_room * sizeof *thread->frames);
    }
    struct frame *frame = &thread->frames[thread->depth];
    *frame = (struct frame){thread->depth++ ? frame[-1].lowest : 0, highest, outer_path};
    return frame;
}

void path_call(Addr stack_pointer, Addr callee, UWord site)
{
    if (is_in_library())
        return;
    unwind(running, &hot.path, stack_pointer + sizeof(Addr));
    push(running, stack_pointer, (UInt)hot.path);
    hot.path = path_after((struct ppl_store_path){(UInt)hot.path, (UInt)site, callee});
}

void path_unwind(Addr stack_pointer)
{
    if (!is_in_library())
        unwind(running, &hot.path, stack_pointer);
}

/* Where a signal lands differs from run to run, so its handler starts a path of its own. */
static void before_handler(ThreadId tid, Int number, Bool has_own_stack)
{
    (void)number;
    struct thread *thread = thread_of(tid);
    ULong *path = &state_of(thread)->path;
    struct frame *frame = push(thread, VG_(get_SP)(tid) - 1, (UInt)*path);
    if (has_own_stack) {
        frame->lowest = VG_(thread_get_altstack_min)(tid);
        frame->highest = frame->lowest + VG_(thread_get_altstack_size)(tid);
    }
    *path = PPL_STORE_SIGNAL;
}

static void after_handler(ThreadId tid, Int number)
{
    (void)number;
    unwind(thread_of(tid), &state_of(thread_of(tid))->path, VG_(get_SP)(tid));
}

void paths_follow_signals(void)
{
    VG_(track_pre_deliver_signal)(before_handler);
    VG_(track_post_deliver_signal)(after_handler);
}
