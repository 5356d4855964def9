/* How many threads a function had, from made-up samples of a millisecond each. */
#include "support/test.h"

#include "cli/sampling/crowd.h"

enum { MS = 1000000, THREADS = 4, LENGTH_MS = 2000 };

/* The function that a thread is in at a time, or NULL if it sleeps. */
typedef const char *schedule(uint32_t thread, uint64_t ms);

static const char solve[] = "solve", other[] = "other";

static double threads_in_solve(schedule *where)
{
    struct profile *profile = profile_new(result_new(RESULT_OF_CODE));
    struct symbols *symbols = symbols_new(profile);
    struct crowd crowd = {0};
    for (uint64_t ms = 0; ms < LENGTH_MS; ms++)
        for (uint32_t thread = 0; thread < THREADS; thread++)
            if (where(thread, ms))
                crowd_add(&crowd, symbols_remark(symbols, where(thread, ms)), thread,
                          ms * MS + thread * MS / THREADS, MS);
    symbols_enter(symbols, PROFILE_ROOT, symbols_remark(symbols, other));
    uint32_t node = symbols_enter(symbols, PROFILE_ROOT, symbols_remark(symbols, solve));
    double *all = crowd_threads(&crowd, symbols, profile);
    double threads = all[profile->nodes[node].frame.function];
    free(all);
    crowd_clear(&crowd);
    symbols_free(symbols);
    profile_free(profile);
    return threads;
}

static const char *after_a_serial_start(uint32_t thread, uint64_t ms)
{
    return ms >= LENGTH_MS / 2 ? solve : thread ? NULL : other;
}

/* Each thread's samples fall into another of several brief parallel loops. */
static const char *in_brief_loops(uint32_t thread, uint64_t ms)
{
    return (ms + thread) % THREADS ? other : solve;
}

static const char *while_others_spin(uint32_t thread, uint64_t ms)
{
    return thread ? other : solve;
}

static const char *one_after_another(uint32_t thread, uint64_t ms)
{
    return ms * THREADS / LENGTH_MS == thread ? solve : NULL;
}

static const char *taking_turns_on_two_cpus(uint32_t thread, uint64_t ms)
{
    return ms / 10 % 2 == thread / 2 ? solve : NULL;
}

static const char *one_with_twice_the_work(uint32_t thread, uint64_t ms)
{
    return !thread || ms < LENGTH_MS / 2 ? solve : other;
}

static void a_function_has_the_threads_that_worked_in_it_side_by_side(void **state)
{
    assert_near(threads_in_solve(after_a_serial_start), 4, 0.05);
    assert_near(threads_in_solve(in_brief_loops), 4, 0.05);
    assert_near(threads_in_solve(while_others_spin), 1, 0);
    assert_near(threads_in_solve(one_after_another), 1, 0.05);
    assert_near(threads_in_solve(taking_turns_on_two_cpus), 2, 0.1);
    assert_near(threads_in_solve(one_with_twice_the_work), 2.5, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_has_the_threads_that_worked_in_it_side_by_side)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
