/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "emit.h"

#include "stretches.h"

/* An instruction has at most 5: its class, one to correct it, and those of its operands. */
enum { MOST_TALLIES = 5 * 100 };

IRSB *out;
UInt current_site;

static struct ppl_store_tally tallies[MOST_TALLIES]; /* by site, and within one by activity */
static UInt tally_count;
static IRExpr *zero;
static struct stretch *leader; /* of this block */
static UChar *flagged;         /* what this block has already set has_run of */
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

IRExpr *load_byte(IRExpr *address)
{
    return unary(Iop_8Uto64, name(IRExpr_Load(Iend_LE, Ity_I8, address)));
}

/*
 * Valgrind takes an instruction of 10 bytes for each constant address, and none for an offset from
 * a register. So the tool's addresses are offsets from a 0 that it cannot know: a shadow register.
 */
IRExpr *address_of(const void *own)
{
    if (!zero)
        zero = name(IRExpr_Get(sizeof(VexGuestAMD64State), Ity_I64));
    return name(IRExpr_Binop(Iop_Add64, zero, constant((Addr)own)));
}

IRExpr *load(const void *word)
{
    return load_from(address_of(word));
}

IRExpr *stack_pointer(void)
{
    return name(IRExpr_Get(offsetof(VexGuestAMD64State, guest_RSP), Ity_I64));
}

void store(void *word, IRExpr *value)
{
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, address_of(word), value));
}

void emit_call(IRExpr *guard, const HChar *title, void *function, IRExpr **arguments)
{
    IRDirty *call = unsafeIRDirty_0_N(0, title, function, arguments);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(out, IRStmt_Dirty(call));
    zero = NULL; /* it is cheaper to get again than to keep */
}

IRExpr **with_site(IRExpr *argument)
{
    return store_of_profile ? mkIRExprVec_2(argument, constant(current_site))
                            : mkIRExprVec_1(argument);
}

static IRExpr *shift_right(IRExpr *value, UInt bits)
{
    return binary(Iop_Shr64, value, IRExpr_Const(IRConst_U8((UChar)bits)));
}

/* The set is that of the first byte and the line that of the last, so a split access differs too.
 */
static IRExpr *is_not_in_newest_line(enum access_kind kind, IRExpr *address, UInt size)
{
    enum { WORD_BITS = 3 };
    const struct cache_shape *shape =
        &cache_shapes[kind == ACCESS_FETCH ? PPL_TRACE_L1I : PPL_TRACE_L1D];
    if (address->tag == Iex_Const) {
        Addr first = address->Iex.Const.con->Ico.U64;
        return binary(Iop_CmpNE64,
                      load(&hot.newest_line[kind][first >> shape->line_bits & (shape->sets - 1)]),
                      constant((first + size - 1) >> shape->line_bits));
    }
    IRExpr *offset = binary(Iop_And64, shift_right(address, shape->line_bits - WORD_BITS),
                            constant((shape->sets - 1) << WORD_BITS));
    IRExpr *newest = load_from(binary(Iop_Add64, offset, constant((Addr)hot.newest_line[kind])));
    IRExpr *last = binary(Iop_Add64, address, constant(size - 1));
    return binary(Iop_CmpNE64, shift_right(last, shape->line_bits), newest);
}

void emit_access(enum access_kind kind, IRExpr *address, UInt size, IRExpr *guard)
{
    const struct cache_model *model = &cache_models[kind];
    if (!guard)
        guard = is_not_in_newest_line(kind, address, size);
    if (size < COUNT_OF(model->by_size) && model->by_size[size])
        CALL_IF(guard, model->by_size[size], with_site(address));
    else
        CALL_IF(guard, model->any,
                mkIRExprVec_2(address, constant(size | (ULong)current_site << 32)));
}

static void emit_run(const struct ppl_store_tally *parts, UInt count, IRExpr *times)
{
    struct stretch *stretch = stretch_of(parts, count, leader);
    if (stretch->path) {
        CALL_IF(binary(Iop_CmpNE64, load(stretch->path), load(&hot.path)), move_leader,
                mkIRExprVec_1(constant(stretch->index)));
        /* Code without sites shares its stretches, so one would come to lead very many. */
        leader = current_site ? stretch : NULL;
    }
    store(stretch->runs, binary(Iop_Add64, load(stretch->runs), times));
    if (stretch->has_run && stretch->has_run != flagged)
        store(flagged = stretch->has_run, IRExpr_Const(IRConst_U8(1)));
}

static void add_tally(UInt activity, Short amount)
{
    UInt at = tally_count;
    while (at && tallies[at - 1].site == current_site && tallies[at - 1].activity >= activity)
        at--;
    if (at == tally_count || tallies[at].activity != activity) {
        tl_assert(tally_count < MOST_TALLIES);
        VG_(memmove)(&tallies[at + 1], &tallies[at], (tally_count++ - at) * sizeof *tallies);
        tallies[at] = (struct ppl_store_tally){current_site, (UShort)activity, 0};
    }
    tallies[at].amount = (Short)(tallies[at].amount + amount);
}

void tally(UInt activity)
{
    add_tally(activity, 1);
    for (UInt i = 0; i < goal_count; i++)
        goal_tallies[i] += goal_weights[i][activity];
}

static void tally_goals_if(IRExpr *condition, UInt activity)
{
    for (UInt i = 0; i < goal_count; i++) {
        if (!goal_weights[i][activity])
            continue;
        IRExpr *weighted =
            binary(Iop_Mul64, unary(Iop_1Uto64, condition), constant(goal_weights[i][activity]));
        goal_extras[i] = goal_extras[i] ? binary(Iop_Add64, goal_extras[i], weighted) : weighted;
    }
}

void tally_if(IRExpr *condition, UInt activity)
{
    emit_run(&(struct ppl_store_tally){current_site, (UShort)activity, 1}, 1,
             unary(Iop_1Uto64, condition));
    tally_goals_if(condition, activity);
}

void tally_exit(IRExpr *leaves, UInt activity)
{
    add_tally(activity, 1);
    tally_goals_if(leaves, activity);
}

void tally_staying(UInt activity, UInt in_place_of)
{
    add_tally(in_place_of, -1);
    tally(activity);
}

void emit_totals(void)
{
    if (tally_count)
        emit_run(tallies, tally_count, constant(1));
    tally_count = 0;
}

void begin_block(const IRSB *in)
{
    out = deepCopyIRSBExceptStmts(in);
    leader = NULL;
    flagged = NULL;
    zero = NULL;
}

static Bool follows_models(UInt goal)
{
    for (Int i = PAPILLON_SIM_WRONG_DIRECTIONS; i <= PAPILLON_SIM_FETCH_TLB_MISSES; i++)
        if (goal_weights[goal][i])
            return True;
    return goal_weights[goal][PAPILLON_SIM_WRITE_BACKS] != 0;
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
