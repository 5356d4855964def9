/* The table that report and run print for people. */
#include "reports.h"

#include <locale.h>
#include <wchar.h>

#define TABLE " | sed -n '/^region/,$p'"

/* 1,000 ns in all: setup 100, and solve 900, of which 200 in halo and 600 in sweep with its halo.
 */
#define SOLVER                                                                               \
    "+setup 50 +halo 50 -halo -setup +solve 100 +halo 200 -halo +sweep 450 +halo 150 -halo " \
    "-sweep -solve"

static void assert_fits(int columns)
{
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    char *copy = strdup(last.out), *rest = copy;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        wchar_t wide[1024];
        assert_in_range(mbstowcs(wide, line, LENGTH(wide)), 0, LENGTH(wide) - 1);
        if (wcswidth(wide, LENGTH(wide)) > columns)
            fail_msg("wider than %d: %s", columns, line);
    }
    free(copy);
}

static void one_table_has_the_costliest_first_and_their_shares(void **state)
{
    assert_runs("actor " SOLVER "; papillon report" TABLE);
    assert_string_equal(
        last.out, "region    visits    time   share    self  PAPI_TOT_INS\n"
                  "solve          1  900 ns  90.0 %  10.0 %           900\n"
                  "  sweep        1  600 ns  60.0 %  45.0 %           600\n"
                  "    halo       1  150 ns  15.0 %  15.0 %           150\n"
                  "  halo         1  200 ns  20.0 %  20.0 %           200\n"
                  "setup          1  100 ns  10.0 %   5.0 %           100\n"
                  "  halo         1   50 ns   5.0 %   5.0 %            50\n\n"
                  "Shares are of the total time, 1.000 us. Self leaves out the inner regions.\n");
}

static void a_limit_keeps_the_costliest_rows_and_says_what_the_rest_cost(void **state)
{
    assert_runs("papillon --sim linux run -n 3 actor " SOLVER TABLE " | cut -c1-7 | xargs");
    assert_string_equal(last.out, "region solve sweep halo Shares 3 more\n");
    assert_runs("papillon report --limit 3");
    assert_contains(last.out,
                    "\n3 more call paths, with 25.0 % of the total; --limit 0 shows all.\n");
    assert_runs("papillon report --full --limit 5 | sed 1d");
    assert_int_equal(occurrences(last.out, "halo"), 4);
    assert_contains(last.out, "\n1 more call path, with 5.0 %");

    assert_runs("actor repeat 60 [ +@i 1 -@i ]; papillon report");
    assert_contains(last.out, "\n10 more call paths");
    assert_runs(
        "for o in -n0 --full '--format csv'; do papillon report $o | grep -q r59 || exit; done");
}

static void the_cost_may_be_an_event_or_the_time_outside_inner_regions(void **state)
{
    assert_runs("actor +idle stall 900 10 -idle +busy 5 +inner 85 -inner -busy;"
                "papillon report --sort papi_tot_ins" TABLE);
    assert_contains(last.out, "region   visits  PAPI_TOT_INS   share    self    time\n"
                              "busy          1            90  90.0 %   5.0 %   90 ns\n");
    assert_runs("papillon report --sort self --flat" TABLE " | head -4 | cut -d' ' -f1 | xargs");
    assert_string_equal(last.out, "region idle inner busy\n");
    assert_status(1, "papillon report --sort typo");
    assert_contains(last.err, "cannot sort by 'typo'");
    assert_contains(last.out, "total time");
}

static void a_flat_view_sums_a_name_over_its_call_paths(void **state)
{
    assert_runs("actor " SOLVER "; papillon report --flat -n 3");
    assert_contains(last.out, "\nhalo         3  400 ns  40.0 %  40.0 %           400\n");
    assert_contains(last.out, "\n1 more name, with 5.0 %");
    assert_status(1, REPORT " --flat >flat; papillon diff flat flat && papillon diff flat .");
    assert_contains(last.err, "a flat report and a call tree");
}

