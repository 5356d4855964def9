/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Drops writes to registers that are overwritten before anything can see them. Valgrind would do
 * that itself, but then also drop a load whose result is not used, before we had counted it.
 */
#include "tool.h"

/* For each word of the registers: whether it is overwritten before it is next seen. */
static Bool is_dead[sizeof(VexGuestAMD64State) / sizeof(ULong)];

static void mark(Int offset, Int size, Bool dead)
{
    for (Int word = offset / 8; word * 8 < offset + size; word++)
        is_dead[word] = dead;
}

static void show_all(void)
{
    mark(0, sizeof(VexGuestAMD64State), False);
}

static Bool can_drop(const IRSB *block, const IRStmt *put)
{
    Int offset = put->Ist.Put.offset;
    Int size = sizeofIRType(typeOfIRExpr(block->tyenv, put->Ist.Put.data));
    Bool all_dead = True;
    for (Int word = offset / 8; word * 8 < offset + size; word++)
        all_dead &= is_dead[word];
    if (offset % 8 == 0 && size % 8 == 0)
        mark(offset, size, True);
    return all_dead;
}

/* A signal handler sees all registers at a fault. */
static Bool may_fault(const IRStmt *statement)
{
    if (statement->tag != Ist_WrTmp)
        return statement->tag != Ist_Put && statement->tag != Ist_IMark &&
               statement->tag != Ist_NoOp && statement->tag != Ist_AbiHint;
    const IRExpr *value = statement->Ist.WrTmp.data;
    return value->tag == Iex_Load || value->tag == Iex_GetI ||
           (value->tag == Iex_Binop && primopMightTrap(value->Iex.Binop.op));
}

/* What may fault stays only if its result is kept. */
static Bool follows_fault(const IRSB *block, Int index)
{
    while (--index >= 0 && block->stmts[index]->tag != Ist_IMark)
        if (may_fault(block->stmts[index]))
            return True;
    return False;
}

void prune_writes(IRSB *block)
{
    show_all();
    mark(block->offsIP, sizeof(Addr), True);
    for (Int i = block->stmts_used; i-- > 0;) {
        const IRStmt *statement = block->stmts[i];
        if (may_fault(statement)) {
            show_all();
        } else if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Get) {
            const IRExpr *get = statement->Ist.WrTmp.data;
            mark(get->Iex.Get.offset, sizeofIRType(get->Iex.Get.ty), False);
        } else if (statement->tag == Ist_Put && can_drop(block, statement) &&
                   (statement->Ist.Put.data->tag == Iex_Const || !follows_fault(block, i))) {
            block->stmts[i] = IRStmt_NoOp();
        }
    }
}
