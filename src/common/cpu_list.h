/* The kernel's ascending lists of CPUs or nodes, such as "0-3,8". */
#ifndef PPL_COMMON_CPU_LIST_H
#define PPL_COMMON_CPU_LIST_H

#include <ctype.h>
#include <stdlib.h>

enum { PPL_NO_CPU = -1 };

/** The first member above @p after, or PPL_NO_CPU. */
static inline long ppl_cpu_list_after(const char *list, long after)
{
    for (char *end; isdigit((unsigned char)*list); list = end + (*end == ',')) {
        long first = strtol(list, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (last > after)
            return first > after ? first : after + 1;
    }
    return PPL_NO_CPU;
}

#endif
