/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Interrupts a thread that has reached a goal. Generated code counts each goal down, notes the
 * instruction that reaches one, and yields at the next block. The thread is then made to call the
 * library's handler. A signal would come only when the core next looks for one.
 */
#include "tool.h"

#include <pub_tool_transtab.h>

#define NEVER ((Long)1 << 62)

/* The words before the first register are the scheduler's. */
enum { REGISTERS_AT = offsetof(VexGuestAMD64State, guest_RAX) };
enum { REGISTERS_SIZE = sizeof(VexGuestAMD64State) - REGISTERS_AT };

UInt goal_weights[PPL_TRACE_MAX_GOALS][PAPILLON_SIM_TOTALS];
UInt goal_count;

static Addr library_handler;

void clear_goals(void)
{
    for (UInt i = 0; i < PPL_TRACE_MAX_GOALS; i++)
        hot.to_goal[i] = running->to_goal_on_entry[i] = NEVER;
    running->goals_in_use = 0;
    hot.cause = 0;
}

/* The goal with these weights, which is made if need be; PPL_TRACE_MAX_GOALS if all are in use. */
static UInt goal_for(const uint32_t *weights)
{
    for (UInt i = 0; i < goal_count; i++)
        if (VG_(memcmp)(goal_weights[i], weights, sizeof goal_weights[i]) == 0)
            return i;
    UInt slot = goal_count < PPL_TRACE_MAX_GOALS ? goal_count++
                                                 : (UInt)__builtin_ctz(~goals_of_all_threads());
    if (slot < PPL_TRACE_MAX_GOALS) {
        VG_(memcpy)(goal_weights[slot], weights, sizeof goal_weights[slot]);
        VG_(discard_translations_safely)(VKI_PAGE_SIZE, ~(SizeT)0 >> 1, "papillon");
    }
    return slot;
}

/* At least 1, so that the thread gets on with its work between two interruptions. */
static Long distance_to(const struct ppl_trace_goal *goal)
{
    uint64_t sum = 0;
    for (Int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        sum += goal->weight[i] * running->record->count[i];
    return goal->target <= sum ? 1 : (Long)VG_MIN(goal->target - sum, (uint64_t)NEVER);
}

void set_goals(const struct ppl_trace_goal *goals, UWord count, Addr handler)
{
    library_handler = handler;
    clear_goals();
    for (UWord i = 0; i < count; i++) {
        UInt slot = goal_for(goals[i].weight);
        if (slot == PPL_TRACE_MAX_GOALS)
            continue;
        running->goals_in_use |= 1U << slot;
        Long distance = distance_to(&goals[i]);
        if (distance < running->to_goal_on_entry[slot])
            running->to_goal_on_entry[slot] = distance;
    }
}

void reach_goal(Addr instruction)
{
    if (!is_in_library() && !hot.cause)
        hot.cause = instruction;
}

static void set_registers(ThreadId tid, const VexGuestAMD64State *state)
{
    VG_(set_shadow_regs_area)
    (tid, 0, REGISTERS_AT, REGISTERS_SIZE, (const UChar *)state + REGISTERS_AT);
}

void interrupt(ThreadId tid)
{
    VexGuestAMD64State *state = &running->interrupted;
    VG_(get_shadow_regs_area)(tid, (UChar *)state, 0, 0, sizeof *state);
    struct ppl_trace_interruption *report = &running->interruption;
    report->cause = hot.cause;
    report->next = state->guest_RIP;
    VG_(memcpy)(report->registers, (const UChar *)state + REGISTERS_AT, sizeof report->registers);
    hot.has_yielded = False;
    clear_goals();

    /* As the ABI has it on entry to a function. */
    VexGuestAMD64State call = *state;
    call.guest_RSP = VG_ROUNDDN(state->guest_RSP - VG_STACK_REDZONE_SZB, 16) - sizeof(Addr);
    call.guest_RIP = library_handler;
    call.guest_RDI = (Addr)report;
    call.guest_DFLAG = 1;
    VG_(memset)(call.guest_FPTAG, 0, sizeof call.guest_FPTAG);
    set_registers(tid, &call);
    enter_library(call.guest_RSP);
}

UWord resume(ThreadId tid)
{
    set_registers(tid, &running->interrupted);
    leave_library();
    return running->interrupted.guest_RDX;
}
