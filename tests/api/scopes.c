/* Whose activity each event covers. */
#include "support/scripted.h"

#include <stdlib.h>

static void move_to(const char *machine)
{
    PAPI_shutdown();
    use_machine(machine);
    init_library();
}

static void assert_scope(const char *name, papillon_scope_kind_t kind, int instance)
{
    papillon_scope_t scope;
    assert_ok(papillon_get_scope(code_of(name), &scope));
    if (scope.kind != kind || scope.instance != instance)
        fail_msg("%s has scope %d, instance %d", name, scope.kind, scope.instance);
}

static void on_linux_only_memory_and_software_defined_events_are_shared(void **state)
{
    assert_scope("PAPI_TOT_INS", PAPILLON_THREAD, 0);
    assert_scope("PAPI_L1_TCA", PAPILLON_THREAD, 0);
    assert_scope("rusage:::cpu_time", PAPILLON_THREAD, 0);
    assert_scope("rusage:::peak_memory", PAPILLON_PROCESS, 0);
    assert_scope("sde:::lib::tasks", PAPILLON_PROCESS, 0);
}

static void sensors_cover_their_socket_or_the_node(void **state)
{
    move_to("power9");
    assert_scope("sensors_ppc:::PWRSYS:occ=0:energy", PAPILLON_NODE, 0);
    assert_scope("sensors_ppc:::PWRPROC:occ=0:energy", PAPILLON_SOCKET, 0);
    assert_scope("sensors_ppc:::PWRPROC:occ=1:energy", PAPILLON_SOCKET, 1);
    assert_scope("powercap_ppc:::MAX_POWER", PAPILLON_NODE, 0);
}

static void one_component_may_have_events_of_several_scopes(void **state)
{
    move_to("bgq");
    assert_int_equal(papillon_sim_bind(22), 0);
    assert_scope("PEVT_CYCLES", PAPILLON_THREAD, 0);
    assert_scope("PAPI_HW_INT", PAPILLON_CORE, 5);
    assert_scope("PAPI_TLB_SD", PAPILLON_CORE, 5);
    assert_scope("PEVT_L2_HITS", PAPILLON_NODE, 0);
    assert_scope("PEVT_CNKHWT_SYSCALL", PAPILLON_THREAD, 0);
    assert_scope("PEVT_CNKPROC_RSV", PAPILLON_PROCESS, 0);
    assert_scope("PEVT_CNKNODE_MUINT", PAPILLON_NODE, 0);
}

static void a_user_event_has_the_widest_scope_of_its_operands(void **state)
{
    static const char text[] = "CPU,sim\n"
                               "EVENT,ONE,NOT_DERIVED,sensors_ppc:::PWRPROC:occ=1:energy\n"
                               "EVENT,MIXED,DERIVED_ADD,LOADS,ONE,STORES\n"
                               "EVENT,BOTH,DERIVED_ADD,sensors_ppc:::PWRPROC:occ=0:energy,ONE\n";
    char path[] = "/tmp/papillon-scopes-XXXXXX";
    int fd = mkstemp(path);
    assert_int_equal(write(fd, text, sizeof text - 1), sizeof text - 1);
    close(fd);
    setenv("PAPI_USER_EVENTS_FILE", path, 1);
    move_to("power9");
    unsetenv("PAPI_USER_EVENTS_FILE");
    unlink(path);
    assert_scope("MIXED", PAPILLON_SOCKET, 1);
    assert_scope("BOTH", PAPILLON_NODE, 0);
}

static void what_cannot_be_counted_has_no_scope(void **state)
{
    papillon_scope_t scope;
    assert_refused(papillon_get_scope(12345, &scope), PAPI_ENOTPRESET, "no event has the code");
    assert_int_equal(papillon_get_scope(PAPI_CA_SNP, &scope), PAPI_ENOEVNT);
    assert_refused(papillon_get_scope(PAPI_TOT_INS, NULL), PAPI_EINVAL, "is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(on_linux_only_memory_and_software_defined_events_are_shared),
        scripted_test(sensors_cover_their_socket_or_the_node),
        scripted_test(one_component_may_have_events_of_several_scopes),
        scripted_test(a_user_event_has_the_widest_scope_of_its_operands),
        scripted_test(what_cannot_be_counted_has_no_scope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