static void a_flat_view_counts_recursion_once(void **state)
{
    static const char *const modes[] = {"detail", "aggregate"};
    for (size_t i = 0; i < LENGTH(modes); i++) {
        assert_runs(
            "PAPILLON_REGIONS=%s PAPI_EVENTS=PAPI_TOT_INS,PAPI_FP_OPS,sde:::Actor::tasks "
            "actor add 0 repeat 2 [ +f 10 +f 20 add 1 +g 40 add 2 +f 80 add 4 -f -g -f -f ];" REPORT
            " --flat",
            modes[i]);
        assert_int_equal(json_array_size(at("runs/0/regions")), 2);
        assert_at("6", PATH(0) "visits");
        assert_at("300", INSTRUCTIONS(0) "inclusive");
        assert_at("220", INSTRUCTIONS(0) "exclusive");
        assert_at("240", INSTRUCTIONS(1) "inclusive");
        assert_at("80", INSTRUCTIONS(1) "exclusive");
        assert_at("14", PATH(0) "values/sde:::Actor::tasks/inclusive");
        assert_at("10", PATH(0) "values/sde:::Actor::tasks/exclusive");
        assert_at("500", PATH(0) "derived/flop_rate");
    }
}

static void a_flat_views_ratios_are_of_the_sums(void **state)
{
    /* 100 instructions in 200 cycles, and 100 in 800: their ratios' mean would be 0.3125. */
    assert_runs(
        "PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC actor +x 100 -x +a +x 100 stall 300 -x -a;" REPORT
        " --flat");
    assert_at("0.2", PATH(0) "derived/ipc");
}

static void short_names_are_indented_where_there_is_room(void **state)
{
    for (int columns = 60; columns <= 90; columns += 3) {
        assert_runs("actor +a +b +c +d 1 -d -c -b -a; COLUMNS=%d papillon report", columns);
        assert_contains(last.out, "\n      d ");
    }
}

static void the_table_fits_whatever_the_names_and_events(void **state)
{
    assert_runs("n=$(printf '漢字%%.0s' $(seq 40))end; "
                "PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_FP_OPS,PAPI_DP_OPS,PAPI_LD_INS,typo,"
                "rusage:::page_faults,rusage:::cpu_time,rusage:::user_time,rusage:::system_time "
                "actor +$n 123456789 -$n thread [ +$n 5 -$n ] repeat 14 [ +@100 ] 2");
    for (int columns = 40; columns <= 130; columns += 15) {
        assert_runs("COLUMNS=%d papillon report", columns);
        assert_fits(columns);
        assert_int_equal(occurrences(last.out, "\nregion "), 1);
        assert_contains(last.out, "end ");
        assert_contains(last.out, "[14] nnn");
        assert_contains(last.out, "No room for");
    }
    assert_runs("env -u COLUMNS papillon report | cat");
    assert_fits(80);
    assert_runs("COLUMNS=40 papillon report | tr -s '\\n ' ' '");
    assert_contains(last.out, "* is unfinished");
    assert_runs("papillon report --full");
    assert_contains(last.out, " 123,456,794 ");
    assert_contains(last.out, "rusage:::system_time");

    assert_runs("actor +a 2469000000000 -a +@100 -@100; COLUMNS=80 papillon report");
    assert_contains(last.out, " 2.469T");
    assert_contains(last.out, "--full has the whole counts");
}

static void what_is_not_exact_is_marked(void **state)
{
    assert_runs(
        "PMI_RANK=0 actor +a 6 -a +b 2 -b; PMI_RANK=1 PAPI_EVENTS=PAPI_TOT_CYC actor +a 6 -a;"
        "sed -i '/status/s/exact/scaled/' papi_hl_output/*0.json; papillon report");
    assert_contains(last.out, "      ~2  ");
    assert_contains(last.out, "~ is an estimate. - is absent.");
}

static void options_that_a_format_cannot_follow_are_refused(void **state)
{
    assert_status(2, "actor +a -a; papillon report --limit 1 --format csv");
    assert_status(2, "papillon report --flat --format trace");
    assert_status(2, "papillon report --limit -1");
    assert_status(2, "papillon run --limit x true");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(one_table_has_the_costliest_first_and_their_shares),
        region_test(a_limit_keeps_the_costliest_rows_and_says_what_the_rest_cost),
        region_test(the_cost_may_be_an_event_or_the_time_outside_inner_regions),
        region_test(a_flat_view_sums_a_name_over_its_call_paths),
        region_test(a_flat_view_counts_recursion_once),
        region_test(a_flat_views_ratios_are_of_the_sums),
        region_test(short_names_are_indented_where_there_is_room),
        region_test(the_table_fits_whatever_the_names_and_events),
        region_test(what_is_not_exact_is_marked),
        region_test(options_that_a_format_cannot_follow_are_refused),
    };
    return run_region_tests(tests);
}
