/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The class of an x86-64 instruction, from its bytes: Valgrind's own form of it is optimised. */
#ifndef PPL_TOOL_DECODE_H
#define PPL_TOOL_DECODE_H

#include "tool.h"

struct instruction {
    UInt class;      /* an activity; BRANCHES_TAKEN for any conditional branch */
    UInt load_class; /* of a move that turns out to read memory; 0 for other instructions */
    Bool repeats;    /* a string instruction with a rep prefix */
    Bool is_indirect, is_system_call;
    Bool may_fail;    /* a locked compare-and-exchange */
    Bool is_negated;  /* a conditional branch with an odd condition code */
    Bool reads_twice; /* a comparison of strings */
};

struct instruction decode(const UChar *bytes);

#endif
