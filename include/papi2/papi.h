/**
 * @file
 * PAPI 2's calling convention. With this folder first on the include path, source written for
 * PAPI 2 builds unchanged: the calls that change a set take its address, and a few others have
 * their old names and arguments.
 */
#ifndef PAPILLON_PAPI2_PAPI_H
#define PAPILLON_PAPI2_PAPI_H

#include "../papi.h"

#include <stdio.h>
#include <string.h>

static __inline__ int papi2_add_event(int *set, int code)
{
    return set ? PAPI_add_event(*set, code) : PAPI_EINVAL;
}

static __inline__ int papi2_add_events(int *set, int *codes, int count)
{
    return set ? PAPI_add_events(*set, codes, count) : PAPI_EINVAL;
}

static __inline__ int papi2_rem_event(int *set, int code)
{
    return set ? PAPI_remove_event(*set, code) : PAPI_EINVAL;
}

static __inline__ int papi2_rem_events(int *set, int *codes, int count)
{
    return set ? PAPI_remove_events(*set, codes, count) : PAPI_EINVAL;
}

static __inline__ int papi2_cleanup_eventset(int *set)
{
    return set ? PAPI_cleanup_eventset(*set) : PAPI_EINVAL;
}

/* PAPI 2 had no components, so an empty set belongs to the CPU's. */
static __inline__ int papi2_set_multiplex(int *set)
{
    if (!set)
        return PAPI_EINVAL;
    if (PAPI_get_eventset_component(*set) == PAPI_ENOCMP) {
        int result = PAPI_assign_eventset_component(*set, 0);
        if (result != PAPI_OK)
            return result;
    }
    return PAPI_set_multiplex(*set);
}

static __inline__ int papi2_thread_init(unsigned long (*thread_id)(void), int flag)
{
    return flag == 0 ? PAPI_thread_init(thread_id) : PAPI_EINVAL;
}

static __inline__ void papi2_lock(void)
{
    PAPI_lock(PAPI_USR1_LOCK);
}

static __inline__ void papi2_unlock(void)
{
    PAPI_unlock(PAPI_USR1_LOCK);
}

/* Puts the code's phrase into the buffer or, if there is none, on stderr. */
static __inline__ int papi2_perror(int code, char *buffer, int size)
{
    const char *phrase = PAPI_strerror(code);
    if (!phrase)
        return PAPI_EINVAL;
    if (buffer && size > 0) {
        size_t length = strlen(phrase) < (size_t)size ? strlen(phrase) : (size_t)size - 1;
        memcpy(buffer, phrase, length);
        buffer[length] = '\0';
    } else {
        fprintf(stderr, "%s\n", phrase);
    }
    return PAPI_OK;
}

#define PAPI_add_event papi2_add_event
#define PAPI_add_events papi2_add_events
#define PAPI_rem_event papi2_rem_event
#define PAPI_rem_events papi2_rem_events
#define PAPI_cleanup_eventset papi2_cleanup_eventset
#define PAPI_set_multiplex papi2_set_multiplex
#define PAPI_thread_init papi2_thread_init
#define PAPI_lock papi2_lock
#define PAPI_unlock papi2_unlock
#define PAPI_perror papi2_perror

#endif
