/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "emit.h"

IRSB *out;

static UInt tallies[PAPILLON_SIM_ACTIVITIES];
static ULong goal_tallies[PPL_TRACE_MAX_GOALS];
static IRExpr *goal_extras[PPL_TRACE_MAX_GOALS]; /* from tally_if() */

static IRExpr *name(IRExpr *value)
{
    IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, value));
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

IRExpr *constant(ULong value)
{
    return IRExpr_Const(IRConst_U64(value));
}

IRExpr *unary(IROp op, IRExpr *operand)
{
    return name(IRExpr_Unop(op, operand));
}

IRExpr *binary(IROp op, IRExpr *left, IRExpr *right)
{
    return name(IRExpr_Binop(op, left, right));
}

IRExpr *load_from(IRExpr *address)
{
    return name(IRExpr_Load(Iend_LE, Ity_I64, address));
}

IRExpr *load(const void *word)
{
    return load_from(constant((Addr)word));
}

IRExpr *stack_pointer(void)
{
    return name(IRExpr_Get(offsetof(VexGuestAMD64State, guest_RSP), Ity_I64));
}

void store(void *word, IRExpr *value)
{
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, constant((Addr)word), value));
}

void emit_call(IRExpr *guard, const HChar *title, void *function, IRExpr **arguments)
{
    IRDirty *call = unsafeIRDirty_0_N(0, title, function, arguments);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(out, IRStmt_Dirty(call));
}

static IRExpr *shift_right(IRExpr *value, UInt bits)
{
    return binary(Iop_Shr64, value, IRExpr_Const(IRConst_U8((UChar)bits)));
}

/* The set is that of the first byte and the line that of the last, so a split access differs too.
 */
static IRExpr *is_not_in_newest_line(Int cache, IRExpr *address, UInt size)
{
    enum { WORD_BITS = 3 };
    const struct cache_shape *shape = &cache_shapes[cache];
    IRExpr *offset = binary(Iop_And64, shift_right(address, shape->line_bits - WORD_BITS),
                            constant((shape->sets - 1) << WORD_BITS));
    IRExpr *newest = load_from(binary(Iop_Add64, offset, constant((Addr)hot.newest_line[cache])));
    IRExpr *last = binary(Iop_Add64, address, constant(size - 1));
    return binary(Iop_CmpNE64, shift_right(last, shape->line_bits), newest);
}

void emit_access(Int cache, void (*model)(Addr, UWord), IRExpr *address, UInt size, IRExpr *guard)
{
    emit_call(guard ? guard : is_not_in_newest_line(cache, address, size), "model_access", model,
              mkIRExprVec_2(address, constant(size)));
}

static void add_to(ULong *total, IRExpr *amount)
{
    store(total, binary(Iop_Add64, load(total), amount));
}

void tally(UInt activity)
{
    tallies[activity]++;
    for (UInt i = 0; i < goal_count; i++)
        goal_tallies[i] += goal_weights[i][activity];
}

void tally_if(IRExpr *condition, UInt activity)
{
    IRExpr *amount = unary(Iop_1Uto64, condition);
    add_to(&hot.count[activity], amount);
    for (UInt i = 0; i < goal_count; i++) {
        if (!goal_weights[i][activity])
            continue;
        IRExpr *weighted = binary(Iop_Mul64, amount, constant(goal_weights[i][activity]));
        goal_extras[i] = goal_extras[i] ? binary(Iop_Add64, goal_extras[i], weighted) : weighted;
    }
}

void emit_totals(void)
{
    for (Int i = 0; i < PAPILLON_SIM_ACTIVITIES; i++) {
        if (tallies[i])
            add_to(&hot.count[i], constant(tallies[i]));
        tallies[i] = 0;
    }
}

static Bool follows_models(UInt goal)
{
    for (Int i = PAPILLON_SIM_WRONG_DIRECTIONS; i <= PAPILLON_SIM_FETCH_TLB_MISSES; i++)
        if (goal_weights[goal][i])
            return True;
    return False;
}

void emit_goal_checks(Addr instruction, Bool has_modelled)
{
    IRExpr *signs = NULL;
    for (UInt i = 0; i < goal_count; i++) {
        if (!goal_tallies[i] && !goal_extras[i] && !(has_modelled && follows_models(i)))
            continue;
        IRExpr *left = binary(Iop_Sub64, load(&hot.to_goal[i]), constant(goal_tallies[i]));
        if (goal_extras[i])
            left = binary(Iop_Sub64, left, goal_extras[i]);
        store(&hot.to_goal[i], left);
        IRExpr *sign = binary(Iop_Sub64, left, constant(1));
        signs = signs ? binary(Iop_Or64, signs, sign) : sign;
        goal_tallies[i] = 0;
        goal_extras[i] = NULL;
    }
    if (signs)
        CALL_IF(binary(Iop_CmpLT64S, signs, constant(0)), reach_goal,
                mkIRExprVec_1(constant(instruction)));
}
