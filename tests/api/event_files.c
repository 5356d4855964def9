/* User-defined events, and the formulas behind them. */
#include "support/scripted.h"

#include <limits.h>

static char path[64];
static PAPI_event_info_t info;

static void load_bytes(const char *variable, const char *bytes, size_t length)
{
    PAPI_shutdown();
    snprintf(path, sizeof path, "/tmp/papillon-events-XXXXXX");
    int fd = mkstemp(path);
    assert_int_equal(write(fd, bytes, length), length);
    close(fd);
    setenv(variable, path, 1);
    init_library();
    unsetenv(variable);
    unlink(path);
}

static void load(const char *text)
{
    load_bytes("PAPI_USER_EVENTS_FILE", text, strlen(text));
}

static void load_line(const char *line)
{
    static char text[16384];
    snprintf(text, sizeof text, "CPU,sim\n%s\nEVENT,AFTER,NOT_DERIVED,STORES\n", line);
    load(text);
}

/* The event's value over 101 loads, 7 stores and 4000 cycles. */
static long long value_of(const char *name)
{
    int set = running_set_of(code_of(name));
    run(DO(LOADS) = 101, DO(STORES) = 7, DO(CYCLES) = 4000);
    long long value = 0;
    assert_ok(PAPI_stop(set, &value));
    return value;
}

static void each_derivation_gives_its_value(void **state)
{
    static const struct {
        const char *definition;
        long long value;
    } cases[] = {
        {"NOT_DERIVED,LOADS", 101},
        {"DERIVED_CMPD,LOADS,STORES", 101},
        {"DERIVED_ADD,LOADS,STORES,LOADS", 209},
        {"DERIVED_SUB,LOADS,STORES,STORES", 87},
        {"DERIVED_SUB,STORES,LOADS", -94},
        {"DERIVED_PS,PAPI_TOT_CYC,LOADS", 50500000},
        {"DERIVED_ADD_PS,PAPI_TOT_CYC,LOADS,STORES", 54000000},
        {"DERIVED_PS,BRANCHES,LOADS", 0},
        {"DERIVED_POSTFIX,N0|3|*|2|/|,LOADS", 151},
        {"DERIVED_POSTFIX,N1|,LOADS,STORES", 7},
        {"DERIVED_POSTFIX,5|,LOADS", 5},
        {"DERIVED_POSTFIX,#|N0|/,CYCLES", 500000},
        {"DERIVED_INFIX,N0-10-5,LOADS", 86},
        {"DERIVED_INFIX,N0*0.5,LOADS", 50},
        {"DERIVED_INFIX,N0*.25+N1*10.050,CYCLES,STORES", 1070},
        {"DERIVED_INFIX,N0+0.5+0.5,LOADS", 102},
        {"DERIVED_INFIX,min(N0,N1),LOADS,STORES", 7},
        {"DERIVED_INFIX,\"MAX(N1, N0)\",LOADS,STORES", 101},
        {"DERIVED_INFIX,2*max(N1-N0,0,min(3,N1)),LOADS,STORES", 6},
        {"DERIVED_INFIX,max(N0/N1,5),LOADS,BRANCHES", 0},
        {"DERIVED_INFIX,min(5,N0/N1),LOADS,BRANCHES", 0},
        {"DERIVED_POSTFIX,N0|N1|min|1.5|*|,LOADS,STORES", 10},
        {"DERIVED_INFIX,N0/2/5,LOADS", 10},
        {"DERIVED_INFIX,N0 - N1 * 2 + 1,LOADS,STORES", 88},
        {"DERIVED_INFIX,(N0-(N1+4))*2,LOADS,STORES", 180},
        {"DERIVED_INFIX,5+N0/N1,LOADS,BRANCHES", 0},
        {"DERIVED_INFIX,N0+9007199254740992,LOADS", 9007199254741093},
        {"DERIVED_INFIX,N0*9223372036854775807,LOADS", LLONG_MAX},
        {"DERIVED_INFIX,(0-N0)*9223372036854775807,LOADS", LLONG_MIN},
        {"DERIVED_INFIX,((((((((((((((((N0)))))))))))))))),LOADS", 101},
        {"DERIVED_SUB,CYCLES,PAPI_L1_TCA", 4000 - 108 - 108},
        {"DERIVED_ADD,LOADS,rusage:::major_faults", 101},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char line[256];
        snprintf(line, sizeof line, "EVENT,MINE,%s", cases[i].definition);
        load_line(line);
        if (papillon_warning(0) || value_of("MINE") != cases[i].value)
            fail_msg("%s: %lld, %s", line, value_of("MINE"), papillon_warning(0));
    }
}

