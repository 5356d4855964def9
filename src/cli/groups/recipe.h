/* How this machine computes a metric: the first of its formulas that can be counted here. */
#ifndef CLI_GROUPS_RECIPE_H
#define CLI_GROUPS_RECIPE_H

#include "cli/groups/group.h"
#include "common/formula.h"

enum { RECIPE_TIME = 0, RECIPE_MAX_STEPS = 32 };

/** What a command can count. All zero is anything that the machine can. */
struct recipe_limits {
    const char *no_time; /* why there are no rates; or NULL */
    const char *no_node; /* why only a process's own events are counted; or NULL */
    bool needs_natives;  /* in place of a derived event */
    /** Why an event that can be counted will not do, for free(); or NULL. May be NULL. */
    char *(*refusal)(const char *name, int code);
};

struct recipe {
    struct ppl_formula formula;
    struct recipe_operand {
        int code;   /* or RECIPE_TIME, for the elapsed nanoseconds */
        char *name; /* of the event */
    } operands[PAPI_MAX_INFO_TERMS];
    size_t operand_count;

    /* The metric and those that it uses, each with the formula that was chosen. */
    struct recipe_step {
        const struct group_metric *metric;
        const struct group_formula *formula;
    } steps[RECIPE_MAX_STEPS];
    size_t step_count;

    char *passed_over; /* why an earlier formula for this CPU was not chosen; or NULL */
    char *why_missing; /* or NULL. If it is set, the rest means nothing. */
    bool is_foreign;   /* that reason is a component for another kind of machine */
    bool is_mistaken;  /* that reason is a line of a user's file that is wrong on any machine */
};

/** Needs cli_start_library(). For recipe_free(). */
struct recipe *recipe_find(const struct group_metric *metric, const struct recipe_limits *limits);
void recipe_free(struct recipe *recipe);

/** What "formula on" can name here, with commas between. For free(). */
char *recipe_cpu_names(void);

#endif
