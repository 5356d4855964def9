/* stat -I, and report on what it saves. */
#include "support/printed.h"

#include <math.h>

#define SIM "papillon --sim linux stat "
#define SIM_JSON SIM "--format json "
/* The command ends only once FILE has that many lines, so they were written while it ran. */
#define UNTIL_LINES(count, file) \
    "sh -c 'until [ $(cat " file " | wc -l) -ge " #count " ]; do sleep 0.01; done'"

static size_t interval_count(void)
{
    return json_array_size(at("series/intervals"));
}

static double in_interval(size_t i, const char *list, const char *name)
{
    json_t *value = json_object_get(at("series/intervals/%zu/%s", i, list), name);
    assert_non_null(value);
    value = json_object_get(value, "value");
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double sum_of(const char *event)
{
    double sum = 0;
    for (size_t i = 0; i < interval_count(); i++)
        sum += in_interval(i, "values", event);
    return sum;
}

static void intervals_add_up_to_the_total_and_to_the_elapsed_time(void **state)
{
    assert_status(3, SIM_JSON "-I 7 -e PAPI_TOT_INS,rusage:::page_faults,power/energy-pkg/ "
                              "sh -c 'workload faults 20000; sleep 0.03; exit 3'");
    assert_true(interval_count() >= 2);
    assert_in_range(value_of("rusage:::page_faults"), 20000, 21000);
    static const char *const events[] = {"PAPI_TOT_INS", "rusage:::page_faults",
                                         "power/energy-pkg/"};
    for (size_t i = 0; i < LENGTH(events); i++)
        assert_true(sum_of(events[i]) == value_of(events[i]));
    json_int_t end = 0;
    for (size_t i = 0; i < interval_count(); i++) {
        end += json_integer_value(at("series/intervals/%zu/elapsed_ns", i));
        assert_int_equal(json_integer_value(at("series/intervals/%zu/time_ns", i)), end);
    }
    assert_int_equal(json_integer_value(at("elapsed_ns")), end);
}

/* An interval makes up for the delay of the one before, so some are shorter than their length. */
static void intervals_end_at_multiples_of_their_length(void **state)
{
    assert_runs(SIM "-I 40 -e cycles -o s.json " UNTIL_LINES(14, "s.json") "; cat s.json");
    json_int_t shortest = 40000000, latest_multiple = 0;
    for (size_t i = 0; i + 1 < interval_count(); i++) {
        json_int_t end = json_integer_value(at("series/intervals/%zu/time_ns", i));
        assert_true(end / 40000000 > latest_multiple);
        latest_multiple = end / 40000000;
        json_int_t length = json_integer_value(at("series/intervals/%zu/elapsed_ns", i));
        shortest = length < shortest ? length : shortest;
    }
    assert_true(shortest < 40000000);
}

static void a_multiplexed_interval_is_scaled_by_its_own_times(void **state)
{
    assert_runs(SIM_JSON "-I 50 -e task-clock $(seq 12 | sed 's/^/-e cycles:period=/') "
                         "sh -c 'workload spin 150; exec sleep 0.5'");
    /* By the times of the whole run, the idle intervals after the work would be estimates too. */
    size_t scaled = 0, idle = 0;
    for (size_t i = 0; i < interval_count(); i++) {
        const char *status = spelling(at("series/intervals/%zu/values/cycles:period=9/status", i));
        scaled += strcmp(status, "scaled") == 0;
        idle += scaled && strcmp(status, "(none)") == 0 &&
                in_interval(i, "values", "cycles:period=9") == 0;
    }
    assert_true(idle > 0);
    assert_near(value_of("cycles:period=9"), 2 * value_of("task-clock"), 0.02);
}

static void metrics_are_those_of_each_interval(void **state)
{
    assert_runs(SIM_JSON "-I 20 -g cpi,flops sh -c 'workload spin 40; sleep 0.05'");
    for (size_t i = 0; i < interval_count(); i++) {
        double ns = json_number_value(at("series/intervals/%zu/elapsed_ns", i));
        assert_true(fabs(in_interval(i, "derived", "cpus_used") * ns -
                         in_interval(i, "values", "perf::TASK-CLOCK")) < 1);
        if (in_interval(i, "values", "PAPI_TOT_INS") == 0)
            assert_true(isnan(in_interval(i, "derived", "cpi")));
    }
    assert_near(json_number_value(json_object_get(named("metrics", "cpi"), "value")), 1 / 0.9,
                0.02);
}

static void a_node_with_rapl_gives_watts_for_each_interval(void **state)
{
    assert_runs("papillon --sim sapphire-rapids stat -I 50 -o s.json " UNTIL_LINES(
        4, "s.json") "; cat s.json");
    assert_true(sum_of("rapl:::PACKAGE_ENERGY") == value_of("rapl:::PACKAGE_ENERGY"));
    double ns = json_number_value(at("series/intervals/0/elapsed_ns"));
    assert_near(in_interval(0, "derived", "package_power"),
                in_interval(0, "values", "rapl:::PACKAGE_ENERGY") / ns, 1e-9);
    assert_contains(last.err, "all the work of a child at once");
}

static void a_level_is_not_summed(void **state)
{
    const char *power = "sensors_ppc:::PWRSYS:occ=0";
    assert_runs("papillon --sim power9 stat --format json -I 20 -e %s -o s.json " UNTIL_LINES(
                    6, "s.json") "; cat s.json",
                power);
    assert_in_range(value_of(power), 300, 1000);
    assert_near(sum_of(power) / (double)interval_count(), value_of(power), 0.5);
}

static void csv_has_rows_for_each_interval_as_they_come(void **state)
{
    assert_runs(SIM "-I 10 -e cycles -o s.csv " UNTIL_LINES(7, "s.csv") "; head -3 s.csv");
    assert_contains(last.out, "name,value,unit,quality,share,stddev,min,max,kind,origin,error,"
                              "status,scope,time,thread,type,interval_ms\ncycles,");
    assert_contains(last.out, ",simulated,1,,,,event,simulated,,exact,thread,0.");
    assert_contains(last.out, "\nelapsed_time,");
    assert_runs(SIM "-I 10 -e cycles --format csv sleep 0.2 | grep '^cycles,0,'");
}

static void rows_reach_a_pipe_and_a_terminal_s_stream_as_they_come(void **state)
{
    assert_runs(SIM_JSON "-I 10 -e cycles " UNTIL_LINES(3, "piped") " | cat >piped");
    assert_runs(SIM "-I 10 -e cycles " UNTIL_LINES(7, "table") " 2>table; cat table");
    assert_contains(last.out, "Every 10 ms of: sh -c");
    assert_contains(last.out, "these values are not measurements");
    assert_contains(last.out, "Counts for: sh -c");
}

static void a_file_that_cannot_be_written_costs_neither_the_run_nor_the_totals(void **state)
{
    assert_status(1, SIM_JSON "-I 10 -e cycles -o /dev/full sh -c 'sleep 0.05; touch ran'");
    assert_contains(last.err, "cannot write /dev/full: No space left");
    assert_contains(last.err, "Counts for:");
    assert_runs("test -e ran");
    assert_status(1, SIM_JSON "-I 10 -e cycles -a -o /dev/full");
    assert_status(127, "echo old >s.json; " SIM "-I 10 -o s.json no-such-command");
    assert_runs("grep old s.json");
}

static void report_prints_what_stat_would_have(void **state)
{
    assert_runs(SIM "-I 10 -g cpi -e cpu/event=1,name=own/,task-clock:u -o s.json "
                    "workload spin 30 '</script>\"'");
    assert_runs("papillon report --format json s.json >again.json && papillon report s.json >one &&"
                "papillon report again.json | cmp - one && cat again.json");
    assert_true(sum_of("PAPI_TOT_INS") == value_of("PAPI_TOT_INS"));
    assert_at("simulated", "series/intervals/0/values/PAPI_TOT_INS/quality");
    assert_runs("papillon report --format csv - <s.json | grep -c '^cpi,.*,metric,simulated,'");
    assert_runs("papillon report --format html s.json");
    assert_contains(last.out, "\\u003c");
    assert_contains(last.out, "simulated linux machine");
    assert_status(2, "papillon report --format folded s.json");
    assert_status(2, "papillon report --limit 3 s.json");
    assert_runs("papillon diff s.json again.json");
}

static void a_killed_stat_leaves_a_series_that_report_opens(void **state)
{
    assert_runs(SIM "-I 5 -a -e cycles,instructions -o s.json & " UNTIL_LINES(
        4, "s.json") "; kill -KILL $!; wait; papillon report --format json s.json");
    assert_true(interval_count() >= 3);
    assert_true(sum_of("cycles") == value_of("cycles"));
    assert_near(json_number_value(json_object_get(named("metrics", "ipc"), "value")), 0.9, 0.2);
    assert_at("cut short", "ended");

    /* In the middle of a row too. */
    assert_runs(
        "(head -3 s.json; sed -n 4p s.json | head -c 70) | papillon report --format json -");
    assert_int_equal(interval_count(), 2);
    assert_true(sum_of("cycles") == value_of("cycles"));
    assert_runs("head -1 s.json | papillon report -");
    assert_contains(last.out, "stops after 0.000 s");
    assert_status(1, "sed '3s/time_ns/time/' s.json | papillon report -");
    assert_contains(last.err, "line 3: an interval lacks its times");
}

static void report_reads_csv_too_and_sums_only_what_adds_up(void **state)
{
    assert_runs(
        "papillon --sim power9 stat -I 10 -o s.csv -e task-clock,cycles,instructions,"
        "sensors_ppc:::PWRSYS:occ=0 workload spin 30 && "
        "papillon report --format csv s.csv | cmp - s.csv && papillon report --format json s.csv");
    assert_true(value_of("cycles") > 0 && sum_of("cycles") == value_of("cycles"));
    assert_at("simulated", "origin");
    assert_at("null", "events/3/value");
    size_t count = interval_count();
    assert_runs("head -c -9 s.csv | papillon report --format json -");
    assert_int_equal(interval_count(), count - 1);
    assert_runs("head -c -1 s.csv | tr , ';' | papillon report --format json -");
    assert_int_equal(interval_count(), count);
    assert_status(1, "sed 's/^cycles,/cycles,x/' s.csv | papillon report -");
    assert_contains(last.err, "line 3: 'x");
}

#define TEST(name) cmocka_unit_test_teardown(name, empty_the_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(intervals_add_up_to_the_total_and_to_the_elapsed_time),
        TEST(intervals_end_at_multiples_of_their_length),
        TEST(a_multiplexed_interval_is_scaled_by_its_own_times),
        TEST(metrics_are_those_of_each_interval),
        TEST(a_node_with_rapl_gives_watts_for_each_interval),
        TEST(a_level_is_not_summed),
        TEST(csv_has_rows_for_each_interval_as_they_come),
        TEST(rows_reach_a_pipe_and_a_terminal_s_stream_as_they_come),
        TEST(a_file_that_cannot_be_written_costs_neither_the_run_nor_the_totals),
        TEST(report_prints_what_stat_would_have),
        TEST(report_reads_csv_too_and_sums_only_what_adds_up),
        TEST(a_killed_stat_leaves_a_series_that_report_opens),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