static void an_operand_may_be_an_earlier_event(void **state)
{
    load("CPU,sim\n"
         "EVENT,NET,DERIVED_SUB,LOADS,STORES\n"
         "EVENT,TWICE,DERIVED_INFIX,N0-N1*2,CYCLES,net,SDESC,(short),LDESC,\"one, two\",NOTE,'a "
         "\"b\"'\n");
    assert_int_equal(value_of("twice"), 4000 - 2 * 94);
    assert_int_equal(code_of("TWICE"), PAPI_UE_MASK | 1);
    assert_ok(PAPI_get_event_info(PAPI_UE_MASK | 1, &info));
    assert_string_equal(info.symbol, "TWICE");
    assert_string_equal(info.derived, "DERIVED_POSTFIX");
    assert_string_equal(info.postfix, "N0|N1|N2|-|2|*|-|");
    assert_string_equal(info.name[2], "STORES");
    assert_string_equal(info.short_descr, "short");
    assert_string_equal(info.long_descr, "one, two");
    assert_string_equal(info.note, "a \"b\"");

    int code = PAPI_UE_MASK | 7;
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
    assert_int_equal(code, PAPI_UE_MASK);
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_EVENTS));
    assert_int_equal(PAPI_enum_event(&code, PAPI_ENUM_EVENTS), PAPI_ENOEVNT);
    assert_refused(PAPI_query_named_event("TWISE"), PAPI_ENOEVNT, "did you mean TWICE?");
}

/* Only a preset is known to count things. */
static void a_difference_of_estimates_may_be_negative(void **state)
{
    load_line("EVENT,SURPLUS,DERIVED_SUB,LOADS,STORES");
    papillon_sim_take_counters(5);
    int set = started(multiplexed_set_named("SURPLUS"));
    run(DO(LOADS) = 1000, DO(STORES) = 3000, DO(NANOSECONDS) = 100 * MILLISECOND);
    assert_reads(set, -2000);
    assert_int_equal(status_of(set, 0), PAPILLON_SCALED);
}

