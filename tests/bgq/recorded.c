/* The mock against what IBM's library answered to recorded sequences of adds. */
#include "node.h"

static FILE *recording;

/** The next number of a list such as "3,-1007", moving on past it; false at the end. */
static int next_number(char **list, int *number)
{
    char *end;
    *number = (int)strtol(*list, &end, 10);
    if (end == *list)
        return 0;
    *list = end + (*end == ',');
    return 1;
}

static int replay(int row, char *line)
{
    char neighbours[16], events[512], results[512];
    int thread, multiplexed, groups, number, adds = 0;
    assert_int_equal(sscanf(line, "%d %15s %d %511s %511s %d", &thread, neighbours, &multiplexed,
                            events, results, &groups),
                     6);
    use_machine("bgq");
    assert_ok(papillon_sim_bind(thread));
    for (char *list = neighbours; next_number(&list, &number);) {
        struct worker *neighbour = hire(number);
        assert_ok(ON(neighbour, init_bgpm));
        assert_true(ON(neighbour, bgpm_set_of, ((unsigned[]){PEVT_CYCLES, 0})) >= 0);
    }
    assert_ok(init_bgpm());
    int set = Bgpm_CreateEventSet(), our_groups = 0;
    if (multiplexed)
        assert_ok(Bgpm_SetMultiplex(set, 0, BGPM_NOTNORMAL));
    char *answers = results;
    for (char *list = events; next_number(&list, &number); adds++) {
        int expected, result = Bgpm_AddEvent(set, number);
        assert_true(next_number(&answers, &expected));
        if (result != expected)
            fail_msg("row %d, add %d of event %d: %d, not %d", row, adds, number, result, expected);
        if (multiplexed && result == 0)
            our_groups = Bgpm_GetMuxGroups(set);
    }
    if (our_groups != groups)
        fail_msg("row %d: %d groups, not %d", row, our_groups, groups);
    tear_down(NULL);
    return adds;
}

static void every_add_gets_ibms_answer(void **state)
{
    (void)state;
    char line[1024];
    int rows = 0, adds = 0;
    assert_non_null(fgets(line, sizeof line, recording)); /* the column names */
    while (fgets(line, sizeof line, recording))
        adds += replay(++rows, line);
    assert_true(rows > 0);
    print_message("%d adds in %d sequences agree\n", adds, rows);
}

int main(void)
{
    const char *folder = getenv("PAPILLON_TEST_DATA");
    char path[4096];
    snprintf(path, sizeof path, "%s/bgq/allocation.tsv", folder ? folder : "");
    recording = folder ? fopen(path, "r") : NULL;
    if (!recording)
        skip_program("PAPILLON_TEST_DATA names no folder with bgq/allocation.tsv");
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_add_gets_ibms_answer)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    fclose(recording);
    return failed;
}
