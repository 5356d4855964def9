/* The traced source: what the Valgrind tool has counted of the program's own instructions. */
#include "traced/traced.h"

#include <errno.h>

static unsigned needs;
static struct ppl_sim_meter latest_meter;

static const char *start(const struct ppl_sim_machine *machine)
{
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    if (!ledger)
        return "the traced source counts only under Papillon's Valgrind tool; start the program "
               "with 'papillon --source traced run -- PROGRAM'";
    if (ledger->format != PPL_TRACE_FORMAT)
        return "the tool keeps no counts for this library; start the program with the papillon "
               "that came with the library, as the same user, and let it end first";
    if (!ppl_trace_models_machine(machine))
        return "the tool models another machine than PAPILLON_SIM and PAPILLON_SIM_CACHES name; "
               "set them for 'papillon --source traced' itself";
    return NULL;
}

static bool sample(const struct ppl_sim_task *task, struct ppl_sim_totals *totals)
{
    if (start(ppl_sim_machine()))
        return false;
    ppl_trace_add_counts(task, totals->count[PPL_SIM_USER]);
    ppl_trace_add_time(totals->count[PPL_SIM_USER]);
    return true;
}

/* 0 for what happens in the kernel or outside the processor, which the tool cannot see. */
static unsigned need_of(int activity)
{
    if (activity < PAPILLON_SIM_OTHER_INSTRUCTIONS)
        return PAPILLON_SIM_COST_MODEL;
    if (activity <= PAPILLON_SIM_OPERAND_STORES || activity == PAPILLON_SIM_SYSTEM_CALLS)
        return PAPILLON_SIM_COUNTING;
    if (activity <= PAPILLON_SIM_WRONG_TARGETS)
        return PAPILLON_SIM_BRANCH_MODEL;
    if (activity <= PAPILLON_SIM_FETCH_TLB_MISSES || activity == PAPILLON_SIM_WRITE_BACKS)
        return PAPILLON_SIM_CACHE_MODEL;
    return 0;
}

static int admit(const struct ppl_sim_meter *meter, long tid)
{
    unsigned own = 0;
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        own |= meter->weight[i] ? need_of(i) : 0;
    needs |= own;
    latest_meter = *meter;
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    if (!ledger || !own || own & PAPILLON_SIM_ALL_MODELS & ~ledger->models)
        return -ENODATA;
    /* Only the keeper of the ledger has children that have yet to start under the tool. */
    bool is_traced = PPL_TRACE_ASK(PPL_TRACE_GET_RECORD, 0, 0, 0);
    return is_traced && tid > 0 && !papillon_sim_was_traced(tid) ? -ENODATA : 0;
}

static const char *models(void)
{
    static const char *const by_bits[] = {"none", "caches", "branches", "all"};
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    return ledger ? by_bits[ledger->models & PAPILLON_SIM_ALL_MODELS] : "";
}

static bool counts_all(void)
{
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    return ledger && ledger->counts_all;
}

unsigned papillon_sim_take_needs(void)
{
    ppl_sim_lock();
    unsigned taken = needs;
    needs = 0;
    ppl_sim_unlock();
    return taken;
}

void papillon_sim_take_weights(double weights[PAPILLON_SIM_TOTALS])
{
    ppl_sim_lock();
    ppl_trace_weigh(&latest_meter, weights);
    latest_meter = (struct ppl_sim_meter){0};
    ppl_sim_unlock();
}

const struct ppl_sim_source ppl_sim_traced_source = {
    .name = "traced",
    .origin = PAPILLON_TRACED,
    .virtual_time = true,
    .lumps_families = true,
    .latest_birth = ppl_trace_latest_birth,
    .start = start,
    .sample = sample,
    .birth_ns = ppl_trace_birth_ns,
    .admit = admit,
    .counts_all = counts_all,
    .models = models,
    .set_goals = ppl_trace_set_goals,
};
