/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One set of a cache: the numbers of its lines, newest first. */
#ifndef PPL_TOOL_LRU_H
#define PPL_TOOL_LRU_H

#include "tool.h"

#include <emmintrin.h>

enum { LANES = 4 };

/* A bit for each of the first lanes that holds the line. */
INLINE UInt lanes_with(const UInt *set, UInt line)
{
    __m128i same = _mm_cmpeq_epi32(*(const __m128i *)set, _mm_set1_epi32((Int)line));
    return (UInt)_mm_movemask_ps(_mm_castsi128_ps(same));
}

/* Where a line is found is as good as random, so this has no branch for the host to mispredict. */
INLINE UInt renew_in_vectors(UInt *set, UInt ways, UInt line)
{
    UInt found = 1U << ways;
#pragma GCC unroll 4
    for (UInt way = 0; way < ways; way += LANES)
        found |= lanes_with(set + way, line) << way;
    UInt age = (UInt)__builtin_ctz(found);
    __m128i *vectors = (__m128i *)set;
    __m128i ages = _mm_set1_epi32((Int)age), before = _mm_set1_epi32((Int)line);
#pragma GCC unroll 4
    for (UInt i = 0; i < ways / LANES; i++) {
        Int first = (Int)(LANES * i);
        __m128i was = vectors[i];
        __m128i moved = _mm_or_si128(_mm_slli_si128(was, 4), _mm_srli_si128(before, 12));
        __m128i stays =
            _mm_cmpgt_epi32(_mm_setr_epi32(first, first + 1, first + 2, first + 3), ages);
        vectors[i] = _mm_or_si128(_mm_and_si128(stays, was), _mm_andnot_si128(stays, moved));
        before = was;
    }
    return age;
}

/**
 * Makes the line the newest of its set, in place of the oldest.
 * @return how many were newer than it; @p ways if it was not there.
 */
INLINE UInt renew(UInt *sets, SizeT index, UInt ways, UInt line)
{
    if (ways == 8)
        return renew_in_vectors(sets + index * 8, 8, line);
    if (ways == 16) /* Most lines that a large cache has at all are among its newest. */
        return lanes_with(sets + index * 16, line)
                   ? renew_in_vectors(sets + index * 16, LANES, line)
                   : renew_in_vectors(sets + index * 16, 16, line);
    if (ways == 4)
        return renew_in_vectors(sets + index * 4, 4, line);
    UInt *set = sets + index * ways;
    UInt age = 0;
    for (UInt moving = line; age < ways; age++) {
        UInt was = set[age];
        set[age] = moving;
        if (was == line)
            break;
        moving = was;
    }
    return age;
}

enum { MATRIX_WAYS = 8 };

/**
 * The same for the usual first-level cache, whose hits are most of a model's work. Lines stay where
 * they are, and bit j of byte i of @p recency says that way i was used after way j.
 * @return whether the line was there.
 */
INLINE Bool renew_in_place(UInt *set, ULong *recency, UInt line)
{
    const ULong first_column = 0x0101010101010101;
    UInt found = lanes_with(set, line) | lanes_with(set + LANES, line) << LANES;
    UInt way;
    if (found) {
        way = (UInt)__builtin_ctz(found);
    } else { /* The oldest was used after no other. */
        __m128i rows = _mm_cvtsi64_si128((Long)*recency);
        way =
            (UInt)__builtin_ctz((UInt)_mm_movemask_epi8(_mm_cmpeq_epi8(rows, _mm_setzero_si128())));
        set[way] = line;
    }
    *recency = (*recency | 0xffULL << 8 * way) & ~(first_column << way);
    return found != 0;
}

#endif
