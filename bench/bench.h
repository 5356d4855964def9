/*
 * Side-by-side timing. Each bench/AREA.c is a program that calls bench_begin(), then
 * bench_compare() for each case. Its arguments, if any, select cases by substring.
 */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stdint.h>

/** Does its operation @p times times, and gives the nanoseconds that count. */
typedef uint64_t (*bench_fn)(void *state, long times);

struct bench_case {
    const char *name;
    bench_fn ours;
    const char *baseline_name; /* such as "read()" */
    bench_fn baseline;
    long times; /* in one batch, which should take between 20 us and 1 ms */
};

/** Prints the table's heading. */
void bench_begin(const char *title, int argc, char **argv);

/** The same without the heading, for a program with a table of its own. */
void bench_select(int argc, char **argv);

/** Whether the arguments select this case; for cases that are costly to set up. */
bool bench_wanted(const char *name);

/** Runs batches of both sides in turn, and prints each side's best and their ratio. */
void bench_compare(const struct bench_case *bench, void *state);

/** Prints a row from costs that the caller has measured, in nanoseconds for one operation. */
void bench_report(const char *name, double ours, const char *baseline_name, double baseline);

uint64_t bench_now(void);

/** Prints the reason and ends the program with 77, which ./dev bench reports as skipped. */
void bench_skip(const char *reason) __attribute__((noreturn));

void bench_fail(const char *file, int line, const char *what) __attribute__((noreturn));

/** The cost of a wrong result is of no interest, so this ends the program. */
#define BENCH_CHECK(condition) ((condition) ? (void)0 : bench_fail(__FILE__, __LINE__, #condition))

/** Defines a bench_fn that times a statement, in which `state` and the turn `i` are known. */
#define BENCH_LOOP(name, ...)                     \
    static uint64_t name(void *state, long times) \
    {                                             \
        (void)state;                              \
        uint64_t start = bench_now();             \
        for (long i = 0; i < times; i++) {        \
            __VA_ARGS__;                          \
        }                                         \
        return bench_now() - start;               \
    }

#endif
