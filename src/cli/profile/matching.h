/* Which function or line of one profile is which of another, taken after an edit or elsewhere. */
#ifndef CLI_PROFILE_MATCHING_H
#define CLI_PROFILE_MATCHING_H

#include "cli/profile/profile.h"
#include "cli/results/comparison.h"

/** A function or a line, on one side. */
struct piece {
    struct site site;
    uint64_t *counts; /* its own, of each of that side's events */
    struct piece *partner;
    /* Of a line. */
    const struct piece *owner; /* its function, on the old side if that has it */
    uint64_t digest;           /* of its counts */
    long long expected_line;   /* on the new side */
};

struct pieces {
    struct piece *items;
    size_t count;
    uint64_t *counts;
};

struct matching {
    struct pieces functions[SIDES], lines[SIDES];
};

/** It uses the profiles' texts, and drops their trees to make room. For matching_end(). */
struct matching matching_begin(struct profile *const profiles[SIDES]);
void matching_end(struct matching *matching);

#endif
