/* Attach, inherit, fork and exec, on the simulated machine. */
#include "support/scripted.h"

#include <semaphore.h>

static void do_loads(int count)
{
    papillon_sim_do(PAPILLON_SIM_LOADS, count);
}

static void *loads_in_thread(void *count)
{
    do_loads((int)(intptr_t)count);
    return NULL;
}

static int attach_to_cpu(int set, unsigned cpu)
{
    return PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, cpu}});
}

static int go_ahead[2];

/* A child that does 5 loads, an exec and 70 more loads, once it is told to. */
static pid_t waiting_child(void)
{
    assert_int_equal(pipe(go_ahead), 0);
    pid_t child = fork();
    if (child == 0) {
        close(go_ahead[1]);
        REQUIRE(read(go_ahead[0], &(char){0}, 1) == 0);
        do_loads(5);
        papillon_sim_exec();
        do_loads(70);
        _exit(0);
    }
    close(go_ahead[0]);
    return child;
}

static void an_attached_set_counts_the_other_task(void **state)
{
    pid_t child = waiting_child();
    int whole = bound_set(), from_exec = set_of(PAPI_LD_INS);
    assert_ok(PAPI_attach(whole, child));
    assert_ok(PAPI_add_event(whole, PAPI_LD_INS));
    assert_ok(PAPI_start(whole));
    assert_refused(papillon_start_on_exec(from_exec), PAPI_EINVAL, "PAPI_attach");
    assert_ok(PAPI_attach(from_exec, child));
    assert_ok(papillon_start_on_exec(from_exec));
    assert_int_equal(papillon_start_on_exec(from_exec), PAPI_EISRUN);
    assert_int_equal(state_of(whole), PAPI_RUNNING | PAPI_ATTACHED);

    do_loads(1000);
    close(go_ahead[1]);
    assert_child_succeeds(child);
    assert_reads(whole, 75);
    assert_reads(from_exec, 70);

    PAPI_option_t option = {.attach.eventset = whole};
    assert_int_equal(PAPI_get_opt(PAPI_ATTACH, &option), 1);
    assert_int_equal(option.attach.tid, child);
    assert_int_equal(PAPI_get_opt(PAPI_DETACH, &option), 0);
    assert_ok(PAPI_stop(from_exec, NULL));
    assert_ok(PAPI_detach(from_exec));
    assert_ok(PAPI_start(from_exec));
    do_loads(3);
    assert_reads(from_exec, 3);
}

static void attachments_that_make_no_sense_are_refused(void **state)
{
    int set = bound_set(), on_cpu = bound_set();
    assert_int_equal(PAPI_detach(set), PAPI_EINVAL);
    assert_refused(PAPI_attach(set, 0x7ffffff0), PAPI_ESYS, "no task");
    assert_refused(PAPI_attach(set, pthread_self()), PAPI_ESYS, "gettid");
    assert_ok(PAPI_set_opt(PAPI_ATTACH, &(PAPI_option_t){.attach = {set, 0}}));
    assert_int_equal(PAPI_attach(set, getpid()), PAPI_EINVAL);
    assert_int_equal(attach_to_cpu(set, 0), PAPI_EINVAL);
    assert_ok(PAPI_set_opt(PAPI_DETACH, &(PAPI_option_t){.attach.eventset = set}));

    assert_int_equal(attach_to_cpu(on_cpu, -1U), PAPI_EINVAL);
    assert_ok(attach_to_cpu(on_cpu, 1));
    assert_int_equal(PAPI_attach(on_cpu, getpid()), PAPI_ECMP);
    assert_int_equal(PAPI_detach(on_cpu), PAPI_ECMP);
    assert_int_equal(set_inherit(on_cpu), PAPI_ECMP);
    assert_refused(PAPI_add_named_event(on_cpu, "rusage:::cpu_time"), PAPI_ECMP,
                   "cannot attach to a CPU");
}

static void *loads_on_cpu(void *cpu)
{
    REQUIRE(papillon_sim_bind((unsigned)(uintptr_t)cpu) == 0);
    do_loads(100 * (int)(intptr_t)cpu);
    return NULL;
}

