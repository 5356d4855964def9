/* Which call paths a table shows, and in what order. */
#ifndef CLI_RESULTS_ROWS_H
#define CLI_RESULTS_ROWS_H

#include "cli/results/formats.h"

struct rows {
    const struct result *result;
    const struct quantity *cost; /* it adds up */
    bool by_self;                /* the exclusive cost decides */
    double total;                /* of the cost */
    const struct place **places; /* each below its parent, and the costliest of siblings first */
    size_t count;
    size_t hidden_count; /* of the places that the limit leaves out */
    double hidden;       /* their exclusive cost */
};

/** Up to @p limit of the costliest. False if @p sort names no cost; the usual one stands in. */
bool rows_choose(struct rows *rows, const struct result *result, const char *sort, size_t limit);

/** All of them, in the order in which the program met them. */
void rows_take_all(struct rows *rows, const struct result *result);

/** The events and the time. The clock of cycles says the same as the time. */
bool rows_can_show(const struct quantity *quantity);

/** Whether @p quantity is the time of a run that recorded none, or is absent for want of it. */
bool rows_pass_over(const struct result *result, const struct quantity *quantity);

/** A flat view of a profile is about the rows' own work, unless it is sorted otherwise. */
static inline bool rows_show_self(const struct rows *rows)
{
    return rows->result->by && rows->result->is_flat && rows->by_self;
}

/** What stands above their titles, such as "region". */
const char *rows_heading(const struct result *result);

/** A place's name, indented and marked, in up to @p width columns. For free(). */
char *rows_title(const struct place *place, size_t width);

void rows_free(struct rows *rows);

/** The quantity that a user means by @p name, if its values add up; or NULL. */
const struct quantity *rows_find_cost(const struct result *result, const char *name);

#endif
