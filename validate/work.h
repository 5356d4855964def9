/* Workloads with known answers. A simulated machine is told what they would have done. */
#ifndef VALIDATE_WORK_H
#define VALIDATE_WORK_H

#include <stdbool.h>
#include <stdint.h>

/** Puts a simulated machine on the scripted source. Call it before PAPI_library_init(). */
bool work_prepare(void);

/** Whether work is declared rather than done, in which case nothing disturbs a count. */
bool work_is_declared(void);

typedef void workload(uint64_t amount);

workload work_loop;         /* passes of loop.h */
workload work_touch_pages;  /* pages, each for the first time */
workload work_touch_lines;  /* lines of 128 bytes, each for the first time */
workload work_system_calls; /* calls */
workload work_naps;         /* sleeps of a millisecond */
workload work_spin;         /* nanoseconds of CPU time */
workload work_sleep;        /* nanoseconds */

/** Nanoseconds on a clock that does not come from the library under test. */
uint64_t work_now(void);

#endif
