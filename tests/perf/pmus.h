/* The parts of the program that tests the kernel's own PMUs; each gives its number of failures. */
#ifndef TESTS_PERF_PMUS_H
#define TESTS_PERF_PMUS_H

#include "support/scripted.h"

#include "backends/perf/event.h"
#include "perf_mock/pmus.h"

#define FORMATS(...) .formats = PPL_SIM_LIST(format, __VA_ARGS__)
#define ALIASES(...) .aliases = PPL_SIM_LIST(alias, __VA_ARGS__)
#define CODES(...) .codes = PPL_SIM_LIST(code, __VA_ARGS__)
#define COUNTS(activity) .meter = {.weight = {[PAPILLON_SIM_##activity] = 1}}

/** What the name resolves to. */
const struct ppl_perf_event *event_named(const char *name);

/** Its codes, as "TYPE:0xCONFIG[/CONFIG1/CONFIG2][@CPU][ kind N][ slots]", joined by " + ". */
const char *codes_of(const char *name);

/** Each row is a name, and what codes_of() gives for it. */
#define assert_codes(...) assert_each_has_codes(LIST(pair_t, __VA_ARGS__))

/** Each row is a name that is not known, and some words of the message. */
#define assert_unknown(...) assert_each_is_unknown(LIST(pair_t, __VA_ARGS__))

typedef const char *pair_t[2];
void assert_each_has_codes(pair_t *rows, size_t count);
void assert_each_is_unknown(pair_t *rows, size_t count);

/** The names that follow @p code in its listing, each after a blank. */
const char *listing_after(int code);

/**
 * Makes each call of the system fail in turn, on a new library with these @p pmus: looking up
 * @p name then fails or gives @p codes, and a second try gives them.
 */
void sweep_faults(const struct ppl_sim_pmus *pmus, const char *name, const char *codes);

int test_pmu_terms(void), test_pmu_cores(void), test_tracepoints(void);

#endif
