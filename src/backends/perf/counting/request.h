/* Asking the kernel for an event, and why it refused. */
#ifndef PPL_BACKENDS_PERF_REQUEST_H
#define PPL_BACKENDS_PERF_REQUEST_H

#include "backends/backend.h"

#include <linux/perf_event.h>

#define PPL_PERF_NO_LIBPFM                                                                   \
    "libpfm4, which names this CPU's own events, is missing; install it (Debian: libpfm4), " \
    "or link a static program with -lpfm"

/** The arguments of one perf_event_open(). */
struct ppl_perf_request {
    struct perf_event_attr attr;
    long task;
    int cpu;
};

/** Records why the kernel gave -@p errnum for the request, and gives the PAPI error. */
int ppl_perf_explain_refusal(const struct ppl_perf_request *refused, bool is_member, int errnum);

/** The same for what a read or an ioctl gave. */
int ppl_perf_explain_counting(long result) __attribute__((cold));

/** PAPI_OK if the result of an encoding call is an answer, and not a passing failure. */
int ppl_perf_check_encoding(int result);

/** PAPI_OK if this user can count hardware events; otherwise records why not. */
int ppl_perf_check_counters(void);

/** A generic event of the calling thread, stopped, in user mode. */
struct ppl_perf_request ppl_perf_plain_request(uint32_t type, uint64_t config);

bool ppl_perf_means_unsupported(int errnum);

/** Opens and closes the event: 0, or a negative errno. */
int ppl_perf_try(const struct ppl_perf_request *request);

/** Reads a number under /proc/sys/kernel. */
bool ppl_perf_read_setting(const char *path, long *value);

#endif
