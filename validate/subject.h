/*
 * The event set under test. A function here that returns false has given the current check its
 * result: a skip if the machine lacks something, and otherwise a failure.
 */
#ifndef VALIDATE_SUBJECT_H
#define VALIDATE_SUBJECT_H

#include "work.h"

#include <papi.h>
#include <papillon.h>

/** Whether a call gave PAPI_OK. */
bool succeeded(int status);

/** The same for a call that asks for something, which the machine may lack. */
bool granted(int status);

/** Whether the machine's clocks follow those of the workloads. */
bool keeps_time(void);

/** Begins a check of a component. NULL, with its result, if it cannot be used. */
const PAPI_component_info_t *usable(const char *component, const char *claim);

/** Adds @p event to *set, which is made first if it is PAPI_NULL. Gives a PAPI code. */
int subject_add(int *set, const char *event);

/** subject_add() for an event that is to count @p work, which may not be possible here. */
bool subject_open(int *set, const char *event, workload *work);

/** Counts @p work. @p values needs room for each event of the set. */
bool subject_count(int set, workload *work, uint64_t amount, long long *values);

/** Frees *set in whatever state, unless it is PAPI_NULL. */
void subject_close(int *set);

/**
 * What a count may be: from @p below under @p expected to @p above over it, both as shares of it.
 * Declared work must be counted exactly.
 */
struct bounds {
    double least, most;
} bounds_around(double expected, double below, double above);

bool within(double value, struct bounds bounds);

#endif
