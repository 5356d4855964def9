/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "predictor.h"

#include "emit.h"
#include "misses.h"

/* A two-bit counter. Its low bit is the prediction, and a sure one equals the outcome. */
enum { SURELY_NOT, SURELY_TAKEN, MAYBE_NOT, MAYBE_TAKEN };

static void learn_direction(UWord index, UWord site)
{
    static const UChar next_state[2][4] = {
        {[SURELY_TAKEN] = MAYBE_TAKEN, [MAYBE_TAKEN] = MAYBE_NOT, [MAYBE_NOT] = SURELY_NOT},
        {[SURELY_NOT] = MAYBE_NOT, [MAYBE_NOT] = MAYBE_TAKEN, [MAYBE_TAKEN] = SURELY_TAKEN}};
    if (is_in_library())
        return;
    UInt taken = hot.history & 1, was = hot.predictor.directions[index];
    hot.predictor.directions[index] = next_state[taken][was];
    note_if((was & 1) != taken, PAPILLON_SIM_WRONG_DIRECTIONS, (UInt)site);
}

static void learn_target(Addr *latest, Addr target, UWord site)
{
    if (is_in_library())
        return;
    *latest = target;
    note_if(True, PAPILLON_SIM_WRONG_TARGETS, (UInt)site);
}

void emit_direction(Addr branch, IRExpr *taken)
{
    IRExpr *history = load_byte(address_of(&hot.history));
    ULong row = branch % DIRECTION_ROWS, column = branch / DIRECTION_ROWS % HISTORIES;
    IRExpr *index = binary(Iop_Xor64, history, constant(row * HISTORIES + column));
    IRExpr *state = binary(Iop_Add64, index, constant((Addr)hot.predictor.directions));
    IRExpr *shifted = binary(Iop_Add64, history, history);
    store(&hot.history, unary(Iop_64to8, binary(Iop_Add64, shifted, taken)));
    CALL_IF(binary(Iop_CmpNE64, load_byte(state), taken), learn_direction, with_site(index));
}

void emit_target(Addr branch, IRExpr *target)
{
    Addr *latest = &hot.predictor.targets[branch % TARGETS];
    CALL_IF(binary(Iop_CmpNE64, load(latest), target), learn_target,
            mkIRExprVec_3(constant((Addr)latest), target, constant(current_site)));
}
