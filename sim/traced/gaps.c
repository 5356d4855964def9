/* Says in our words what the tool has noted of each process. */
#include "traced/traced.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

enum { KILLED = PPL_TRACE_TROUBLES, ESCAPED, OUTLIVED, CAUSES };
enum {
    COUNTS = PAPILLON_SIM_GAP_IN_COUNTS,
    REGIONS = PAPILLON_SIM_GAP_IN_REGIONS,
    ALL = COUNTS | REGIONS | PAPILLON_SIM_GAP_IN_WORK
};

static const struct cause {
    unsigned effects;
    const char *words;
} causes[CAUSES] = {
    [PPL_TRACE_UNKNOWN_SYSTEM_CALL] =
        {0, "made a system call that Valgrind lacks, and got ENOSYS; if "
            "it cannot do without, build Papillon with a newer Valgrind"},
    [PPL_TRACE_REAL_COUNTERS] = {REGIONS,
                                 "asked for the real counters and was refused, since they would "
                                 "count Valgrind's work; link it with the shared libpapi, or load "
                                 "that by its plain name, and start it with 'papillon --source "
                                 "traced run', leaving LD_PRELOAD as it is"},
    [PPL_TRACE_GAVE_UP] = {ALL,
                           "was given up by Valgrind; check that it runs natively, and try a newer "
                           "Valgrind or real counters"},
    [PPL_TRACE_UNKNOWN_INSTRUCTION] = {ALL, "has an instruction that Valgrind lacks, as it does "
                                            "all of AVX-512; build it and its libraries with "
                                            "-march=x86-64-v3 at most, not -march=native"},
    [PPL_TRACE_OUT_OF_MEMORY] = {ALL, "left Valgrind no memory; raise 'ulimit -v' and 'ulimit -d', "
                                      "or use a smaller input"},
    [PPL_TRACE_TOO_MANY_MAPPINGS] = {ALL, "has more mappings of memory than Valgrind can follow, "
                                          "about 30,000; use a smaller input"},
    [PPL_TRACE_TOO_MANY_THREADS] = {ALL, "has 500 threads at once, which is more than Valgrind "
                                         "runs; use fewer"},
    [PPL_TRACE_TOO_MANY_TASKS] = {ALL, "is past the 262,144 threads and processes that one run may "
                                       "have; count a part of the command, or repeat it less"},
    [PPL_TRACE_TOO_LARGE] = {ALL, "has more code and static arrays than the 2 GB that Valgrind "
                                  "can load; make the arrays smaller, or allocate them"},
    [PPL_TRACE_SANITIZED] = {ALL, "is built with a sanitizer, which does not run under Valgrind; "
                                  "build it without -fsanitize"},
    [PPL_TRACE_FOREIGN] = {COUNTS | REGIONS, "is not counted, since it is no 64-bit x86 program; "
                                             "build it as one"},
    [PPL_TRACE_PRIVILEGED] = {COUNTS | REGIONS,
                              "is not counted, since it is set-uid, set-gid or has capabilities; "
                              "count a plain copy of it"},
    [KILLED] = {COUNTS | REGIONS,
                "was killed by SIGKILL, and its last work may be missing; let it end by itself"},
    [ESCAPED] = {COUNTS | REGIONS, "is not counted, since it started out of the tool's reach; keep "
                                   "the user, /proc and 'ulimit -v' as they are for papillon"},
    [OUTLIVED] = {COUNTS | REGIONS, "was still running when the command ended, and its later work "
                                    "is missing; end a script with 'wait'"},
};

static int32_t next; /* the first process whose gap has not been taken */

static bool is_running(const struct ppl_trace_process *process)
{
    siginfo_t end = {0};
    if (waitid(P_PID, (id_t)process->pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0)
        return !end.si_pid;
    return process->stage != PPL_TRACE_HAS_ENDED && (kill(process->pid, 0) == 0 || errno == EPERM);
}

static int cause_of(const struct ppl_trace_process *process)
{
    int trouble = process->trouble < PPL_TRACE_TROUBLES ? process->trouble : PPL_TRACE_GAVE_UP;
    if (process->stage == PPL_TRACE_HAS_ENDED || causes[trouble].effects & COUNTS)
        return trouble;
    /* Without an id, it is being born. */
    if (!process->pid || is_running(process))
        return OUTLIVED;
    return process->stage == PPL_TRACE_EXECS ? ESCAPED : KILLED;
}

static void describe(const struct ppl_trace_process *process, papillon_sim_gap_t *gap)
{
    const struct cause *cause = &causes[gap->cause];
    bool is_cut_short = gap->cause == KILLED || gap->cause == OUTLIVED;
    bool has_regions = process->uses_library || process->trouble == PPL_TRACE_REAL_COUNTERS;
    gap->effects = is_cut_short && !has_regions ? COUNTS : cause->effects;
    int length = snprintf(gap->text, sizeof gap->text, "%.*s %s", (int)sizeof process->program,
                          process->program, cause->words);
    if (gap->cause == PPL_TRACE_UNKNOWN_SYSTEM_CALL || gap->cause == PPL_TRACE_GAVE_UP)
        snprintf(gap->text + length, sizeof gap->text - (size_t)length, " (%.*s)",
                 (int)sizeof process->detail, process->detail);
    /* A name may have been cut inside a character. */
    for (char *letter = gap->text; *letter; letter++)
        if (!isascii(*letter) || iscntrl(*letter))
            *letter = '?';
}

int papillon_sim_still_traces(void)
{
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    for (int32_t i = next; ledger && i < ppl_trace_process_count(ledger); i++)
        if (is_running(&ledger->processes[i]))
            return 1;
    return 0;
}

int papillon_sim_take_gap(papillon_sim_gap_t *gap)
{
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    while (ledger && next < ppl_trace_process_count(ledger)) {
        const struct ppl_trace_process *process = &ledger->processes[next++];
        gap->cause = cause_of(process);
        if (gap->cause != PPL_TRACE_NO_TROUBLE) {
            describe(process, gap);
            return 1;
        }
    }
    return 0;
}