static int counting_all_on_cpu(int cpu)
{
    int set = bound_set();
    assert_ok(PAPI_set_opt(PAPI_GRANUL, &(PAPI_option_t){.granularity = {0, set, PAPI_GRN_SYS}}));
    if (cpu >= 0)
        assert_ok(attach_to_cpu(set, cpu));
    assert_ok(PAPI_add_event(set, PAPI_LD_INS));
    return started(set);
}

static void a_set_on_a_cpu_counts_only_there(void **state)
{
    papillon_sim_bind(1);
    int here = counting_all_on_cpu(-1), there = counting_all_on_cpu(2), mine_there = bound_set();
    assert_ok(attach_to_cpu(mine_there, 2));
    assert_ok(PAPI_add_event(mine_there, PAPI_LD_INS));
    assert_ok(PAPI_start(mine_there));
    do_loads(7);
    in_thread(loads_on_cpu, 1);
    in_thread(loads_on_cpu, 2);
    papillon_sim_bind(2);
    do_loads(30);
    assert_reads(here, 107);
    assert_reads(there, 230);
    assert_reads(mine_there, 30);

    PAPI_option_t option = {.cpu.eventset = there};
    assert_int_equal(PAPI_get_opt(PAPI_CPU_ATTACH, &option), 1);
    assert_int_equal(option.cpu.cpu_num, 2);
    assert_int_equal(state_of(there), PAPI_RUNNING | PAPI_CPU_ATTACHED);
}

static void an_inheriting_set_counts_later_threads_and_children(void **state)
{
    int family = bound_set(), alone = running_set_of(PAPI_LD_INS);
    assert_ok(set_inherit(family));
    assert_ok(PAPI_add_event(family, PAPI_LD_INS));
    assert_ok(PAPI_start(family));
    do_loads(1);
    in_thread(loads_in_thread, 20);
    in_child(do_loads, 300);
    assert_reads(family, 321);
    assert_reads(alone, 1);

    PAPI_option_t option = {.inherit.eventset = family};
    assert_ok(PAPI_get_opt(PAPI_INHERIT, &option));
    assert_int_equal(option.inherit.inherit, PAPI_INHERIT_ALL);
}

static void start_afresh(int old)
{
    int set = PAPI_NULL;
    long long value = 0;
    REQUIRE(PAPI_is_initialized());
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    REQUIRE(PAPI_num_events(old) == PAPI_ENOEVST);
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK && set == 0);
    REQUIRE(PAPI_add_event(set, PAPI_LD_INS) == PAPI_OK && PAPI_start(set) == PAPI_OK);
    do_loads(500);
    REQUIRE(PAPI_stop(set, &value) == PAPI_OK && value == 500);
}

static void just_shut_down(int set)
{
    PAPI_shutdown();
    REQUIRE(papillon_sim_resources().descriptors == 0 &&
            papillon_sim_resources().signal_claims == 0);
}

static void fork_again(int set)
{
    pid_t grandchild = fork();
    int status = -1;
    if (grandchild == 0)
        just_shut_down(set);
    else
        REQUIRE(waitpid(grandchild, &status, 0) == grandchild && status == 0);
}

static int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    overflows++;
}

/* The set goes on showing the parent until the child starts it for itself. */
static void take_over(int set)
{
    long long value = 0;
    do_loads(500);
    REQUIRE(PAPI_reset(set) == PAPI_OK);
    REQUIRE(PAPI_stop(set, &value) == PAPI_OK && value == 0);
    REQUIRE(PAPI_start(set) == PAPI_OK);
    overflows = 0;
    papillon_sim_run(&(papillon_sim_work_t){DO(LOADS) = 30, DO(NANOSECONDS) = 30 * MILLISECOND});
    REQUIRE(PAPI_stop(set, &value) == PAPI_OK && value == 30 && overflows == 3);
}

