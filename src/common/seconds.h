/* A time as people type it, for the library and the command alike. */
#ifndef PPL_COMMON_SECONDS_H
#define PPL_COMMON_SECONDS_H

#include "common/base.h"

#define PPL_SECONDS_RULE "seconds from 0.01 to 1000000, such as 60"

/** In nanoseconds; 0 if it breaks that rule. Unlike strtod(), it ignores the program's locale. */
static inline uint64_t ppl_parse_seconds(const char *text)
{
    const uint64_t least = PPL_NS_PER_SECOND / 100, most = 1000000 * PPL_NS_PER_SECOND;
    uint64_t ns = 0, unit = PPL_NS_PER_SECOND;
    for (; *text >= '0' && *text <= '9' && ns <= most; text++)
        ns = 10 * ns + (uint64_t)(*text - '0') * unit;
    if (*text == '.')
        for (text++; *text >= '0' && *text <= '9'; text++)
            ns += (uint64_t)(*text - '0') * (unit /= 10);
    return *text || ns < least || ns > most ? 0 : ns;
}

#endif
