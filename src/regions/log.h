/*
 * One thread's regions. Its thread changes it, and whichever thread saves the report reads it;
 * the caller holds the log's lock for both.
 */
#ifndef PPL_REGIONS_LOG_H
#define PPL_REGIONS_LOG_H

#include "regions/counters.h"

#include <stddef.h>

/** What PAPI_hl_read() found. */
struct ppl_interim {
    struct ppl_interim *next;
    union ppl_value values[];
};

/** One visit to a region or, in aggregate mode, all the visits to one call path. */
struct ppl_record {
    struct ppl_record *next;
    const char *name;
    long long parent;             /* the position of the enclosing record; else negative */
    const struct ppl_frame *open; /* the visit that is under way */
    union {
        struct ppl_interim *interims;
        long long visits; /* aggregate mode */
    };
    long long start_ns;   /* of the first visit, on the steady clock */
    long long unfinished; /* visits that had no end of their own */
    /* One for each metric. In aggregate mode the sums, then the minima, the maxima, and a struct
     * ppl_record_tail; the sum of an instant event is a double. */
    union ppl_value values[];
};

/** The parent of an outermost region, from its anchor (team.h) or -1; and the other way round. */
static inline long long ppl_anchored_parent(long long anchor)
{
    return -2 - anchor;
}

struct ppl_record_tail {
    long long end_ns; /* of the last visit */
    long long alone;  /* visits during which no other thread was in a region of this name */
};

/** A level of nesting. It is used again for each region that opens at this depth. */
struct ppl_frame {
    struct ppl_frame *outer, *inner;
    struct ppl_record *record;
    long long position; /* of the record */
    struct ppl_interim **next_interim;
    uint64_t *presence, presence_before; /* aggregate mode: see log.c */
    unsigned start;                      /* as in its first reading */
    bool is_plain;                       /* the same */
    union ppl_value from[];
};

struct ppl_log {
    struct ppl_arena arena;
    bool aggregate;
    bool is_second;      /* of its thread, whose presence the first one tells */
    bool has_unfinished; /* among the visits that have been closed */
    struct ppl_record *first, **next_record;
    long long record_count;
    struct ppl_frame *top;         /* the innermost open region; or the base, which has no record */
    struct ppl_reading latest;     /* its qualities are the worst of all readings */
    struct ppl_record *preview;    /* room for ppl_log_preview() */
    struct ppl_name **names;       /* a hash table */
    size_t name_count, name_slots; /* the latter is a power of two */
};

static inline bool ppl_log_is_real(const struct ppl_log *log, unsigned metric)
{
    return log->latest.qualities[metric].is_double;
}

size_t ppl_log_record_size(const struct ppl_log *log);

/** The log takes over @p arena. False without memory. */
bool ppl_log_init(struct ppl_log *log, const struct ppl_arena *arena, bool aggregate);

/** Does all that opening a region allocates, so that the region does not count it. */
struct ppl_frame *ppl_log_prepare(struct ppl_log *log, const char *text, size_t length);

/** Opens the region that has just been prepared. */
void ppl_log_open(struct ppl_log *log, const struct ppl_reading *reading);

/** Takes in a reading, which the next two calls then use. */
void ppl_log_advance(struct ppl_log *log, const struct ppl_reading *reading);

/** Keeps the values so far of the innermost region. False without memory. */
bool ppl_log_interim(struct ppl_log *log);

void ppl_log_close(struct ppl_log *log, bool finished);

/** The value of a metric that has a formula, from those of the operands that follow it. */
union ppl_value ppl_log_apply_formula(const struct ppl_log *log, unsigned metric,
                                      const union ppl_value *operands);

/** The innermost of @p top and the frames around it that has this name, or NULL. */
const struct ppl_frame *ppl_frame_find(const struct ppl_frame *top, const char *name);

/** An open @p record as it would be if it were closed now. It lasts until the next call. */
const struct ppl_record *ppl_log_preview(const struct ppl_log *log,
                                         const struct ppl_record *record);

static inline const struct ppl_record *ppl_log_as_closed(const struct ppl_log *log,
                                                         const struct ppl_record *record)
{
    return record->open ? ppl_log_preview(log, record) : record;
}

#endif
