/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the counting to each block of the program as Valgrind translates it. */
#include "decode.h"
#include "emit.h"
#include "predictor.h"
#include "profile.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>

/* The instruction whose statements are being copied. */
struct step {
    struct instruction is;
    Addr address, end;
    UInt loads, stores;
    Bool is_counted; /* its class has been tallied */
    Bool has_modelled;
};

static Bool has_model(UInt model)
{
    return (ledger->models & model) != 0;
}

static Bool is_conditional(const struct step *step)
{
    return step->is.class == PAPILLON_SIM_BRANCHES_TAKEN;
}

/* @param fetched the end of the last line that this block has fetched. */
static struct step begin_step(const IRStmt *mark, Addr *fetched)
{
    Addr address = mark->Ist.IMark.addr;
    struct step step = {.address = address, .end = address + mark->Ist.IMark.len};
    /* Valgrind gives no length to an instruction that it does not know. */
    if (step.end == address) {
        step.is_counted = True;
        return step;
    }
    current_site = site_of(address);
    step.is = decode((const UChar *)address);
    if (has_model(PAPILLON_SIM_CACHE_MODEL) && step.end > *fetched) {
        Addr first = VG_MAX(address, *fetched);
        Addr line_bytes = (Addr)1 << cache_shapes[PPL_TRACE_L1I].line_bits;
        *fetched = VG_ROUNDUP(step.end, line_bytes);
        /* Within one line, any byte stands for all. */
        UInt size = *fetched - first <= line_bytes ? 1 : (UInt)(step.end - first);
        emit_access(ACCESS_FETCH, constant(first), size, NULL);
        step.has_modelled = True;
    }
    return step;
}

static void on_access(struct step *step, Bool is_store, IRExpr *address, Int size, IRExpr *guard)
{
    if (guard && guard->tag == Iex_Const && guard->Iex.Const.con->Ico.U1)
        guard = NULL;
    *(is_store ? &step->stores : &step->loads) += 1;
    if (!has_model(PAPILLON_SIM_CACHE_MODEL))
        return;
    emit_access(is_store ? ACCESS_STORE : ACCESS_LOAD, address, (UInt)size, guard);
    step->has_modelled = True;
}

static Int size_of(const IRExpr *value)
{
    return sizeofIRType(typeOfIRExpr(out->tyenv, value));
}

static IRExpr *differs(IRTemp found, IRExpr *expected)
{
    static const IROp by_size[] = {
        [1] = Iop_CmpNE8, [2] = Iop_CmpNE16, [4] = Iop_CmpNE32, [8] = Iop_CmpNE64};
    return binary(by_size[size_of(expected)], IRExpr_RdTmp(found), expected);
}

static void on_swap(struct step *step, const IRCAS *swap)
{
    Int size = size_of(swap->dataLo) * (swap->dataHi ? 2 : 1);
    if (!step->loads)
        on_access(step, False, swap->addr, size, NULL);
    on_access(step, True, swap->addr, size, NULL);
    if (!step->is.may_fail)
        return;
    IRExpr *failed = differs(swap->oldLo, swap->expdLo);
    if (swap->dataHi)
        failed = binary(Iop_Or1, failed, differs(swap->oldHi, swap->expdHi));
    tally_if(failed, PAPILLON_SIM_FAILED_ATOMICS);
    tally_if(unary(Iop_Not1, failed), PAPILLON_SIM_ATOMICS);
    step->is_counted = True;
}

static void on_guarded_load(struct step *step, const IRLoadG *guarded)
{
    IRType widened, loaded;
    typeOfIRLoadGOp(guarded->cvt, &widened, &loaded);
    on_access(step, False, guarded->addr, sizeofIRType(loaded), guarded->guard);
}

static void on_helper(struct step *step, const IRDirty *helper)
{
    if (helper->mFx == Ifx_Read || helper->mFx == Ifx_Modify)
        on_access(step, False, helper->mAddr, helper->mSize, helper->guard);
    if (helper->mFx == Ifx_Write || helper->mFx == Ifx_Modify)
        on_access(step, True, helper->mAddr, helper->mSize, helper->guard);
}

