/* The hidden event set behind PAPI_ipc() and its kin, one for each thread. */
#ifndef PPL_CORE_SETS_RATE_H
#define PPL_CORE_SETS_RATE_H

#include "common/base.h"

enum { PPL_RATE_EVENTS = 3 };

struct ppl_rate_request {
    int call;                    /* tells the rate calls apart */
    int events[PPL_RATE_EVENTS]; /* 0 for none; the last is left out if it cannot be counted */
};

struct ppl_rate_interval {
    bool is_first;
    uint64_t real_ns, cpu_ns;
    long long counts[PPL_RATE_EVENTS];
};

/** What happened since the last such request. A new request starts counting and gives zeros. */
int ppl_rate_measure(const struct ppl_rate_request *request, struct ppl_rate_interval *interval);

int ppl_rate_stop(void);

#endif
