/* Gives each distinct pair of integers a number, from 0 up. */
#ifndef CLI_SYMBOLS_NUMBERING_H
#define CLI_SYMBOLS_NUMBERING_H

#include "common/index.h"

struct pair {
    uint64_t first, second;
};

/** All zero is an empty one. */
struct numbering {
    struct pair *pairs;
    size_t count;
    struct ppl_index index;
};

/** The pair's number, which is the former count if it is new. */
uint32_t numbering_add(struct numbering *numbering, struct pair pair);

/** Or PPL_VACANT. */
uint32_t numbering_find(const struct numbering *numbering, struct pair pair);

void numbering_clear(struct numbering *numbering);

#endif
