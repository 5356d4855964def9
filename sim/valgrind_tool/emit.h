/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing Valgrind's intermediate form. Operands and results are atoms, of 64 bits or of one. */
#ifndef PPL_TOOL_EMIT_H
#define PPL_TOOL_EMIT_H

#include "tool.h"

/** The block that is being written. */
extern IRSB *out;

/** The instruction that is being counted, if a profile is taken. */
extern UInt current_site;

/** Makes #out an empty block with the temporaries and the end of @p in. */
void begin_block(const IRSB *in);

IRExpr *constant(ULong value);
IRExpr *unary(IROp op, IRExpr *operand);
IRExpr *binary(IROp op, IRExpr *left, IRExpr *right);
IRExpr *address_of(const void *own);
IRExpr *load_from(IRExpr *address);
IRExpr *load_byte(IRExpr *address);
IRExpr *load(const void *word);
IRExpr *stack_pointer(void);
void store(void *word, IRExpr *value);

/** Calls a function of the tool if @p guard holds or is NULL. */
void emit_call(IRExpr *guard, const HChar *title, void *function, IRExpr **arguments);
#define CALL_IF(guard, function, arguments) emit_call(guard, #function, function, arguments)

/** Arguments for a function whose second is the site. Without a profile, that is left undefined. */
IRExpr **with_site(IRExpr *argument);

/** Has the access looked up in the caches, if @p guard holds or is NULL. */
void emit_access(enum access_kind kind, IRExpr *address, UInt size, IRExpr *guard);

/* Counts are gathered while the block is written, and emit_totals() ends their stretch. */
void tally(UInt activity);
void tally_if(IRExpr *condition, UInt activity);

/** A cheaper tally_if() for the condition of the exit that follows, with one for staying. */
void tally_exit(IRExpr *leaves, UInt activity);
void tally_staying(UInt activity, UInt in_place_of);

void emit_totals(void);

/** Counts the goals down by what was tallied since the last call, and blames @p instruction. */
void emit_goal_checks(Addr instruction, Bool has_modelled);

#endif
