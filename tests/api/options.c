/* Domains, granularity and the other options. */
#include "support/scripted.h"

#include <errno.h>
#include <sys/time.h>

static int domain_of(int set)
{
    PAPI_option_t option = {.domain.eventset = set};
    assert_ok(PAPI_get_opt(PAPI_DOMAIN, &option));
    return option.domain.domain;
}

/* The last value of the set over 3 loads in user mode and 40 in the kernel. */
static long long loads_seen_by(int set)
{
    long long values[2] = {0};
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 3);
    run(DO(LOADS) = 40, .in_kernel = 1);
    assert_ok(PAPI_stop(set, values));
    return values[PAPI_num_events(set) - 1];
}

static void a_sets_domain_applies_from_its_next_start(void **state)
{
    int set = set_of(PAPI_LD_INS);
    assert_int_equal(loads_seen_by(set), 3);
    assert_ok(set_domain(set, PAPI_DOM_KERNEL));
    assert_int_equal(loads_seen_by(set), 40);
    assert_ok(set_domain(set, PAPI_DOM_ALL));
    assert_int_equal(domain_of(set), 11);
    assert_int_equal(loads_seen_by(set), 43);

    assert_int_equal(set_domain(set, 0), PAPI_EINVAL_DOM);
    assert_int_equal(set_domain(set, 16), PAPI_EINVAL_DOM);
    assert_refused(set_domain(set, PAPI_DOM_OTHER), PAPI_EINVAL_DOM, "cannot count domain 4");
    assert_int_equal(loads_seen_by(set), 43);

    assert_ok(PAPI_cleanup_eventset(set));
    assert_ok(PAPI_add_event(set, PAPI_LD_INS));
    assert_int_equal(loads_seen_by(set), 3);
}

static void the_default_domain_is_for_sets_bound_later(void **state)
{
    int earlier = bound_set();
    assert_int_equal(PAPI_get_opt(PAPI_DEFDOM, NULL), PAPI_DOM_USER);
    assert_ok(PAPI_set_domain(PAPI_DOM_KERNEL));
    assert_int_equal(PAPI_get_opt(PAPI_DEFDOM, NULL), PAPI_DOM_KERNEL);
    assert_ok(PAPI_add_event(earlier, PAPI_LD_INS));
    assert_int_equal(loads_seen_by(earlier), 3);
    assert_int_equal(loads_seen_by(set_of(PAPI_LD_INS)), 40);

    assert_int_equal(PAPI_set_domain(16), PAPI_EINVAL);
    assert_int_equal(PAPI_set_domain(PAPI_DOM_OTHER), PAPI_ENOSUPP);
    assert_int_equal(PAPI_set_cmp_domain(PAPI_DOM_USER, 99), PAPI_ENOCMP);
}

static void an_ordinary_user_gets_no_kernel_domain(void **state)
{
    papillon_sim_set_paranoid(2);
    assert_int_equal(PAPI_set_domain(PAPI_DOM_KERNEL), PAPI_ENOSUPP);
    assert_ok(PAPI_set_domain(PAPI_DOM_ALL));
    assert_int_equal(loads_seen_by(set_of(PAPI_LD_INS)), 3);
}

static void every_component_of_a_set_follows_its_domain(void **state)
{
    int set = set_of(code_of("rusage:::minor_faults"), PAPI_LD_INS);
    assert_int_equal(loads_seen_by(set), 3);
    assert_ok(set_domain(set, PAPI_DOM_ALL));
    assert_int_equal(loads_seen_by(set), 43);
}

static void a_change_that_one_component_refuses_changes_none(void **state)
{
    int set = set_of(code_of("rusage:::minor_faults"), PAPI_LD_INS);
    int domain = domain_of(set);
    assert_non_null(PAPI_get_component_info(0));
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, EMFILE);
    assert_int_equal(set_domain(set, PAPI_DOM_ALL), PAPI_ECOUNT);
    assert_int_equal(domain_of(set), domain);
    assert_int_equal(loads_seen_by(set), 3);
}

static void granularity_is_one_available_bit(void **state)
{
    int set = bound_set();
    const int refused[] = {0, PAPI_GRN_PROC, PAPI_GRN_THR | PAPI_GRN_SYS, 64};
    for (size_t i = 0; i < LENGTH(refused); i++) {
        assert_int_equal(PAPI_set_granularity(refused[i]), PAPI_EINVAL);
        assert_int_equal(
            PAPI_set_opt(PAPI_GRANUL, &(PAPI_option_t){.granularity = {0, set, refused[i]}}),
            PAPI_EINVAL);
    }
    PAPI_option_t option = {.granularity = {0, set, PAPI_GRN_SYS}};
    assert_ok(PAPI_set_opt(PAPI_GRANUL, &option));
    option.granularity.granularity = 0;
    assert_ok(PAPI_get_opt(PAPI_GRANUL, &option));
    assert_int_equal(option.granularity.granularity, PAPI_GRN_SYS);

    assert_int_equal(PAPI_get_opt(PAPI_DEFGRN, NULL), PAPI_GRN_THR);
    assert_ok(PAPI_set_granularity(PAPI_GRN_SYS));
    assert_int_equal(PAPI_get_opt(PAPI_DEFGRN, NULL), PAPI_GRN_SYS);
}