static void follow_memory(struct step *step, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp: {
        const IRExpr *value = statement->Ist.WrTmp.data;
        if (value->tag == Iex_Load)
            on_access(step, False, value->Iex.Load.addr, size_of(value), NULL);
        break;
    }
    case Ist_Store:
        on_access(step, True, statement->Ist.Store.addr, size_of(statement->Ist.Store.data), NULL);
        break;
    case Ist_StoreG: {
        const IRStoreG *guarded = statement->Ist.StoreG.details;
        on_access(step, True, guarded->addr, size_of(guarded->data), guarded->guard);
        break;
    }
    case Ist_LoadG:
        on_guarded_load(step, statement->Ist.LoadG.details);
        break;
    case Ist_CAS:
        on_swap(step, statement->Ist.CAS.details);
        break;
    case Ist_Dirty:
        on_helper(step, statement->Ist.Dirty.details);
        break;
    default:
        break;
    }
}

/* Valgrind splits some wide operands into lanes, which are still one access. */
static void tally_operands(struct step *step)
{
    if (step->loads)
        tally(PAPILLON_SIM_OPERAND_LOADS);
    if (step->loads && step->is.reads_twice)
        tally(PAPILLON_SIM_OPERAND_LOADS);
    if (step->stores)
        tally(PAPILLON_SIM_OPERAND_STORES);
    step->loads = step->stores = 0;
}

static UInt outcome(Bool taken)
{
    return taken ? PAPILLON_SIM_BRANCHES_TAKEN : PAPILLON_SIM_BRANCHES_NOT_TAKEN;
}

static void predict(struct step *step, IRExpr *taken)
{
    if (!has_model(PAPILLON_SIM_BRANCH_MODEL))
        return;
    emit_direction(step->address, taken);
    step->has_modelled = True;
}

static Bool is_at(const IRExpr *target, Addr address)
{
    return target->tag == Iex_Const && target->Iex.Const.con->Ico.U64 == address;
}

/* Valgrind tests only the even condition codes, and swaps the two ways for the odd ones. */
static void before_branch(struct step *step, IRExpr *leaves)
{
    IRExpr *taken = step->is.is_negated ? unary(Iop_Not1, leaves) : leaves;
    tally_exit(leaves, outcome(!step->is.is_negated));
    predict(step, unary(Iop_1Uto64, taken));
    step->is_counted = True;
}

/*
 * An instruction that sets a floating-point mode that Valgrind lacks is done when it leaves with a
 * warning. The other side exits are for faults, or run the instruction again.
 */
static void before_exit(struct step *step, const IRStmt *exit)
{
    Bool is_jump = exit->Ist.Exit.jk == Ijk_Boring;
    if (is_jump && is_conditional(step)) {
        before_branch(step, exit->Ist.Exit.guard);
    } else if ((is_jump && step->is.repeats) || exit->Ist.Exit.jk == Ijk_EmWarn) {
        tally_operands(step);
        if (exit->Ist.Exit.dst->Ico.U64 != step->address)
            tally_if(exit->Ist.Exit.guard, step->is.class);
    }
    emit_goal_checks(step->address, step->has_modelled);
    emit_totals();
}

static void tally_class(struct step *step, IRExpr *next)
{
    Bool is_plain_access = step->is.load_class && !step->loads != !step->stores;
    if (is_conditional(step) && step->is_counted) {
        tally_staying(outcome(step->is.is_negated), outcome(!step->is.is_negated));
    } else if (is_conditional(step)) { /* Valgrind has worked out which way it goes */
        tally(outcome(!is_at(next, step->end)));
        predict(step, constant(!is_at(next, step->end)));
    } else if (is_plain_access) {
        tally(step->is.load_class + (step->stores ? PAPILLON_SIM_STORES - PAPILLON_SIM_LOADS : 0));
        step->loads = step->stores = 0;
    } else if (!step->is_counted && !(step->is.repeats && is_at(next, step->address))) {
        tally(step->is.class);
    }
}

static void end_step(struct step *step, IRExpr *next)
{
    tally_class(step, next);
    tally_operands(step);
    if (step->is.is_system_call)
        tally(PAPILLON_SIM_SYSTEM_CALLS);
    if (step->is.is_indirect && has_model(PAPILLON_SIM_BRANCH_MODEL)) {
        emit_target(step->address, next);
        step->has_modelled = True;
    }
    emit_goal_checks(step->address, step->has_modelled);
}