static void nothing_that_a_child_does_disturbs_its_parent(void **state)
{
    void (*children[])(int) = {start_afresh, just_shut_down, fork_again, take_over};
    for (int flags = 0; flags <= PAPI_OVERFLOW_FORCE_SW; flags += PAPI_OVERFLOW_FORCE_SW) {
        int set = set_of(PAPI_LD_INS);
        assert_ok(PAPI_overflow(set, PAPI_LD_INS, 10, flags, count_overflow));
        assert_ok(PAPI_start(set));
        overflows = 0;
        for (size_t i = 0; i < LENGTH(children); i++) {
            in_child(children[i], set);
            run(DO(LOADS) = 10, DO(NANOSECONDS) = 10 * MILLISECOND);
            assert_reads(set, 10 * ((long long)i + 1));
            assert_int_equal(overflows, i + 1);
        }
        assert_ok(PAPI_stop(set, NULL));
    }
}

static void meet_a_rotating_set(int set)
{
    long long value = 0;
    REQUIRE(PAPI_read(set, &value) == PAPI_ECLOST);
    REQUIRE(PAPI_stop(set, &value) == PAPI_ECLOST);
    REQUIRE(PAPI_start(set) == PAPI_OK);
    do_loads(8);
    REQUIRE(PAPI_stop(set, &value) == PAPI_OK && value == 8);
}

static void a_child_cannot_read_what_its_parent_rotates(void **state)
{
    int set = set_of(PAPI_LD_INS);
    assert_ok(PAPI_set_opt(PAPI_MULTIPLEX,
                           &(PAPI_option_t){.multiplex = {set, 0, PAPI_MULTIPLEX_FORCE_SW}}));
    in_child(meet_a_rotating_set, started(set));
    do_loads(2);
    assert_reads(set, 2);
}

static sem_t inside, forked;
static int busy_set = PAPI_NULL;

static void wait_for_the_fork(void *unused)
{
    sem_post(&inside);
    sem_wait(&forked);
}

static void *hold_everything(void *unused)
{
    REQUIRE(PAPI_create_eventset(&busy_set) == PAPI_OK);
    REQUIRE(PAPI_add_event(busy_set, PAPI_LD_INS) == PAPI_OK && PAPI_start(busy_set) == PAPI_OK);
    REQUIRE(PAPI_lock(PAPI_USR1_LOCK) == PAPI_OK);
    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, wait_for_the_fork, NULL);
    REQUIRE(PAPI_reset(busy_set) == PAPI_OK);
    REQUIRE(PAPI_unlock(PAPI_USR1_LOCK) == PAPI_OK);
    return NULL;
}

static void use_every_lock(int set)
{
    int threads = 0;
    REQUIRE(PAPI_lock(PAPI_USR1_LOCK) == PAPI_OK);
    REQUIRE(PAPI_unlock(PAPI_USR2_LOCK) == PAPI_OK && PAPI_lock(PAPI_USR2_LOCK) == PAPI_OK);
    REQUIRE(PAPI_stop(set, NULL) == PAPI_OK);
    REQUIRE(PAPI_list_threads(NULL, &threads) == PAPI_OK && threads == 1);
    start_afresh(set);
}

static void a_child_never_waits_for_a_thread_that_it_lacks(void **state)
{
    pthread_t thread;
    sem_init(&inside, 0, 0);
    sem_init(&forked, 0, 0);
    assert_ok(PAPI_lock(PAPI_USR2_LOCK));
    thread = spawn(hold_everything, NULL);
    sem_wait(&inside);
    in_child(use_every_lock, busy_set);
    sem_post(&forked);
    join(thread);
    assert_ok(PAPI_unlock(PAPI_USR2_LOCK));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(an_attached_set_counts_the_other_task),
        scripted_test(attachments_that_make_no_sense_are_refused),
        scripted_test(a_set_on_a_cpu_counts_only_there),
        scripted_test(an_inheriting_set_counts_later_threads_and_children),
        scripted_test(nothing_that_a_child_does_disturbs_its_parent),
        scripted_test(a_child_cannot_read_what_its_parent_rotates),
        scripted_test(a_child_never_waits_for_a_thread_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
