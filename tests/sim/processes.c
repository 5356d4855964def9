/* Threads, children, attach and inherit on the scripted source. */
#include "kernel.h"

#include "machine/machine.h"

#include <sys/mman.h>
#include <sys/syscall.h>

static void *load(void *count)
{
    papillon_sim_do(PAPILLON_SIM_LOADS, (uintptr_t)count);
    return NULL;
}

static void load_and_fork(void)
{
    load((void *)100);
    pid_t grandchild = fork();
    if (grandchild == 0)
        load((void *)1000);
    else
        waitpid(grandchild, NULL, 0);
    _exit(0);
}

static void inherit_takes_in_later_threads_and_children(void **state)
{
    int early_gate, late_gate;
    pid_t early = fork_waiting(&early_gate, load_and_fork);
    int own = open_event(ATTR(INSTRUCTIONS)), family = open_event(ATTR(INSTRUCTIONS, .inherit = 1));
    close(early_gate);
    assert_child_succeeds(early);
    load((void *)1);
    in_thread(load, (void *)10);
    pid_t late = fork_waiting(&late_gate, load_and_fork);
    close(late_gate);
    assert_child_succeeds(late);
    assert_int_equal(count_of(own), 1);
    assert_int_equal(count_of(family), 1111);
}

static pthread_barrier_t barrier;
static long waiting_thread;

static void *load_when_told(void *count)
{
    waiting_thread = ppl_hal_task_id();
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return load(count);
}

static void existing_thread_is_attached_and_not_inherited(void **state)
{
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 2);
    thread = spawn(load_when_told, 10);
    pthread_barrier_wait(&barrier);
    int family = open_event(ATTR(INSTRUCTIONS, .inherit = 1));
    int attached = open_for(ATTR(INSTRUCTIONS), waiting_thread, -1, -1);
    pthread_barrier_wait(&barrier);
    join(thread);
    load((void *)1);
    assert_int_equal(count_of(family), 1);
    assert_int_equal(count_of(attached), 10);
}

static void load_around_exec(void)
{
    load((void *)7);
    papillon_sim_exec();
    load_and_fork();
}

static void attached_child_is_counted_from_its_exec(void **state)
{
    int gate;
    pid_t child = fork_waiting(&gate, load_around_exec);
    int all_along = open_for(ATTR(INSTRUCTIONS), child, -1, -1);
    int from_exec = open_for(ATTR(INSTRUCTIONS, .disabled = 1, .enable_on_exec = 1, .inherit = 1),
                             child, -1, -1);
    load((void *)1);
    close(gate);
    assert_child_succeeds(child);
    assert_int_equal(count_of(all_along), 107);
    assert_int_equal(count_of(from_exec), 1100);
}

static void *load_on_cpu_three(void *count)
{
    papillon_sim_bind(3);
    return load(count);
}

static void cpu_event_counts_whoever_runs_there(void **state)
{
    int everyone = open_for(ATTR(INSTRUCTIONS), -1, 3, -1);
    int only_me = open_for(ATTR(INSTRUCTIONS), 0, 3, -1);
    load((void *)1);
    in_thread(load_on_cpu_three, (void *)10);
    load_on_cpu_three((void *)100);
    assert_int_equal(count_of(everyone), 110);
    assert_int_equal(count_of(only_me), 100);
}

static void report_cpu(void)
{
    _exit(ppl_hal_current_cpu() != 5);
}

static void child_stays_on_its_parents_cpu(void **state)
{
    int gate;
    papillon_sim_bind(5);
    pid_t child = fork_waiting(&gate, report_cpu);
    close(gate);
    assert_child_succeeds(child);
}

static void child_stopped_at_birth_does_not_block_its_parent(void **state)
{
    int fd = open_event(ATTR(INSTRUCTIONS));
    for (int i = 1; i <= 25; i++) {
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0)
            _exit(pause());
        usleep(4 * i);
        kill(child, SIGSTOP);
        waitpid(child, NULL, WUNTRACED);
        load((void *)1);
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    assert_int_equal(count_of(fd), 25);
}

static int shared_fd;
static const volatile struct perf_event_mmap_page *shared_page;