static void options_tell_of_the_machine(void **state)
{
    PAPI_option_t option;
    assert_int_equal(PAPI_get_opt(PAPI_CLOCKRATE, NULL), 2000);
    assert_int_equal(PAPI_get_opt(PAPI_MAX_CPUS, NULL), PAPI_get_hardware_info()->ncpu);
    assert_int_equal(PAPI_get_opt(PAPI_MAX_HWCTRS, NULL), 6);
    assert_int_equal(PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL), 384);
    assert_ok(PAPI_get_opt(PAPI_HWINFO, &option));
    assert_ptr_equal(option.hw_info, PAPI_get_hardware_info());
    assert_ok(PAPI_get_opt(PAPI_EXEINFO, &option));
    assert_ptr_equal(option.exe_info, PAPI_get_executable_info());
    assert_ok(PAPI_get_opt(PAPI_SHLIBINFO, &option));
    assert_true(option.shlib_info->count > 0);
    assert_ok(PAPI_get_cmp_opt(PAPI_COMPONENTINFO, &option, 1));
    assert_string_equal(option.cmp_info->name, "rusage");
    assert_ok(PAPI_get_opt(PAPI_PRELOAD, &option));
    assert_string_equal(option.preload.lib_preload_env, "LD_PRELOAD");
    assert_int_equal(option.preload.lib_dir_sep, ':');
}

static void bad_options_are_refused(void **state)
{
    PAPI_option_t option = {.domain = {0, 55, 0}};
    const int unknown[] = {-1, 0, 9, PAPI_PROFIL, 1000};
    for (size_t i = 0; i < LENGTH(unknown); i++) {
        assert_int_equal(PAPI_get_opt(unknown[i], &option), PAPI_EINVAL);
        assert_int_equal(PAPI_set_opt(unknown[i], &option), PAPI_EINVAL);
    }
    assert_int_equal(PAPI_get_opt(PAPI_DATA_ADDRESS, &option), PAPI_ENOSUPP);
    assert_int_equal(PAPI_set_opt(PAPI_INSTR_ADDRESS, &option), PAPI_ENOSUPP);
    assert_int_equal(PAPI_get_opt(PAPI_DOMAIN, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_set_opt(PAPI_DOMAIN, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_set_opt(PAPI_DEBUG, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, -1), PAPI_ECMP);
    assert_int_equal(PAPI_get_opt(PAPI_DOMAIN, &option), PAPI_ENOEVST);
    assert_int_equal(PAPI_get_opt(PAPI_GRANUL, &option), PAPI_ENOEVST);
    assert_int_equal(PAPI_get_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit.eventset = 55}),
                     PAPI_ENOEVST);
    assert_int_equal(set_domain(empty_set(), PAPI_DOM_USER), PAPI_ENOCMP);
    assert_int_equal(PAPI_assign_eventset_component(empty_set(), 99), PAPI_ENOCMP);
    assert_ok(PAPI_set_opt(PAPI_USER_EVENTS_FILE, &option));
}

static int pass_on(int code)
{
    return code;
}

static void the_debug_handler_is_kept(void **state)
{
    PAPI_option_t option = {.debug = {PAPI_VERB_ECONT, pass_on}};
    assert_ok(PAPI_set_opt(PAPI_DEBUG, &option));
    assert_ok(PAPI_set_debug(PAPI_QUIET));
    assert_ok(PAPI_get_opt(PAPI_DEBUG, &option));
    assert_int_equal(option.debug.level, PAPI_QUIET);
    assert_true(option.debug.handler == pass_on);
}

static void the_interval_timer_can_be_chosen(void **state)
{
    PAPI_option_t option;
    assert_ok(PAPI_get_opt(PAPI_DEF_ITIMER, &option));
    assert_int_equal(option.itimer.itimer_num, ITIMER_PROF);
    assert_int_equal(option.itimer.itimer_sig, SIGPROF);
    assert_int_equal(option.itimer.ns, 10 * MILLISECOND);

    const PAPI_itimer_option_t refused[] = {{3, SIGALRM, 0},           {-1, SIGALRM, 0},
                                            {ITIMER_REAL, -1, 0},      {ITIMER_REAL, SIGKILL, 0},
                                            {ITIMER_REAL, SIGSTOP, 0}, {ITIMER_REAL, 999, 0},
                                            {ITIMER_REAL, SIGALRM, -1}};
    for (size_t i = 0; i < LENGTH(refused); i++)
        assert_int_equal(PAPI_set_opt(PAPI_DEF_ITIMER, &(PAPI_option_t){.itimer = refused[i]}),
                         PAPI_EINVAL);

    option.itimer.ns = 1;
    assert_ok(PAPI_set_opt(PAPI_DEF_ITIMER_NS, &option));
    assert_int_equal(option.itimer.ns, 100000);
    option.multiplex.ns = 5 * MILLISECOND;
    assert_ok(PAPI_set_opt(PAPI_DEF_MPX_NS, &option));
    assert_ok(PAPI_get_opt(PAPI_DEF_ITIMER_NS, &option));
    assert_int_equal(option.itimer.ns, 5 * MILLISECOND);

    PAPI_shutdown();
    init_library();
    assert_ok(PAPI_get_opt(PAPI_DEF_MPX_NS, &option));
    assert_int_equal(option.multiplex.ns, 10 * MILLISECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(a_sets_domain_applies_from_its_next_start),
        scripted_test(the_default_domain_is_for_sets_bound_later),
        scripted_test(an_ordinary_user_gets_no_kernel_domain),
        scripted_test(every_component_of_a_set_follows_its_domain),
        scripted_test(a_change_that_one_component_refuses_changes_none),
        scripted_test(granularity_is_one_available_bit),
        scripted_test(options_tell_of_the_machine),
        scripted_test(bad_options_are_refused),
        scripted_test(the_debug_handler_is_kept),
        scripted_test(the_interval_timer_can_be_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
