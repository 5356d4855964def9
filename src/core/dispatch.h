/* From a counter's overflow or a timer's tick to the user's handler or profile. */
#ifndef PPL_CORE_DISPATCH_H
#define PPL_CORE_DISPATCH_H

#include "core/ticker.h"

struct ppl_set;

/** Something that happened to a set. */
struct ppl_notice {
    int handle;
    bool is_tick;
    uint32_t source;   /* the kind of tick, or the lower half of a group's cookie */
    uint64_t counters; /* that overflowed */
    void *address;
};

/** The notices that came while their thread was inside the library. Equal ones are counted. */
struct ppl_backlog {
    volatile unsigned length;
    struct ppl_queued {
        struct ppl_notice notice;
        volatile uint64_t times;
    } queued[64];
};

/** What a group passes back with its overflows. */
uint64_t ppl_dispatch_cookie(int handle, uint64_t plan_serial, size_t first_slot);

/** The ppl_overflow_fn of every group. */
void ppl_dispatch_overflow(uint64_t cookie, uint64_t counters, void *address, void *context);

void ppl_dispatch_tick(int handle, enum ppl_tick kind, void *address, void *context);

/** Winds up the deadlines and timers of a claimed set whose groups have just started. */
int ppl_dispatch_begin(struct ppl_set *set);

#endif
