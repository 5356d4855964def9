/* The description, clocks and timer of a real compute node, on the simulated kernel's calls. */
#include "node.h"

#include "hal/clock.h"
#include "hal/cnk/node.h"
#include "hal/signals.h"
#include "hal/system.h"
#include "hal/timer.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

static void the_whole_node_is_described_whatever_the_share_of_this_process(void **state)
{
    setenv("BG_PROCESSESPERNODE", "16", 1);
    PAPI_hw_info_t node = {0};
    assert_ok(ppl_hal_hardware_info(&node));
    assert_int_equal(node.nnodes, 1);
    assert_int_equal(node.totalcpus, 64);
    assert_int_equal(node.cores, 16);
    assert_int_equal(node.cpu_max_mhz, 1600);
    assert_int_equal(node.mem_hierarchy.level[0].cache[0].associativity, 8);
    assert_int_equal(node.mem_hierarchy.level[1].cache[0].num_lines, 262144);

    PAPI_dmem_info_t memory;
    assert_ok(ON(hire(4), ppl_hal_memory_info, &memory));
    assert_int_equal(memory.heap, 16384);
    assert_int_equal(memory.resident, 16384 + 64 + 32768);
}

static void a_failed_kernel_call_gives_its_own_code_and_not_errno(void **state)
{
    assert_ok(papillon_sim_fail_from(PAPILLON_SIM_SYSTEM_INFO, 1, EFAULT));
    errno = ENOENT;
    assert_int_equal(ppl_hal_hardware_info(&(PAPI_hw_info_t){0}), -EFAULT);
    assert_int_equal(ppl_hal_memory_info(&(PAPI_dmem_info_t){0}), -EFAULT);
    assert_int_equal(ppl_cnk_mhz(), 1600);
}

static void time_keeps_every_bit_of_the_timebase(void **state)
{
    const uint64_t year_ns = UINT64_C(31536000000000000);
    assert_ok(papillon_sim_sleep(year_ns));
    uint64_t cycles = ppl_hal_cycles(), real = ppl_hal_real_ns();
    assert_ok(papillon_sim_sleep(5));
    assert_int_equal(ppl_hal_cycles() - cycles, 8);
    assert_int_equal(ppl_hal_real_ns() - real, 5);
    assert_int_equal(ppl_hal_steady_ns(), year_ns + 5);
    assert_int_equal(ppl_hal_cpu_ns(0), year_ns + 5);
}

static volatile sig_atomic_t cookie_seen;

static void note_tick(const struct ppl_hal_signal *signal)
{
    cookie_seen = signal->address ? signal->source : -1;
}

static void the_one_interval_timer_sends_the_signal_with_its_cookie(void **state)
{
    assert_ok(ppl_hal_signal_claim(SIGPROF, PPL_HAL_FROM_TIMER, note_tick));
    int timer = ppl_hal_timer_open(PPL_HAL_TIMER_CPU, 0, SIGPROF, 77);
    assert_true(timer >= 0);
    assert_int_equal(ppl_hal_timer_open(PPL_HAL_TIMER_REAL, 0, SIGPROF, 1), -EAGAIN);
    assert_int_equal(ppl_hal_timer_open(PPL_HAL_TIMER_CPU, 0, SIGALRM, 1), -ENOTSUP);
    assert_int_equal(ON(hire(4), ppl_hal_timer_set, timer, 1000), -ENOTSUP);
    tear_down(NULL); /* on this host, any thread could get the signal */

    assert_ok(ppl_hal_timer_set(timer, 1000000));
    while (!cookie_seen)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    assert_int_equal(cookie_seen, 77);
    ppl_hal_timer_close(timer);
    ppl_hal_signal_release(SIGPROF, PPL_HAL_FROM_TIMER);
    assert_int_equal(ppl_hal_timer_open(PPL_HAL_TIMER_CPU, 0, SIGPROF, 1), timer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BGPM_TEST(the_whole_node_is_described_whatever_the_share_of_this_process),
        BGPM_TEST(a_failed_kernel_call_gives_its_own_code_and_not_errno),
        BGPM_TEST(time_keeps_every_bit_of_the_timebase),
        BGPM_TEST(the_one_interval_timer_sends_the_signal_with_its_cookie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
