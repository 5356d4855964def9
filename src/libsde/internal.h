/* What every file of libsde uses. */
#ifndef PPL_LIBSDE_INTERNAL_H
#define PPL_LIBSDE_INTERNAL_H

#include "common/base.h"

#include <sde_lib.h>
#include <stdlib.h>

#define SDE_LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define SDE_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define SDE_PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define SDE_POKE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define SDE_SWAP(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_ACQ_REL)
/** On failure @p expected gets what was there. */
#define SDE_REPLACE(place, expected, value)                                            \
    __atomic_compare_exchange_n(&(place), &(expected), value, false, __ATOMIC_ACQ_REL, \
                                __ATOMIC_ACQUIRE)

/** Puts @p node at the front of a list, without a lock. */
#define SDE_PUSH(head, node, link)     \
    do {                               \
        (node)->link = SDE_LOAD(head); \
    } while (!SDE_REPLACE(head, (node)->link, node))

#define SDE_CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define SDE_INLINE static inline __attribute__((always_inline))
#define SDE_RARE __attribute__((noinline))

/** Gives @p code, and under PAPI_VERBOSE prints why. */
#define sde_fail(code, ...) (SDE_ERROR(__VA_ARGS__), (code))
#define sde_out_of_memory() sde_fail(SDE_ENOMEM, "out of memory")

static inline double sde_double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t sde_bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline unsigned sde_log2(uint64_t number)
{
    return 63U - (unsigned)__builtin_clzll(number);
}

#endif