static void read_and_close(void)
{
    uint64_t count = 0;
    bool has_page = msync((void *)shared_page, 1, MS_ASYNC) == 0;
    load((void *)100);
    ppl_hal_perf_read(shared_fd, &count, sizeof count);
    ppl_hal_perf_close(shared_fd);
    _exit(count != 5 || has_page || papillon_sim_resources().event_pages);
}

static void disable_parents_event(void)
{
    _exit(ppl_hal_perf_ioctl(shared_fd, PERF_EVENT_IOC_DISABLE, 0));
}

static void child_shares_events_but_not_their_pages(void **state)
{
    skip_if_emulated("ignores MADV_DONTFORK");
    int gate;
    shared_fd = open_event(ATTR(INSTRUCTIONS));
    shared_page = ppl_hal_perf_map(shared_fd);
    pid_t child = fork_waiting(&gate, read_and_close);
    load((void *)5);
    close(gate);
    assert_child_succeeds(child);
    load((void *)5);

    child = fork_waiting(&gate, disable_parents_event);
    close(gate);
    assert_child_succeeds(child);
    load((void *)5);
    assert_int_equal(count_of(shared_fd), 10);
    ppl_hal_perf_unmap(shared_page);
}

static void take_cpu_and_die_in_the_lock(void)
{
    for (int i = 0; i < 6; i++)
        ppl_hal_perf_open(ATTR(INSTRUCTIONS, .pinned = 1), -1, 0, -1);
    ppl_sim_lock();
    _exit(0);
}

static void dead_child_holds_neither_the_lock_nor_counters(void **state)
{
    skip_if_emulated("has no robust mutexes");
    int gate;
    pid_t child = fork_waiting(&gate, take_cpu_and_die_in_the_lock);
    close(gate);
    assert_child_succeeds(child);
    int fd = open_event(ATTR(INSTRUCTIONS, .pinned = 1));
    load((void *)5);
    assert_int_equal(count_of(fd), 5);
}

static void *count_own_loads(void *miscounts)
{
    for (uint64_t loads = 1; loads <= 200; loads++) {
        uint64_t count = 0;
        int fd = ppl_hal_perf_open(ATTR(INSTRUCTIONS, .pinned = 1), 0, -1, -1);
        papillon_sim_do(PAPILLON_SIM_LOADS, loads);
        ppl_hal_perf_read(fd, &count, sizeof count);
        ppl_hal_perf_close(fd);
        *(int *)miscounts += count != loads;
    }
    return NULL;
}

static void threads_count_apart_while_another_forks(void **state)
{
    pthread_t threads[8];
    int miscounts[LENGTH(threads)] = {0};
    for (size_t i = 0; i < LENGTH(threads); i++)
        threads[i] = spawn(count_own_loads, &miscounts[i]);
    for (int i = 0; i < 5; i++) {
        pid_t child = fork();
        if (child == 0) {
            int own = 0;
            count_own_loads(&own);
            /* Not _exit(), at which ThreadSanitizer would report the parent's threads as leaked. */
            syscall(SYS_exit_group, own != 0);
        }
        assert_child_succeeds(child);
    }
    for (size_t i = 0; i < LENGTH(threads); i++) {
        join(threads[i]);
        assert_int_equal(miscounts[i], 0);
    }
}

static void ended_threads_make_room_for_new_ones(void **state)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); /* a sanitizer takes many seconds to make this many threads */
#endif
    skip_if_emulated("takes many seconds to make this many threads");
    int family = open_event(ATTR(INSTRUCTIONS, .inherit = 1));
    for (int i = 0; i < 4200; i++)
        in_thread(load, (void *)1);
    assert_int_equal(count_of(family), 4200);
    assert_int_equal(papillon_sim_total(PAPILLON_SIM_LOADS), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        machine_test(inherit_takes_in_later_threads_and_children),
        machine_test(existing_thread_is_attached_and_not_inherited),
        machine_test(attached_child_is_counted_from_its_exec),
        machine_test(cpu_event_counts_whoever_runs_there),
        machine_test(child_stays_on_its_parents_cpu),
        machine_test(child_stopped_at_birth_does_not_block_its_parent),
        machine_test(child_shares_events_but_not_their_pages),
        machine_test(dead_child_holds_neither_the_lock_nor_counters),
        machine_test(threads_count_apart_while_another_forks),
        machine_test(ended_threads_make_room_for_new_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
