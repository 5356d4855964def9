/* Has the tool stop a thread where an overflow or a timer is due. */
#include "traced/traced.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

static void describe_context(const struct ppl_trace_interruption *interruption, ucontext_t *context)
{
    static const int places[PPL_TRACE_REGISTERS] = {
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
        REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    getcontext(context);
    for (int i = 0; i < PPL_TRACE_REGISTERS; i++)
        context->uc_mcontext.gregs[places[i]] = (greg_t)interruption->registers[i];
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)interruption->next;
}

static void on_goal(const struct ppl_trace_interruption *interruption)
{
    int saved_errno = errno;
    ucontext_t context;
    describe_context(interruption, &context);
    ppl_sim_lock();
    ppl_sim_interrupt((const void *)interruption->cause, &context);
    ppl_sim_unlock();
    errno = saved_errno;
    PPL_TRACE_ASK(PPL_TRACE_RESUME, 0, 0, 0);
}

void ppl_trace_set_goals(const struct ppl_sim_goals *goals)
{
    /* Under the machine's lock, and too large for the stack of a signal handler. */
    static struct ppl_trace_goal restated[PPL_SIM_MAX_GOALS];
    bool any_delivers = false;
    size_t count = 0;
    for (const struct ppl_sim_goal *goal = goals->goal; goal < goals->goal + goals->count; goal++) {
        any_delivers |= goal->delivers;
        if (!goal->meter || !goal->meter->excludes[PPL_SIM_USER])
            ppl_trace_restate(goal, ppl_sim_self()->sampled.count[PPL_SIM_USER],
                              &restated[count++]);
    }
    PPL_TRACE_ASK(PPL_TRACE_SET_GOALS, restated, any_delivers ? count : 0, on_goal);
}
