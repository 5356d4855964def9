/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "predictor.h"

#include "emit.h"
#include "misses.h"

/* A two-bit counter. Its low bit is the prediction, and a sure one equals the outcome. */
enum { SURELY_NOT, SURELY_TAKEN, MAYBE_NOT, MAYBE_TAKEN };

static void learn_direction(UChar *state, UWord site)
{
    static const UChar next_state[2][4] = {
        {[SURELY_TAKEN] = MAYBE_TAKEN, [MAYBE_TAKEN] = MAYBE_NOT, [MAYBE_NOT] = SURELY_NOT},
        {[SURELY_NOT] = MAYBE_NOT, [MAYBE_NOT] = MAYBE_TAKEN, [MAYBE_TAKEN] = SURELY_TAKEN}};
    if (is_in_library())
        return;
    UInt taken = hot.history & 1, was = *state;
    *state = next_state[taken][was];
    note_if((was & 1) != taken, PAPILLON_SIM_WRONG_DIRECTIONS, (UInt)site);
}

static void learn_target(Addr *latest, Addr target, UWord site)
{
    if (is_in_library())
        return;
    *latest = target;
    note_if(True, PAPILLON_SIM_WRONG_TARGETS, (UInt)site);
}

static IRExpr *in_predictor(SizeT offset)
{
    return binary(Iop_Add64, load(&hot.predictor), constant(offset));
}

void emit_direction(Addr branch, IRExpr *taken)
{
    IRExpr *history = load_byte(address_of(&hot.history));
    IRExpr *column = binary(Iop_Xor64, history, constant(branch / DIRECTION_ROWS % HISTORIES));
    IRExpr *state = binary(Iop_Add64, in_predictor(branch % DIRECTION_ROWS * HISTORIES), column);
    IRExpr *shifted = binary(Iop_Add64, history, history);
    store(&hot.history, unary(Iop_64to8, binary(Iop_Add64, shifted, taken)));
    CALL_IF(binary(Iop_CmpNE64, load_byte(state), taken), learn_direction,
            mkIRExprVec_2(state, constant(current_site)));
}

void emit_target(Addr branch, IRExpr *target)
{
    IRExpr *latest =
        in_predictor(offsetof(struct predictor, targets) + branch % TARGETS * sizeof(Addr));
    CALL_IF(binary(Iop_CmpNE64, load_from(latest), target), learn_target,
            mkIRExprVec_3(latest, target, constant(current_site)));
}
