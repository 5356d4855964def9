/* The parts of the traced source. */
#ifndef PPL_SIM_TRACED_H
#define PPL_SIM_TRACED_H

#include "machine/source.h"
#include "traced/protocol.h"

#define PPL_TRACE_ASK(request, first, second, third) \
    VALGRIND_DO_CLIENT_REQUEST_EXPR(0, request, first, second, third, 0, 0)

/* ---- ledger.c ---- */

/** The tool's ledger, or the one that this process keeps for its commands; NULL without either. */
struct ppl_trace_ledger *ppl_trace_ledger(void);

/** New memory of zeros, with the @p path by which the tool maps it; or NULL, with errno. */
void *ppl_trace_share(const char *name, size_t size, char *path, size_t path_size);

/** Whether the ledger's caches are those of @p machine. */
bool ppl_trace_models_machine(const struct ppl_sim_machine *machine);

/** Adds the counts of @p task to @p count; they are 0 until it has begun under the tool. */
void ppl_trace_add_counts(const struct ppl_sim_task *task, uint64_t *count);

/** The record of the latest thread that @p task has made; 0 if there is none. */
int ppl_trace_latest_birth(const struct ppl_sim_task *task);

/** The time that the makers of a thread had worked when it was made. */
uint64_t ppl_trace_birth_ns(const struct ppl_sim_task *task);

/* ---- costs.c ---- */

/** The cycles that one of each activity takes. */
void ppl_trace_list_costs(uint32_t *cycles);

/** Works out cycles, stalls and time from the other counts. */
void ppl_trace_add_time(uint64_t *count);

/** What one of each activity that the tool counts adds to @p meter, with the time that it takes. */
void ppl_trace_weigh(const struct ppl_sim_meter *meter, double *weights);

/** The same goal in terms of what the tool counts. @p sampled is what its distance starts from. */
void ppl_trace_restate(const struct ppl_sim_goal *goal, const uint64_t *sampled,
                       struct ppl_trace_goal *restated);

/* ---- interrupts.c ---- */

void ppl_trace_set_goals(const struct ppl_sim_goals *goals);

#endif
