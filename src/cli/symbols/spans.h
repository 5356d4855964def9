/* Ranges of addresses, each with an item, for finding the one that holds an address. */
#ifndef CLI_SYMBOLS_SPANS_H
#define CLI_SYMBOLS_SPANS_H

#include <stddef.h>
#include <stdint.h>

struct span {
    uint64_t start, end;
    uint32_t item;
    uint32_t rank;  /* of spans with one start, the highest wins */
    uint64_t reach; /* the highest end up to here, once they are sorted */
};

/** All zero is an empty one. Free its list. */
struct spans {
    struct span *list;
    size_t count;
};

void spans_add(struct spans *spans, struct span span);
void spans_sort(struct spans *spans);

/** Of the sorted spans that hold @p address, the one that starts last; or NULL. */
const struct span *spans_find(const struct spans *spans, uint64_t address);

#endif
