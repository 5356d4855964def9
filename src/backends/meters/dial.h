/*
 * A dial is a counter that wraps, made into one that does not. The library's own thread reads it
 * at least twice for each wrap while any set is counting it.
 */
#ifndef PPL_METERS_DIAL_H
#define PPL_METERS_DIAL_H

#include "backends/meters/source.h"

struct ppl_dial {
    struct ppl_source source;
    uint64_t total;   /* modulo the range it is the latest reading */
    uint64_t read_ns; /* when that was */
    unsigned gaps;    /* times that it went unread for long enough to lose a wrap */
    unsigned users;
};

/** Under the library's lock: the process's one dial for @p source, which lasts for good. */
int ppl_dial_find(const struct ppl_source *source, struct ppl_dial **dial);

/* ---- Any thread, and signal handlers. ---- */

/** What to note just before a reading. */
struct ppl_dial_mark {
    uint64_t total, read_ns;
};

struct ppl_dial_mark ppl_dial_mark(const struct ppl_dial *dial);

/** Takes in @p reading, which then is the total; or has a bad result. */
void ppl_dial_advance(struct ppl_dial *dial, struct ppl_dial_mark mark,
                      struct ppl_reading *reading);

#endif