static void a_file_as_people_save_it_reads_like_a_clean_one(void **state)
{
    static const char *const variants[] = {
        "CPU,sim\nEVENT,NET,DERIVED_INFIX,N0-N1,PAPI_LD_INS,sim::STORES,SDESC,a \"b\"\n",
        "CPU,sim\r\nEVENT,NET,DERIVED_INFIX,N0-N1,PAPI_LD_INS,sim::STORES,SDESC,a \"b\"\r\n",
        "CPU,sim\rEVENT,NET,DERIVED_INFIX,N0-N1,PAPI_LD_INS,sim::STORES,SDESC,a \"b\"",
        "\xef\xbb\xbf"
        "CPU,sim\nEVENT,NET,DERIVED_INFIX,N0-N1,PAPI_LD_INS,sim::STORES,SDESC,a \"b\"",
        "\n # a, note\n \t\nCPU ,\tsim\n\n\tEVENT\t, NET\xc2\xa0, DERIVED_INFIX, N0 - N1 "
        ",PAPI_LD_INS,sim::STORES ,SDESC, a \"b\" \n\n",
        "cpu,SIM\nevent,net,derived_infix,n0-n1,papi_ld_ins,SIM::stores,sdesc,a \"b\"\n",
        "CPU,sim,,,,,,\n,,,,,,,\nEVENT,NET,DERIVED_INFIX,N0-N1,PAPI_LD_INS,sim::STORES,SDESC,a "
        "\"b\",,\n",
        "\"CPU\",\"sim\"\n\"EVENT\",\"NET\",\"DERIVED_INFIX\",\"N0-N1\",\"PAPI_LD_INS\",\"sim::"
        "STORES\",\"SDESC\",\"a \"\"b\"\"\"\n",
        "CPU;sim;;\nEVENT;NET;DERIVED_INFIX;N0-N1;PAPI_LD_INS;sim::STORES;SDESC;a \"b\";NOTE;x, "
        "y\n",
        "CPU\tsim\nEVENT\tNET\tDERIVED_INFIX\tN0-N1\tPAPI_LD_INS\tsim::STORES\tSDESC\ta "
        "\"b\"\tNOTE\tx, y\n",
    };
    for (size_t i = 0; i < LENGTH(variants); i++) {
        load(variants[i]);
        if (papillon_warning(0))
            fail_msg("variant %zu: %s", i, papillon_warning(0));
        assert_int_equal(value_of("NET"), 94);
        assert_ok(PAPI_get_event_info(code_of("NET"), &info));
        assert_string_equal(info.short_descr, "a \"b\"");
    }
}

static const char *repeated(const char *start, const char *part, int times, const char *end)
{
    static char text[12000];
    char *at = stpcpy(text, start);
    while (times-- > 0)
        at = stpcpy(at, part);
    stpcpy(at, end);
    return text;
}

static void assert_bad_line(const char *line, const char *cause)
{
    char place[80];
    load_line(line);
    snprintf(place, sizeof place, "%s:2: ", path);
    assert_contains(papillon_warning(0), place);
    assert_contains(papillon_warning(0), cause);
    assert_null(papillon_warning(1));
    assert_int_equal(value_of("AFTER"), 7);
}

