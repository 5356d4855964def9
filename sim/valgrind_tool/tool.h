/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of the tool. Valgrind runs one thread at a time, so nothing here takes a lock. */
#ifndef PPL_TOOL_H
#define PPL_TOOL_H

#include "traced/protocol.h"

#include <pub_tool_basics.h>

#include <libvex_guest_amd64.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_machine.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vki.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define INLINE __attribute__((always_inline)) static inline
#define OUTSIDE_LIBRARY (~(Addr)0)

enum { MAX_L1_SETS = 256 };
enum { FETCH_TLB = PPL_TRACE_CACHES, DATA_TLB, ALL_CACHES };
enum access_kind { ACCESS_FETCH, ACCESS_LOAD, ACCESS_STORE, ACCESS_KINDS };

enum { HISTORIES = 256, DIRECTION_ROWS = 64, TARGETS = 1024 };

struct predictor {
    UChar directions[DIRECTION_ROWS * HISTORIES];
    Addr targets[TARGETS];
};

/** What generated code reads and writes. It is the running thread's, and has a fixed address. */
extern struct hot_state {
    ULong count[PAPILLON_SIM_TOTALS];
    Long to_goal[PPL_TRACE_MAX_GOALS];
    /* Of each set of the first-level caches. Stores have it only once they have made it dirty. */
    ULong newest_line[ACCESS_KINDS][MAX_L1_SETS];
    ULong recency[PPL_TRACE_L1D + 1][MAX_L1_SETS]; /* see renew_in_place() */
    Addr library_frame; /* the stack pointer on entering the library, or OUTSIDE_LIBRARY */
    Addr cause;         /* the instruction that reached a goal; 0 if no interruption is due */
    ULong has_yielded;  /* the thread has left its code in order to be interrupted */
    ULong path;         /* of the calls that it is in, if a profile is taken */
    UInt *lines[ALL_CACHES];
    struct dirty_lines *dirty;
    struct predictor predictor;
    UChar history; /* the outcomes of the latest conditional branches */
} hot;

struct thread {
    struct ppl_trace_record *record;
    struct hot_state parked;                    /* while another thread runs */
    Long to_goal_on_entry[PPL_TRACE_MAX_GOALS]; /* while it is in the library */
    UChar history_on_entry;
    Bool has_called_system;
    UInt goals_in_use; /* a bit for each */
    VexGuestAMD64State interrupted;
    struct ppl_trace_interruption interruption;
    struct frame *frames; /* of its calls, if a profile is taken */
    SizeT depth, frame_room;
};

/* ---- threads.c ---- */

extern struct ppl_trace_ledger *ledger;
extern struct thread *running;

/** NULL if it cannot be had. */
struct ppl_trace_ledger *map_ledger(const HChar *path);

/** Pages of the tool's own, or NULL. */
void *map_zeros(SizeT size);

/** Asks the core to report on threads and processes. */
void threads_follow(void);
void threads_start(const HChar *ledger_path);

struct thread *thread_of(ThreadId tid);

static inline struct hot_state *state_of(struct thread *thread)
{
    return thread == running ? &hot : &thread->parked;
}

/** The goals that any thread has, a bit for each. */
UInt goals_of_all_threads(void);

/* What is counted between these two calls is taken back, and does not reach the models. */
void enter_library(Addr stack_pointer);
void leave_library(void);

static inline Bool is_in_library(void)
{
    return hot.library_frame != OUTSIDE_LIBRARY;
}

/* ---- stack.c ---- */

/** Moves a new program's stack pointer to where it is with any arguments and environment. */
void settle_stack(ThreadId tid);

/** Before an exec. The core keeps a program's "ulimit -s" from the kernel, so it would be lost. */
void pass_on_stack_limit(void);

/* ---- gaps.c: what keeps a process from being counted, or from running as it does natively ---- */

/** Enters this process in the ledger, or takes over its entry after an exec. */
void gaps_start(void);
void gaps_finish(void);

/** The process has called the simulated library. */
void note_library(void);
void note_trouble(enum ppl_trace_trouble trouble, const HChar *detail);

/* ---- goals.c ---- */

/** The weights of each goal that generated code follows. */
extern UInt goal_weights[PPL_TRACE_MAX_GOALS][PAPILLON_SIM_TOTALS];
extern UInt goal_count;

void set_goals(const struct ppl_trace_goal *goals, UWord count, Addr handler);
void clear_goals(void);
void reach_goal(Addr instruction);
void interrupt(ThreadId tid);

/** @return the value of the register that takes a client request's result. */
UWord resume(ThreadId tid);

/* ---- models.c ---- */

struct cache_shape {
    UInt line_bits, sets, ways; /* no ways if the machine lacks the cache */
};

extern struct cache_shape cache_shapes[];

void models_start(void);
void models_new(struct hot_state *state);
void models_free(struct hot_state *state);

/** In one word, since generated code sets up the arguments even of a call that it leaves out. */
struct extent {
    UInt size, site;
};

/** By kind. Generated code leaves the call out for an access within the newest line of its set. */
extern const struct cache_model {
    void (*any)(Addr address, struct extent extent);
    void (*by_size[sizeof(V128) + 1])(Addr address, UInt site); /* or NULL */
} cache_models[];

void share_last_level(UInt thread_count);

/* ---- sharers.c ---- */

void sharers_see_call(ThreadId tid, UInt number, const UWord *arguments);
void sharers_see_blocks(ThreadId tid, ULong count);
void sharers_after_fork(void);

/** Holds a new thread while its maker starts more, or its share would depend on who is quicker. */
void await_siblings(ThreadId tid);

/* ---- prune.c ---- */

void prune_writes(IRSB *block);

/* ---- instrument.c ---- */

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

#endif
