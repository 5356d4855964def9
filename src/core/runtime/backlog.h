/* The alerts that came while their thread held its handlers back. Equal ones are counted. */
#ifndef PPL_CORE_RUNTIME_BACKLOG_H
#define PPL_CORE_RUNTIME_BACKLOG_H

#include "common/base.h"

/** Something that happened to a set. */
struct ppl_alert {
    int handle;
    bool is_tick;
    uint32_t source;   /* the kind of tick, or the lower half of a group's cookie */
    uint64_t counters; /* that overflowed */
    void *address;
};

struct ppl_backlog {
    volatile unsigned length;
    struct ppl_queued {
        struct ppl_alert alert;
        volatile uint64_t times;
    } queued[64];
};

void ppl_backlog_add(struct ppl_backlog *backlog, const struct ppl_alert *alert);

/** With signals blocked. False if none is left. */
bool ppl_backlog_take(struct ppl_backlog *backlog, struct ppl_alert *alert);

#endif
