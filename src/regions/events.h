/* What the regions of this process measure. It is chosen once, and forked children keep it. */
#ifndef PPL_REGIONS_EVENTS_H
#define PPL_REGIONS_EVENTS_H

#include "common/formula.h"
#include "core/sets/lifetime.h"

#include <papillon.h>

/* A metric is one of the two clocks, an event, or an operand of one. */
enum { PPL_CYCLES, PPL_REAL_TIME, PPL_FIRST_EVENT, PPL_MAX_REGION_EVENTS = 384 };

/** What it takes to count an event for the whole process. */
enum ppl_reach {
    PPL_CALLER_ONLY, /* it cannot be done */
    PPL_EACH_THREAD, /* a set for each thread, which its new threads inherit */
    PPL_ALL_AT_ONCE, /* one set with inheritance */
    PPL_SHARED,      /* any set, since the event is not one of threads */
};

struct ppl_metric {
    const char *name;    /* as the user spelled it; an operand is "EVENT N0" */
    const char *counted; /* the event that a set counts for it; NULL if it has a formula */
    unsigned code;       /* when it was chosen; a shutdown changes the codes */
    bool instant;        /* its value is the reading at the end, not the change */
    bool is_operand;
    const char *component;
    papillon_scope_t scope;
    char unit[PAPI_MIN_STR_LEN];

    /* A ratio's readings cannot be subtracted, so its operands are recorded. They follow it. */
    const struct ppl_formula *formula;
    unsigned operand_count;

    enum ppl_reach reach;
};

/** A name in a pair of braces. Those of one pair are neighbours. */
struct ppl_braced {
    unsigned pair, metric;
};

struct ppl_metrics {
    unsigned count;
    const char *domain; /* the modes that the CPU's events count in; "" without any */
    char *definitions;  /* of the metrics of 'papillon run -g', for the report; or NULL */
    bool is_multiplexed;
    bool has_meters; /* events that threads share, and that are read from a file or a driver */
    unsigned descriptors[PPL_SHARED + 1]; /* that a set needs at most, by the reach of its events */
    struct ppl_metric *items;
    struct ppl_braced *braced;
    unsigned braced_count;
};

extern struct ppl_metrics ppl_metrics PPL_HIDDEN;

/**
 * Fills in ppl_metrics from PAPI_EVENTS with the events that can be counted together here.
 * With @p quiet, what is wrong with the choice goes into the report only.
 */
int ppl_metrics_choose(bool quiet);

/** Makes an empty event set, which is multiplexed if the user asked for that. */
int ppl_metrics_new_set(struct ppl_hidden_set *set);

#endif