static void a_bad_line_is_named_and_the_rest_loads(void **state)
{
    static const char *const cases[][2] = {
        {"EVNT,BAD,NOT_DERIVED,LOADS", "starts with \"EVNT\""},
        {"EVENT", "needs a name"},
        {"EVENT,,NOT_DERIVED,LOADS", "needs a name"},
        {"EVENT,BAD", "is no type"},
        {"EVENT,BAD,DERIVED_MUL,LOADS", "\"DERIVED_MUL\" is no type"},
        {"EVENT,BAD,DERIVED_INFIX", "before any operand"},
        {"EVENT,BAD,NOT_DERIVED,sim::LOADZ", "did you mean LOADS?"},
        {"EVENT,BAD,NOT_DERIVED,PAPI_CA_SNP", "PAPI_CA_SNP: "},
        {"EVENT,BAD,NOT_DERIVED,LOADS,LDESC,one, two", "double quotes"},
        {"EVENT,BAD,DERIVED_PS,CYCLES", "at least one event"},
        {"EVENT,BAD,DERIVED_INFIX,N0+N1,LOADS", "operands that the line lists"},
        {"EVENT,BAD,DERIVED_INFIX,N0*0.5.1,LOADS", "needs an operator"},
        {"EVENT,BAD,DERIVED_INFIX,N0*.,LOADS", "a number or #"},
        {"EVENT,BAD,DERIVED_INFIX,N0*0.0000000000000000001,LOADS", "at most 18 digits"},
        {"EVENT;BAD;DERIVED_INFIX;N0*0,5;LOADS", "needs an operator at character 5"},
        {"EVENT,BAD,DERIVED_INFIX,min(N0),LOADS", "a second value"},
        {"EVENT,BAD,DERIVED_INFIX,max N0,LOADS", "an opening parenthesis"},
        {"EVENT,BAD,DERIVED_POSTFIX,N0|min|,LOADS", "two values before"},
        {"EVENT,BAD,DERIVED_INFIX,N0+,LOADS", "at character 4"},
        {"EVENT,BAD,DERIVED_INFIX,N0 N0,LOADS", "needs an operator"},
        {"EVENT,BAD,DERIVED_INFIX,(N0,LOADS", "closing parenthesis"},
        {"EVENT,BAD,DERIVED_INFIX,99999999999999999999,LOADS", "below 2^63"},
        {"EVENT,BAD,DERIVED_INFIX,(((((((((((((((((N0))))))))))))))))),LOADS",
         "more than 16 parentheses"},
        {"EVENT,BAD,DERIVED_POSTFIX,N0|+|,LOADS", "two values before"},
        {"EVENT,BAD,DERIVED_POSTFIX,N0|N0|,LOADS", "another operator"},
        {"EVENT,BAD,DERIVED_POSTFIX,|,LOADS", "needs a value"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_bad_line(cases[i][0], cases[i][1]);
    assert_refused(PAPI_query_named_event("bad"), PAPI_ENOEVNT, ":2: BAD: the formula");
}

static void input_past_a_limit_is_refused(void **state)
{
    assert_bad_line(repeated("EVENT,BAD,DERIVED_ADD", ",LOADS", 9, ""), "more than 8 operands");
    assert_bad_line(repeated("EVENT,BAD,DERIVED_ADD", ",PAPI_L1_TCH", 5, ""),
                    "more than 12 native");
    assert_bad_line(repeated("EVENT,BAD,DERIVED_INFIX,1", "+1", 64, ",LOADS"),
                    "more than 127 terms");
    assert_bad_line(repeated("EVENT,BAD,DERIVED_INFIX,1", "+1000", 40, ",LOADS"),
                    "over 255 characters");
    assert_bad_line(repeated("EVENT,", "X", 128, ",NOT_DERIVED,LOADS"), "1 to 127 characters");
    assert_bad_line(repeated("EVENT,BAD,DERIVED_INFIX,", "(", 9000, ""), "longer than 8192");

    char text[4096] = "CPU,sim\n";
    for (int i = 0; i <= PAPI_MAX_USER_EVENTS; i++)
        snprintf(text + strlen(text), 64, "EVENT,E%d,NOT_DERIVED,LOADS\n", i);
    load(text);
    assert_int_equal(value_of("E49"), 101);
    assert_contains(papillon_warning(0), ":52: E50: there is room for 50");

    load(repeated("", "x\n", 500, ""));
    assert_contains(papillon_warning(100), "more problems");
    assert_null(papillon_warning(101));
    assert_null(papillon_warning(-1));
}

static void only_this_machines_sections_apply(void **state)
{
    load("EVENT,EARLY,NOT_DERIVED,LOADS\n"
         "CPU,sim\nCPU,skl,12\nEVENT,A,NOT_DERIVED,LOADS\nEVENT,B,NOT_DERIVED,LOADS\n"
         "CPU,skl\nEVENT,A,NOT_DERIVED,NO_SUCH_EVENT\nEVENT,C,NOT_DERIVED,LOADS\n"
         "CPU,perf\nEVENT,b,NOT_DERIVED,STORES\nCPU\n");
    assert_int_equal(value_of("A"), 101);
    assert_int_equal(value_of("B"), 7);
    assert_int_equal(PAPI_query_named_event("C"), PAPI_ENOEVNT);
    assert_contains(papillon_warning(0), ":1: EARLY: no CPU line comes before it");
    assert_contains(papillon_warning(1), ":11: CPU needs the name");
    assert_null(papillon_warning(2));

    load("CPU,skl\nEVENT,A,NOT_DERIVED,LOADS\n");
    assert_contains(papillon_warning(0), "no section for this machine; add CPU,sim");
}

static void the_sections_of_gpus_are_passed_over(void **state)
{
    load("CPU,sim\nEVENT,A,NOT_DERIVED,LOADS\n"
         "cuda,GH100\ncuda,GA100\nPRESET,PAPI_CUDA_FP32_FMA,NOT_DERIVED,cuda:::fma:stat=sum\n"
         "EVENT,A,NOT_DERIVED,STORES\nCPU,sim\nEVENT,B,NOT_DERIVED,STORES\n");
    assert_null(papillon_warning(0));
    assert_int_equal(value_of("A"), 101);
    assert_int_equal(value_of("B"), 7);
}

static void a_file_that_cannot_be_read_is_only_a_warning(void **state)
{
    load_bytes("PAPI_USER_EVENTS_FILE",
               "\xff\xfe"
               "C\0P\0U\0",
               8);
    assert_contains(papillon_warning(0), "save it as UTF-8");

    const char *cases[][2] = {{"/no/such/file", "cannot read /no/such/file"},
                              {"/dev/zero", "limit of 4 MiB"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        PAPI_shutdown();
        setenv("PAPI_USER_EVENTS_FILE", cases[i][0], 1);
        init_library();
        unsetenv("PAPI_USER_EVENTS_FILE");
        assert_contains(papillon_warning(0), cases[i][1]);
        assert_int_equal(value_of("PAPI_LD_INS"), 101);
    }
}

static void a_file_may_redefine_presets(void **state)
{
    load("CPU,sim\nPRESET,PAPI_LD_INS,DERIVED_ADD,LOADS,STORES\nPRESET,PAPI_SR_INS,NOT_DERIVED,"
         "TYPO\n");
    assert_int_equal(value_of("PAPI_LD_INS"), 108);
    assert_int_equal(value_of("PAPI_TOT_CYC"), 4000);
    assert_refused(PAPI_query_event(PAPI_SR_INS), PAPI_ENOEVNT, ":3: PAPI_SR_INS");

    const char *table = "CPU,sim\nPRESET,PAPI_CA_SNP,NOT_DERIVED,STORES\n";
    load_bytes("PAPI_CSV_EVENT_FILE", table, strlen(table));
    assert_int_equal(value_of("PAPI_CA_SNP"), 7);
    assert_refused(PAPI_query_event(PAPI_TOT_CYC), PAPI_ENOEVNT, "PAPI_CSV_EVENT_FILE");
}

static void init_without_memory_fails_and_can_be_repeated(void **state)
{
    const char *text = "CPU,sim\nEVENT,BAD\nEVENT,RATE,DERIVED_PS,PAPI_TOT_CYC,PAPI_L1_DCH\n";
    load(text);
    PAPI_shutdown();
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
    setenv("PAPI_USER_EVENTS_FILE", path, 1);
    for (unsigned nth = 1, failed = 1; failed; nth++) {
        papillon_sim_fail(PAPILLON_SIM_ALLOCATE, nth, 0);
        int result = PAPI_library_init(PAPI_VER_CURRENT);
        failed = papillon_sim_clear_faults();
        if (result != PAPI_VER_CURRENT) {
            assert_int_equal(result, PAPI_ENOMEM);
            init_library();
        }
        assert_int_equal(value_of("RATE"), 54000000);
        PAPI_shutdown();
    }
    unsetenv("PAPI_USER_EVENTS_FILE");
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(each_derivation_gives_its_value),
        scripted_test(an_operand_may_be_an_earlier_event),
        scripted_test(a_difference_of_estimates_may_be_negative),
        scripted_test(a_file_as_people_save_it_reads_like_a_clean_one),
        scripted_test(a_bad_line_is_named_and_the_rest_loads),
        scripted_test(input_past_a_limit_is_refused),
        scripted_test(only_this_machines_sections_apply),
        scripted_test(the_sections_of_gpus_are_passed_over),
        scripted_test(a_file_that_cannot_be_read_is_only_a_warning),
        scripted_test(a_file_may_redefine_presets),
        scripted_test(init_without_memory_fails_and_can_be_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