static void copy_counting(const IRSB *in, Int first)
{
    Addr fetched = 0;
    addStmtToIRSB(out, in->stmts[first]);
    struct step step = begin_step(in->stmts[first], &fetched);
    for (Int i = first + 1; i < in->stmts_used; i++) {
        IRStmt *statement = in->stmts[i];
        if (statement->tag == Ist_IMark)
            end_step(&step, constant(statement->Ist.IMark.addr));
        else if (statement->tag == Ist_Exit)
            before_exit(&step, statement);
        addStmtToIRSB(out, statement);
        if (statement->tag == Ist_IMark)
            step = begin_step(statement, &fetched);
        else
            follow_memory(&step, statement);
    }
    end_step(&step, in->next);
    emit_totals();
}

static Bool is_library(Addr address)
{
    static const HChar name[] = "libpapi.so";
    const NSegment *segment = VG_(am_find_nsegment)(address);
    const HChar *path = segment ? VG_(am_get_filename)(segment) : NULL;
    return path && VG_(strncmp)(VG_(basename)(path), name, sizeof name - 1) == 0;
}

/*
 * The head of a procedure linkage table: push a word of the offset table, and jump through the
 * next. Binding a first call of PAPI_stop would otherwise put hundreds of instructions into its
 * region.
 */
static Bool binds_symbol(const VexGuestExtents *extents)
{
    enum { PUSH_SIZE = 6, BND_PREFIX = 0xf2 };
    const UChar *push = (const UChar *)extents->base[0], *jump = push + PUSH_SIZE;
    if (extents->len[0] < 2 * PUSH_SIZE || push[0] != 0xff || push[1] != 0x35)
        return False;
    jump += *jump == BND_PREFIX;
    return jump[0] == 0xff && jump[1] == 0x25;
}

static IRExpr *is_outside_library(void)
{
    return binary(Iop_CmpEQ64, load(&hot.library_frame), constant(OUTSIDE_LIBRARY));
}

static void emit_entry(void)
{
    CALL_IF(is_outside_library(), enter_library, mkIRExprVec_1(stack_pointer()));
}

/* The library is left by its own return, by that of a function that it jumped to, or by longjmp. */
static void emit_departure(void)
{
    CALL_IF(binary(Iop_CmpLT64U, load(&hot.library_frame), stack_pointer()), leave_library,
            mkIRExprVec_0());
}

static void emit_yield(Addr block, Int ip_offset)
{
    IRExpr *due = binary(Iop_And64, load(&hot.cause), unary(Iop_1Sto64, is_outside_library()));
    store(&hot.has_yielded, due);
    addStmtToIRSB(out, IRStmt_Exit(binary(Iop_CmpNE64, due, constant(0)), Ijk_Yield,
                                   IRConst_U64(block), ip_offset));
}

static void emit_path_change(const IRSB *in)
{
    if (in->jumpkind == Ijk_Call)
        CALL_IF(NULL, path_call, mkIRExprVec_3(stack_pointer(), in->next, constant(current_site)));
    else if (in->next->tag != Iex_Const)
        CALL_IF(NULL, path_unwind, mkIRExprVec_1(stack_pointer()));
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word)
{
    (void)host, (void)guest_word, (void)host_word;
    static Bool has_library;
    prune_writes(in);
    begin_block(in);
    Int next = 0;
    while (next < in->stmts_used && in->stmts[next]->tag != Ist_IMark)
        addStmtToIRSB(out, in->stmts[next++]);

    has_library |= is_library(closure->readdr);
    if (is_library(closure->readdr) || (has_library && binds_symbol(extents))) {
        emit_entry();
        while (next < in->stmts_used)
            addStmtToIRSB(out, in->stmts[next++]);
    } else if (next < in->stmts_used) {
        if (goal_count)
            emit_yield(closure->nraddr, layout->offset_IP);
        copy_counting(in, next);
    }
    if (in->next->tag != Iex_Const && in->jumpkind != Ijk_Call)
        emit_departure();
    if (store_of_profile)
        emit_path_change(in);
    return out;
}

/* The linker sends the translator's checks of itself here. They are a fifth of its time. */
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word);
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word)
{
    (void)block, (void)caller, (void)is_flat, (void)word;
}
