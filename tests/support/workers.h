/* Threads on a simulated machine that do as they are told, one call at a time. */
#ifndef TESTS_SUPPORT_WORKERS_H
#define TESTS_SUPPORT_WORKERS_H

struct worker;

/** A thread on that hardware thread. It ends with the test, if not before. */
struct worker *hire(unsigned cpu);
void dismiss(struct worker *worker);
void dismiss_all(void);

/** Has the worker call a function with up to three integers or pointers, and gives its int. */
#define ON(worker, ...) ON_(worker, __VA_ARGS__, 0, 0, 0, 0)
#define ON_(worker, function, a, b, c, ...) \
    call_on(worker, (void (*)(void))(function), (long)(a), (long)(b), (long)(c))
int call_on(struct worker *worker, void (*function)(void), long a, long b, long c);

/** papillon_last_error() as the worker's latest call left it. */
const char *error_of(const struct worker *worker);

#endif
