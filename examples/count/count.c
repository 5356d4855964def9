/*
 * A program that counts itself, with nothing but PAPI's own calls.
 *
 *   cc count.c -lpapi -o count && ./count [EVENT...]
 */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_EVENTS = 16, ELEMENTS = 1 << 22 };

static void check(int status, const char *step)
{
    if (status != PAPI_OK) {
        fprintf(stderr, "count: %s: %s\n", step, PAPI_strerror(status));
        exit(EXIT_FAILURE);
    }
}

static double work(void)
{
    static double numbers[ELEMENTS];
    double sum = 0;
    for (int i = 0; i < ELEMENTS; i++)
        numbers[i] = 1.0 / (i + 1);
    for (int i = 0; i < ELEMENTS; i++)
        sum += numbers[i];
    return sum;
}

int main(int argc, char **argv)
{
    char *usual[] = {"PAPI_TOT_CYC", "PAPI_TOT_INS", "perf::TASK-CLOCK", "perf::PAGE-FAULTS"};
    char **wanted = argc > 1 ? argv + 1 : usual;
    int wanted_count = argc > 1 ? argc - 1 : (int)(sizeof usual / sizeof *usual);

    int version = PAPI_library_init(PAPI_VER_CURRENT), set = PAPI_NULL;
    check(version == PAPI_VER_CURRENT ? PAPI_OK : version, "PAPI_library_init");
    check(PAPI_create_eventset(&set), "PAPI_create_eventset");

    const char *names[MOST_EVENTS];
    int count = 0;
    for (int i = 0; i < wanted_count; i++) {
        int status = count < MOST_EVENTS ? PAPI_add_named_event(set, wanted[i]) : PAPI_ECOUNT;
        if (status == PAPI_OK)
            names[count++] = wanted[i];
        else
            fprintf(stderr, "count: leaving out %s: %s\n", wanted[i], PAPI_strerror(status));
    }

    long long values[MOST_EVENTS];
    check(PAPI_start(set), "PAPI_start");
    double sum = work();
    check(PAPI_stop(set, values), "PAPI_stop");

    const PAPI_hw_info_t *machine = PAPI_get_hardware_info();
    printf("The sum is %f. On %s, it took:\n", sum,
           machine ? machine->model_string : "this machine");
    for (int i = 0; i < count; i++)
        printf("%15lld  %s\n", values[i], names[i]);
    PAPI_shutdown();
    return EXIT_SUCCESS;
}
