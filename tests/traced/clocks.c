/* The virtual time of several threads and processes. */
#include "support/printed.h"

#define RUN "papillon --source traced run -q "
#define TEAM "\"$BUILD/tests/traced/team\" "

static double number_of(json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* The @p nth visit of that name, from 0, on a track of the trace that was printed last. */
static json_t *visit(const char *name, int process, int thread, int nth)
{
    size_t i;
    json_t *event;
    json_array_foreach (json_object_get(out_json(), "traceEvents"), i, event)
        if (!strcmp(text_of(event, "name"), name) && number_of(event, "pid") == process &&
            number_of(event, "tid") == thread && nth-- == 0)
            return event;
    fail_msg("no such visit to %s in %s", name, last.out);
    return NULL;
}

/* Threads are in the order of their ids, so the main one is not first where the ids wrap. */
static int main_thread(void)
{
    size_t i;
    json_t *event;
    json_array_foreach (json_object_get(out_json(), "traceEvents"), i, event)
        if (!strcmp(text_of(event, "name"), "alone"))
            return (int)number_of(event, "tid");
    fail_msg("no visit to alone in %s", last.out);
    return 0;
}

static double shared_flop_rate(void)
{
    /* The order of the regions follows that of the threads. */
    int shared = strcmp(text_of(at("runs/0/regions/0"), "name"), "alone") ? 0 : 1;
    assert_at("alone", "runs/0/regions/%d/name", 1 - shared);
    assert_at("shared", "runs/0/regions/%d/name", shared);
    double rate = number_of(at("runs/0/regions/%d/derived", shared), "dp_flop_rate");
    assert_true(rate > 0);
    return rate;
}

static void threads_with_equal_work_take_equal_times_side_by_side(void **state)
{
    assert_runs(RUN "-e PAPI_DP_OPS " TEAM "4 && papillon report --format trace");
    double length = number_of(visit("alone", 1, main_thread(), 0), "dur");
    for (int thread = 1; thread <= 4; thread++) {
        assert_float_equal(number_of(visit("shared", 1, thread, 0), "ts"), length, length / 5);
        assert_float_equal(number_of(visit("shared", 1, thread, 0), "dur"), length, length / 100);
        assert_float_equal(number_of(visit("shared", 1, thread, 1), "dur"), length, length / 100);
    }
}

static void the_rate_of_a_team_is_that_of_its_threads_together(void **state)
{
    assert_runs(RUN "-e PAPI_DP_OPS " TEAM "1 && papillon report --format json");
    double of_one = shared_flop_rate();
    static const char *const options[] = {"", "--aggregate"};
    for (size_t i = 0; i < LENGTH(options); i++) {
        assert_runs(RUN "%s -e PAPI_DP_OPS " TEAM "4 && papillon report --format json", options[i]);
        assert_float_equal(shared_flop_rate() / of_one, 4, 0.04);
    }
}

static void the_times_of_threads_repeat(void **state)
{
    assert_runs("for run in 1 2; do papillon --source traced --models none run -q -e PAPI_DP_OPS "
                "-d $run " TEAM "4; done; papillon diff -e time --fail-above 0 1 2 && "
                "papillon diff -e time --fail-above 0 2 1");
}

static void threads_that_share_a_counter_share_a_clock(void **state)
{
    assert_runs("papillon --sim power9 --source traced run -q -e "
                "sensors_ppc:::PWRSYS:occ=0:energy " TEAM "2 && papillon report --format trace");
    double length = number_of(visit("alone", 1, main_thread(), 0), "dur");
    int other_thread = main_thread() == 1 ? 2 : 1;
    /* On a clock of its own, it would not have waited for the other thread's visit. */
    assert_true(number_of(visit("shared", 1, other_thread, 1), "ts") > 2.9 * length);
}

static void ranks_start_at_once_and_other_programs_in_turn(void **state)
{
    assert_runs("for rank in 0 1; do OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=2 " RUN
                "-d job " TEAM "; done; papillon report --format trace job");
    assert_float_equal(number_of(visit("shared", 1, 1, 1), "ts"),
                       number_of(visit("shared", 2, 1, 1), "ts"), 1);

    assert_runs(RUN "sh -c '" TEAM "; " TEAM "' && papillon report --format trace");
    double end = number_of(visit("shared", 1, 1, 1), "ts");
    end += number_of(visit("shared", 1, 1, 1), "dur");
    assert_float_equal(number_of(visit("alone", 2, 1, 0), "ts"), end, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_with_equal_work_take_equal_times_side_by_side),
        cmocka_unit_test(the_rate_of_a_team_is_that_of_its_threads_together),
        cmocka_unit_test(the_times_of_threads_repeat),
        cmocka_unit_test(threads_that_share_a_counter_share_a_clock),
        cmocka_unit_test(ranks_start_at_once_and_other_programs_in_turn),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
