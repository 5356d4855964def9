/* How to get from the registers at one instruction to those of its caller. */
#ifndef CLI_SAMPLING_RULES_H
#define CLI_SAMPLING_RULES_H

#include "cli/sampling/registers.h"
#include "cli/symbols/libdw.h"

/** A thread's registers, by DWARF's numbers, and a copy of the top of its stack. */
struct snapshot {
    uint64_t registers[REGISTER_NUMBERS];
    uint64_t stack_start;
    const unsigned char *stack;
    size_t stack_size;
};

enum step {
    STEP_TO_CALLER,
    STEP_TO_INTERRUPTED, /* out of a signal handler, so not to an address after a call */
    STEP_AT_ROOT,
    STEP_FAILED,
};

/** The rules of one instruction, in a form that is quick to apply. */
struct rules;

/** Each set of rules once, since most instructions have the same. All zero is an empty one. */
struct rule_book {
    void *tree;
};

/** They last as long as @p book. Without a @p frame, they always give @p otherwise. */
const struct rules *rules_compile(struct rule_book *book, Dwarf_Frame *frame, enum step otherwise);

void rule_book_clear(struct rule_book *book);

enum step rules_apply(const struct rules *rules, struct snapshot *snapshot);

#endif
