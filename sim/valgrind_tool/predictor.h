/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The model of a branch predictor. Generated code handles each branch that leaves it as it was. */
#ifndef PPL_TOOL_PREDICTOR_H
#define PPL_TOOL_PREDICTOR_H

#include "tool.h"

/** @p taken is 0 or 1, in 64 bits. */
void emit_direction(Addr branch, IRExpr *taken);
void emit_target(Addr branch, IRExpr *target);

#endif
