#include "cli/support/text.h"
#include "utilities/utility.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: papi_command_line [-u | -x] EVENT...\n"
    "\n"
    "Counts the events over a short built-in workload of arithmetic and memory accesses.\n"
    "\n"
    "  -u  print the values as unsigned\n"
    "  -x  print them in hexadecimal\n";

#define NO_EVENTS "No events specified!"

/* Some tens of milliseconds, on an array that is larger than most caches. */
enum { ELEMENTS = 1 << 21, PASSES = 16 };

static void work(void)
{
    volatile double *array = cli_allocate(ELEMENTS, sizeof *array);
    for (int pass = 0; pass < PASSES; pass++)
        for (int i = 0; i < ELEMENTS; i++)
            array[i] = array[i] * 0.5 + 1.0;
    free((void *)array);
}

static bool add(int set, const char *name)
{
    bool added = PAPI_add_named_event(set, name) == PAPI_OK;
    utility_line("%s: %s", added ? "Successfully added" : "Failed adding", name);
    if (!added)
        utility_line("because: %s", papillon_last_error());
    return added;
}

static void print_value(const char *name, long long value, const papillon_quality_t *quality,
                        int style)
{
    int code;
    PAPI_event_info_t info;
    utility_check(PAPI_event_name_to_code(name, &code));
    cli_describe_event(code, &info);

    cli_put_text(stdout, name);
    fputs(" : \t", stdout);
    if (style == 'x')
        printf("0X%llX", value);
    else if (quality->is_double)
        printf("%f", ppl_double_from_bits(value));
    else if (style == 'u')
        printf("%llu(u)", value);
    else if (info.data_type == PAPI_DATATYPE_UINT64)
        printf("%llu", value);
    else
        printf("%lld", value);
    const char *word = papillon_quality_name(quality);
    if (strcmp(word, "exact") != 0)
        utility_line(" %s%s(%s)", info.units, *info.units ? " " : "", word);
    else
        utility_line(" %s", info.units);
}

static void count(int set, char **names, size_t number, int style)
{
    long long *values = cli_allocate(number, sizeof *values);
    papillon_quality_t *qualities = cli_allocate(number, sizeof *qualities);
    utility_check(PAPI_start(set));
    work();
    utility_check(PAPI_stop(set, values));
    utility_check(papillon_get_quality(set, qualities));
    putchar('\n');
    for (size_t i = 0; i < number; i++)
        print_value(names[i], values[i], &qualities[i], style);
    free(qualities);
    free(values);
}

static int command_line(int argc, char **argv)
{
    int style = 0;
    for (int option; (option = cli_next_option(argc, argv, "ux", NULL)) != -1; style = option)
        if (option == '?')
            return CLI_USAGE;
    if (optind == argc) {
        puts(NO_EVENTS);
        return cli_usage_error("name the events to count");
    }
    utility_start_library();

    utility_title("Counts over a built-in workload.");
    int set = utility_set_of((char *[]){NULL});
    char **names = argv + optind;
    size_t given = (size_t)(argc - optind), added = 0;
    for (size_t i = 0; i < given; i++)
        if (add(set, names[i]))
            names[added++] = names[i];
    if (added)
        count(set, names, added, style);
    else
        puts(NO_EVENTS);
    return added == given ? CLI_OK : CLI_FAILURE;
}

const struct cli_command utility_command_line = {
    "papi_command_line", "count events over a built-in workload", help, command_line};
