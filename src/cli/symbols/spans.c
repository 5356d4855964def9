#include "cli/symbols/spans.h"

#include "cli/support/memory.h"

#include <stdlib.h>

void spans_add(struct spans *spans, struct span span)
{
    spans->list = cli_grow(spans->list, spans->count, sizeof span);
    spans->list[spans->count++] = span;
}

static int by_start(const void *left, const void *right)
{
    const struct span *one = left, *two = right;
    if (one->start != two->start)
        return CLI_ORDER(one->start, two->start);
    return one->rank != two->rank ? CLI_ORDER(one->rank, two->rank)
                                  : CLI_ORDER(two->item, one->item);
}

void spans_sort(struct spans *spans)
{
    if (spans->count)
        qsort(spans->list, spans->count, sizeof *spans->list, by_start);
    uint64_t reach = 0;
    for (size_t i = 0; i < spans->count; i++) {
        if (spans->list[i].end > reach)
            reach = spans->list[i].end;
        spans->list[i].reach = reach;
    }
}

const struct span *spans_find(const struct spans *spans, uint64_t address)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans->list[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > 0 && address < spans->list[low].reach)
        if (address < spans->list[low].end)
            return &spans->list[low];
    return NULL;
}
