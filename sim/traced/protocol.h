/*
 * What the simulated library and the Valgrind tool agree on: a ledger in shared memory, in which
 * every traced thread of every process has a record, and the client requests.
 */
#ifndef PPL_TRACE_PROTOCOL_H
#define PPL_TRACE_PROTOCOL_H

#include <papillon_sim.h>
#include <stdbool.h>
#include <valgrind.h>

enum { PPL_TRACE_MAX_RECORDS = 1 << 18, PPL_TRACE_MAX_GOALS = 8, PPL_TRACE_REGISTERS = 16 };
enum { PPL_TRACE_L1I, PPL_TRACE_L1D, PPL_TRACE_L2, PPL_TRACE_L3, PPL_TRACE_CACHES };

/** Only its thread writes to it. It lasts across exec, and after the thread's end. */
struct ppl_trace_record {
    int32_t tid;
    int32_t maker; /* the index of the thread that made this one, which is lower; or -1 */
    uint64_t count[PAPILLON_SIM_TOTALS]; /* without time, which follows from the rest */
    uint64_t birth;                      /* the cycles of its makers, until it was made */
};

/** Of several that a process meets, the one that comes last here is kept. */
enum ppl_trace_trouble {
    PPL_TRACE_NO_TROUBLE,
    PPL_TRACE_UNKNOWN_SYSTEM_CALL,
    PPL_TRACE_REAL_COUNTERS,
    PPL_TRACE_GAVE_UP,
    PPL_TRACE_UNKNOWN_INSTRUCTION,
    PPL_TRACE_OUT_OF_MEMORY,
    PPL_TRACE_TOO_MANY_MAPPINGS,
    PPL_TRACE_TOO_MANY_THREADS,
    PPL_TRACE_TOO_MANY_TASKS,
    PPL_TRACE_TOO_LARGE,
    PPL_TRACE_SANITIZED,
    PPL_TRACE_FOREIGN,
    PPL_TRACE_PRIVILEGED,
    PPL_TRACE_TROUBLES
};

enum ppl_trace_stage { PPL_TRACE_RUNS, PPL_TRACE_EXECS, PPL_TRACE_HAS_ENDED };

/** How a process fared. It lasts across exec. */
struct ppl_trace_process {
    int32_t pid;
    uint8_t stage, trouble;
    bool uses_library;
    char program[40]; /* the latest, or that of the trouble */
    char detail[144]; /* Valgrind's words */
};

struct ppl_trace_cache {
    int32_t bytes, ways, line_bytes; /* all 0 if the machine lacks it */
};

struct ppl_trace_ledger {
    uint64_t format;
    struct ppl_trace_cache caches[PPL_TRACE_CACHES];
    uint32_t cycles_of[PAPILLON_SIM_TOTALS];
    bool counts_all; /* the machine's counters set no limit */
    uint32_t models; /* PAPILLON_SIM_*_MODEL */
    int32_t used;
    char profile[32];    /* the path of its store; "" if none is taken */
    uint32_t unprofiled; /* programs that could not map it */
    struct ppl_trace_record records[PPL_TRACE_MAX_RECORDS];
    int32_t processes_used;
    struct ppl_trace_process processes[PPL_TRACE_MAX_RECORDS];
};

#define PPL_TRACE_FORMAT (UINT64_C(0x50504c31) << 32 | sizeof(struct ppl_trace_ledger))

static inline int32_t ppl_trace_record_count(const struct ppl_trace_ledger *ledger)
{
    int32_t used = __atomic_load_n(&ledger->used, __ATOMIC_ACQUIRE);
    return used < PPL_TRACE_MAX_RECORDS ? used : PPL_TRACE_MAX_RECORDS;
}

static inline int32_t ppl_trace_process_count(const struct ppl_trace_ledger *ledger)
{
    int32_t used = __atomic_load_n(&ledger->processes_used, __ATOMIC_ACQUIRE);
    return used < PPL_TRACE_MAX_RECORDS ? used : PPL_TRACE_MAX_RECORDS;
}

/** The cycles of a thread so far, with those of its makers until it was made. */
static inline uint64_t ppl_trace_age(const struct ppl_trace_ledger *ledger,
                                     const struct ppl_trace_record *record)
{
    uint64_t cycles = record->birth;
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        cycles += ledger->cycles_of[i] * record->count[i];
    return cycles;
}

/** The index of the newest record of a thread, or -1. */
static inline int32_t ppl_trace_find(const struct ppl_trace_ledger *ledger, long tid)
{
    int32_t index = ppl_trace_record_count(ledger);
    while (--index >= 0 && ledger->records[index].tid != tid)
        continue;
    return index;
}

/** It is reached when the weighted sum of the thread's counts is at least the target. */
struct ppl_trace_goal {
    uint32_t weight[PAPILLON_SIM_TOTALS];
    uint64_t target;
};

struct ppl_trace_interruption {
    uint64_t cause; /* the address of the instruction that reached the goal */
    uint64_t next;  /* that of the one where the thread will go on */
    uint64_t registers[PPL_TRACE_REGISTERS]; /* in the order of their encodings */
};

/** Called on a thread that has reached a goal. It ends with PPL_TRACE_RESUME. */
typedef void (*ppl_trace_handler)(const struct ppl_trace_interruption *interruption);

/** Each gives 0 in a program that is not under the tool. */
enum ppl_trace_request {
    PPL_TRACE_GET_LEDGER = VG_USERREQ_TOOL_BASE('P', 'N'),
    PPL_TRACE_GET_RECORD, /* of the calling thread, and up to date */
    PPL_TRACE_SET_GOALS,  /* (goals, count, handler): replaces the calling thread's goals */
    PPL_TRACE_RESUME,     /* goes back to the interrupted work */
    /* The production library asks this, by its number: see src/hal/linux/origin.c. */
    PPL_TRACE_REAL_LIBRARY = VG_USERREQ_TOOL_BASE('P', 'N') + 0xff,
};

#endif
