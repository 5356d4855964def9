/* What the host's /proc says about a task. Signal-safe. */
#ifndef PPL_SIM_HOST_H
#define PPL_SIM_HOST_H

#include <stdint.h>

/** The time that the scheduler has given a thread of any process; 0 if it does not say. */
uint64_t ppl_sim_host_thread_ns(long tid);

/** The process of a thread; the thread itself if it is gone. */
long ppl_sim_host_process_of(long tid);

/** CPU time of this process and its descendants: reaped, ended or still running. */
uint64_t ppl_sim_host_busy_ns(void);

/**
 * A value that changes when the thread first calls exec after a fork, or later runs a program of
 * another name; 0 if the thread is gone.
 */
uint64_t ppl_sim_host_program(long tid);

#endif
