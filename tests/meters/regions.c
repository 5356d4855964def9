/* Meters in regions. */
#include "support/printed.h"
#include "support/scripted.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENERGY "powercap:::ENERGY_UJ:ZONE0"

static void lose_the_cpu(void *unused)
{
    (void)unused;
    idle(SECOND);
}

/* The energy is read first, and the thread is held up in the read after it. */
static void visit_with_a_delay(void)
{
    setenv("PAPI_EVENTS", ENERGY ",powercap:::ENERGY_UJ:ZONE1", 1);
    use_machine("skylake-sp");
    PAPI_hl_region_begin("calm");
    idle(2 * SECOND);
    PAPI_hl_region_end("calm");
    PAPI_hl_region_begin("delayed");
    idle(SECOND);
    papillon_sim_during(PAPILLON_SIM_FILE_READ, 2, lose_the_cpu, NULL);
    PAPI_hl_region_end("delayed");
}

static double watts_of(int region)
{
    return 1e3 * strtod(spelling(at("threads/0/regions/%d/" ENERGY, region)), NULL) /
           strtod(spelling(at("threads/0/regions/%d/real_time_nsec", region)), NULL);
}

static void a_delay_in_a_reading_is_in_both_the_time_and_the_energy(void **state)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        visit_with_a_delay();
        exit(0);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_runs("cat ../papi_hl_output/*");
    assert_at("2000000000", "threads/0/regions/1/real_time_nsec");
    assert_true(watts_of(0) > 1);
    assert_near(watts_of(1), watts_of(0), 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delay_in_a_reading_is_in_both_the_time_and_the_energy),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
