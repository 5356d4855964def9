/* A loop in assembly, which has the same instructions on every architecture. */
#ifndef VALIDATE_LOOP_H
#define VALIDATE_LOOP_H

#include <stdbool.h>
#include <stdint.h>

/* In one pass. The numbers differ, so that an event that counts the wrong thing shows. */
enum {
    LOOP_LOADS = 5,
    LOOP_STORES = 8,
    LOOP_FP_ADDS = 6, /* scalar, in double precision, like the multiplications */
    LOOP_FP_MULTIPLIES = 7,
    LOOP_COMPARES = 1,
    LOOP_DECREMENTS = 1,
    LOOP_NOT_TAKEN = 2,
    LOOP_TAKEN = 1, /* the branch back, but for the last pass */
    LOOP_JUMPS = 1,

    LOOP_FLOPS = LOOP_FP_ADDS + LOOP_FP_MULTIPLIES,
    LOOP_CONDITIONAL = LOOP_NOT_TAKEN + LOOP_TAKEN,
    LOOP_BRANCHES = LOOP_CONDITIONAL + LOOP_JUMPS,
    LOOP_INSTRUCTIONS =
        LOOP_LOADS + LOOP_STORES + LOOP_FLOPS + LOOP_COMPARES + LOOP_DECREMENTS + LOOP_BRANCHES,
};

/** Whether the loop is written for this architecture. If not, loop_run() does nothing. */
extern const bool loop_exists;

/** @p passes is at least 1. */
void loop_run(uint64_t passes);

#endif
