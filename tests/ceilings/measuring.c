/* A whole measurement, as far as it does not depend on timing, and how trials are judged. */
#include "cli/ceilings/ceilings.h"
#include "cli/ceilings/score.h"
#include "support/test.h"

#include <sched.h>

static void keep_progress(void *context, double done, const char *what)
{
    double *so_far = context;
    assert_true(done >= *so_far && done <= 1);
    assert_true(what[0]);
    *so_far = done;
}

static void every_ceiling_is_measured_within_the_affinity_mask(void **state)
{
    cpu_set_t before, one = {0}, after;
    assert_ok(sched_getaffinity(0, sizeof before, &before));
    assert_int_equal(ceilings_cpus(), CPU_COUNT(&before));
    CPU_SET(sched_getcpu(), &one);
    assert_ok(sched_setaffinity(0, sizeof one, &one));

    struct ceilings ceilings;
    double done = 0;
    assert_true(ceilings_measure(64, keep_progress, &done, &ceilings));

    assert_ok(sched_getaffinity(0, sizeof after, &after));
    assert_true(CPU_EQUAL(&one, &after));
    assert_ok(sched_setaffinity(0, sizeof before, &before));
    assert_int_equal(ceilings.threads, 1);
    assert_near(done, 1, 0);
    for (int width = 0; width < CEILINGS_WIDTHS; width++)
        for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++)
            assert_true(isnormal(ceilings.flops_per_second[width][precision]));
    for (int level = 0; level < ceilings.level_count; level++) {
        assert_true(isnormal(ceilings.levels[level].bytes_per_second));
        assert_non_null(ceilings.levels[level].mix);
    }
    assert_string_equal(ceilings.levels[ceilings.level_count - 1].name, "memory");
}

static void note_the_cpu(const void *task, double *memory)
{
    memory[0]++;
    cpu_set_t mine;
    REQUIRE(sched_getaffinity(0, sizeof mine, &mine) == 0 && CPU_COUNT(&mine) == 1);
    ((double *)task)[sched_getcpu()] = memory[0];
}

static void each_thread_keeps_to_its_cpu_and_its_memory(void **state)
{
    cpu_set_t allowed;
    assert_ok(sched_getaffinity(0, sizeof allowed, &allowed));
    int cpus[4], count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE && count < 4; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            cpus[count++] = cpu;
    static double jobs_on[CPU_SETSIZE];
    struct team *team = team_start(cpus, count, 4096);
    for (int job = 0; job < 3; job++)
        team_run(team, note_the_cpu, jobs_on);
    team_end(team);
    for (int i = 0; i < count; i++)
        assert_near(jobs_on[cpus[i]], 3, 0);
}

static void a_missing_cpu_or_too_much_memory_is_refused(void **state)
{
    assert_null(team_start((int[]){sched_getcpu(), TEAM_MOST_CPUS - 1}, 2, 4096));
    assert_null(team_start((int[]){sched_getcpu()}, 1, SIZE_MAX / 4));
}

static void a_rate_is_confirmed_by_a_second_round(void **state)
{
    const struct trial second = {.span_ns = 1000000000, .running_ns = 1000000000};
    struct score score = {0};
    score_add(&score, 0, 100, second);
    score_add(&score, 0, 99, second);
    score_add(&score, 1, 80, second);
    assert_near(score_per_second(&score), 100, 0);
    assert_false(score_is_confirmed(&score));
    score_add(&score, 2, 95, second);
    assert_true(score_is_confirmed(&score));
}

static void interrupted_trials_count_only_for_want_of_others(void **state)
{
    struct score score = {0};
    for (int round = 0; round < 2; round++)
        score_add(&score, round, 100, (struct trial){2000000000, .running_ns = 500000000});
    assert_near(score_per_second(&score), 200, 0);
    assert_false(score_is_confirmed(&score));
    score_add(&score, 2, 100, (struct trial){1000000000, .running_ns = 1000000000});
    assert_near(score_per_second(&score), 100, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ceiling_is_measured_within_the_affinity_mask),
        cmocka_unit_test(each_thread_keeps_to_its_cpu_and_its_memory),
        cmocka_unit_test(a_missing_cpu_or_too_much_memory_is_refused),
        cmocka_unit_test(a_rate_is_confirmed_by_a_second_round),
        cmocka_unit_test(interrupted_trials_count_only_for_want_of_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
