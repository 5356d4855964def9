/* Calls at exact points of a thread's work, and the signals that they raise. Signal-safe. */
#ifndef PPL_SIM_ALARM_H
#define PPL_SIM_ALARM_H

#include "machine/activity.h"

#include <signal.h>

/** The owner fills in the first two fields, zeroes the rest, and keeps it in place while set. */
struct ppl_sim_alarm {
    const struct ppl_sim_meter *meter; /* NULL for the machine's clock, where that is virtual */
    /** Runs on the alarm's thread, without the lock. The alarm is off, and may be set again. */
    void (*ring)(struct ppl_sim_alarm *alarm);

    uint64_t target;
    long task;
    struct ppl_sim_alarm *next;
};

/**
 * Has @p alarm ring once the meter, over the calling thread's totals, is at least @p target.
 * Alarms that are due at one point ring in turn with the same totals. A reset or a fork drops all.
 */
void ppl_sim_alarm_set(struct ppl_sim_alarm *alarm, uint64_t target);

/** The same for another thread of this process. */
void ppl_sim_alarm_set_for(struct ppl_sim_alarm *alarm, long task, uint64_t target);

/** Any thread may cancel, and the alarm need not be set. */
void ppl_sim_alarm_cancel(struct ppl_sim_alarm *alarm);

/** Sends the calling thread a real signal, which is handled before this returns unless blocked. */
void ppl_sim_raise(const siginfo_t *info);

/**
 * For the handler of such a signal, which passes its own ucontext_t in *context: the address to
 * report, which is the script's or that of the interrupted work. It may replace *context with that
 * of the interrupted work.
 */
void *ppl_sim_interrupted_at(void **context);

#endif
